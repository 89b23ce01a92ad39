//! A position in the text, and the word at it.

use std::ops::Range;

use super::outline::is_word;

pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Without its line break.
    pub line: Range<usize>,
    /// Without the dashes before a flag's name.
    pub word: Range<usize>,
    /// The column where the word starts.
    pub column: usize,
}

impl<'a> Cursor<'a> {
    pub fn at(text: &'a str, line: usize, column: usize) -> Option<Self> {
        let start = match line.checked_sub(1)? {
            0 => text.len() - text.trim_start_matches('\u{feff}').len(),
            above => memchr::memchr_iter(b'\n', text.as_bytes()).nth(above - 1)? + 1,
        };
        let own = text[start..].split('\n').next()?.trim_end_matches('\r');
        let at = own.char_indices().nth(column.checked_sub(1)?).map_or(own.len(), |(at, _)| at);
        let typed = own[own[..at].trim_end_matches(is_word).len()..at].trim_start_matches('-');
        let end = own.len() - own[at..].trim_start_matches(is_word).len();
        let word = start + at - typed.len()..start + end;
        let column = own[..at - typed.len()].chars().count() + 1;
        Some(Self { text, at: start + at, line: start..start + own.len(), word, column })
    }

    pub fn word(&self) -> &'a str {
        &self.text[self.word.clone()]
    }

    /// The part of the word after the cursor.
    pub fn tail(&self) -> &'a str {
        &self.text[self.at..self.word.end]
    }

    /// Whether replacing the word would delete the end of a document or of a heredoc.
    pub fn is_before_marker(&self) -> bool {
        let line = self.text[self.line.clone()].trim();
        let opens = |after: &str| {
            let marker =
                after.trim_start_matches(['-', ' ', '"', '\'']).split(|letter| !is_word(letter)).next();
            marker == Some(self.tail()) && !self.tail().is_empty()
                || marker.is_some_and(|marker| marker.starts_with(line)) && !line.is_empty()
        };
        self.tail() == "---" || !self.word().is_empty() && self.text.split("<<").skip(1).any(opens)
    }

    /// Whether the line above is a key, at this indentation or deeper, whose value must be on the lines below.
    pub fn parts_key_from_value(&self) -> bool {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
        let above = self.text[..self.line.start].lines().rfind(|line| !line.trim().is_empty());
        above.is_some_and(|line| {
            line.trim_end().ends_with(':') && indent(line) >= indent(&self.text[self.line.clone()])
        })
    }

    pub fn continues_command(&self) -> bool {
        self.text[..self.line.start].trim_end_matches(['\r', '\n']).ends_with('\\')
    }

    pub fn is_within(&self, range: &Range<usize>) -> bool {
        range.start <= self.word.start && self.word.end <= range.end
    }

    /// What a range that contains the word has before it and after it.
    pub fn around(&self, range: &Range<usize>) -> (&'a str, &'a str) {
        (&self.text[range.start..self.word.start], &self.text[self.word.end..range.end])
    }

    pub fn line_break(&self) -> &'static str {
        let is_crlf =
            self.text[self.line.end..].starts_with('\r') || self.text[..self.line.start].ends_with("\r\n");
        if is_crlf { "\r\n" } else { "\n" }
    }
}
