//! A text as lines of code, each with the comments that describe it. Trees have no comments.

use std::ops::Range;

use crate::syntax::lines::{Line, lines};

/// A line of code with the comments right above it and at its end, or comments that stand by themselves.
pub struct Row<'a> {
    /// From the first comment to the end of the code's line.
    pub range: Range<usize>,
    pub comments: Vec<Range<usize>>,
    pub code: Option<Code<'a>>,
}

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub line: Line<'a>,
    /// Without the comment, and without the dash of a list item.
    pub text: &'a str,
    pub start: usize,
}

pub fn rows(text: &str, is_hcl: bool) -> Vec<Row<'_>> {
    let (mut rows, mut above) = (Vec::new(), Vec::new());
    let close = |comments: Vec<Range<usize>>, code: Option<Code<'_>>| {
        let ends = comments.iter().flat_map(|one| [one.start, one.end]);
        let ends = ends.chain(code.iter().flat_map(|code| [code.start, code.line.end()]));
        ends.clone().min().zip(ends.max()).map(|(start, end)| (start..end, comments))
    };
    for line in lines(text) {
        let (code, comment) = split(line.content, is_hcl);
        let end = line.content_range().end;
        above.extend((!comment.is_empty()).then(|| end - comment.len()..end));
        if code.is_empty() && !comment.is_empty() {
            continue;
        }
        let bare = code.strip_prefix("- ").map_or(code, str::trim_start);
        let start = line.content_range().start + code.len() - bare.len();
        let code = (!code.is_empty() && code != "---").then_some(Code { line, text: bare, start });
        rows.extend(close(std::mem::take(&mut above), code).map(|(range, comments)| Row {
            range,
            comments,
            code,
        }));
    }
    rows.extend(close(above, None).map(|(range, comments)| Row { range, comments, code: None }));
    rows
}

pub fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| split(line.trim(), false).0).filter(|code| !code.is_empty())
}

/// A line's code and its comment.
fn split(content: &str, is_hcl: bool) -> (&str, &str) {
    let (bytes, mut at) = (content.as_bytes(), 0);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        let previous = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
        match rest {
            [b'#', ..] if is_hcl || previous.is_ascii_whitespace() => break,
            [b'/', b'/' | b'*', ..] if is_hcl && previous.is_ascii_whitespace() => break,
            [b'"' | b'\'', ..] if b" \t[{(,:=".contains(&previous) => at += quoted_length(rest).unwrap_or(1),
            _ => at += 1,
        }
    }
    (content[..at].trim_end(), &content[at..])
}

/// `None` if the quote is not closed on this line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let (quote, mut at) = (text[0], 1);
    loop {
        match (text.get(at..)?, quote) {
            ([b'\\', ..], b'"') | ([b'\'', b'\'', ..], b'\'') => at += 2,
            (rest, _) if *rest.first()? == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

impl<'a> Code<'a> {
    /// The lines under this key that have a value. `below` are the rows after its own.
    pub fn leaves<'b>(self, below: &[Row<'b>]) -> impl Iterator<Item = Code<'b>> {
        let is_parent = self.key_and_value().1.is_empty();
        let (column, is_item) = (self.line.indent, self.line.is_item());
        let is_inside = move |code: &Code| {
            is_parent
                && (code.line.indent > column
                    || code.line.indent == column && code.line.is_item() && !is_item)
        };
        let inside = below.iter().filter_map(|row| row.code).take_while(is_inside);
        inside.filter(|code| !code.key_and_value().1.is_empty())
    }

    /// The key is empty for an item of a list.
    pub fn key_and_value(&self) -> (&'a str, &'a str) {
        let entry = self.text.split_once(": ").or(self.text.split_once(" = "));
        let (key, value) =
            entry.or(self.text.strip_suffix(':').map(|key| (key, ""))).unwrap_or(("", self.text));
        (key.trim().trim_matches(['"', '\'']), value)
    }
}
