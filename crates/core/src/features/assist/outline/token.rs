//! Finds the end of a scalar, even if its closing quote is missing.

use std::ops::Range;

use super::Reader;
use crate::syntax::{Style, Value, scalar};

#[derive(Clone)]
pub struct Token {
    pub whole: Range<usize>,
    /// Without the quotes.
    pub content: Range<usize>,
}

pub fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | '.' | '/')
}

impl Token {
    pub fn plain(range: Range<usize>) -> Self {
        Self { whole: range.clone(), content: range }
    }

    /// The opening quote, or nothing.
    pub fn quote<'a>(&self, text: &'a str) -> &'a str {
        &text[self.whole.start..self.content.start]
    }

    pub fn is_quoted(&self) -> bool {
        self.whole.start < self.content.start
    }

    pub fn is_unclosed(&self) -> bool {
        self.is_quoted() && self.whole.end == self.content.end
    }

    pub(super) fn value(&self, text: &str) -> Value {
        match &text[self.content.clone()] {
            content if self.is_quoted() => Value::Scalar(content.into(), Style::Quoted),
            content if scalar::is_null(content) => Value::Null,
            content => Value::Scalar(content.into(), Style::Plain),
        }
    }
}

impl Reader<'_> {
    /// The YAML scalar that starts here. In quotes, it can go on in lines that are indented by at least `wrap`.
    pub(super) fn token(&self, is_in_flow: bool, wrap: usize) -> Token {
        if matches!(self.peek(), Some(b'"' | b'\'')) {
            return self.quoted(wrap);
        }
        let bytes = self.text.as_bytes();
        let is_indicator = |byte: u8| is_in_flow && matches!(byte, b',' | b'[' | b']' | b'{' | b'}');
        let (mut at, mut end, mut is_in_variable) = (self.at, self.at, false);
        while let Some(&byte) = bytes.get(at) {
            let next = bytes.get(at + 1).copied().unwrap_or(b'\n');
            match byte {
                b'\r' | b'\n' => break,
                b'$' if next == b'{' => is_in_variable = true,
                _ if is_in_variable => is_in_variable = byte != b'}',
                b'#' if at == self.at || end < at => break,
                b':' if next.is_ascii_whitespace() || is_indicator(next) => break,
                _ if is_indicator(byte) => break,
                _ => {}
            }
            at += 1;
            if !matches!(byte, b' ' | b'\t') {
                end = at;
            }
        }
        Token::plain(self.at..end)
    }

    pub(super) fn quoted(&self, wrap: usize) -> Token {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let (quote, mut at) = (bytes[self.at], start);
        while let Some(&byte) = bytes.get(at) {
            let next = bytes.get(at + 1).copied();
            if byte == b'\n' && self.indent_at(at + 1) < wrap {
                break;
            }
            let is_escape = match quote {
                b'"' => byte == b'\\' && next != Some(b'\n'),
                _ => byte == quote && next == Some(quote),
            };
            if byte == quote && !is_escape {
                return Token { whole: self.at..at + 1, content: start..at };
            }
            at += 1 + usize::from(is_escape);
        }
        // What follows the word that is being typed, such as a brace or a comment, is not part of the string.
        let line_end = self.line_end(start);
        let end = match self.cursor.filter(|cursor| (start..=line_end).contains(cursor)) {
            Some(cursor) => line_end - self.text[cursor..line_end].trim_start_matches(is_word).len(),
            None => line_end,
        };
        Token { whole: self.at..end, content: start..end }
    }

    pub(super) fn indent_at(&self, line_start: usize) -> usize {
        self.text.as_bytes()[line_start..].iter().take_while(|byte| **byte == b' ').count()
    }
}
