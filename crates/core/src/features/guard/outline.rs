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
    // `scanned` is past the start of a line that a `/* */` comment reaches into.
    let (mut scanned, mut heredoc_tag, mut column_above) = (0, None, 0);
    for line in lines(text) {
        let content = line.content_range();
        let start = content.start.max(scanned);
        if start > content.end {
            continue;
        }
        heredoc_tag = heredoc_tag.filter(|tag| *tag != line.content);
        let (code, comments) = split(text, start..content.end, is_hcl && heredoc_tag.is_none());
        scanned = comments.last().map_or(scanned, |comment| comment.end);
        let written = &text[code.clone()];
        if let Some((_, tag)) = written.rsplit_once("<<").filter(|_| is_hcl && heredoc_tag.is_none()) {
            heredoc_tag = Some(tag.trim_start_matches('-')).filter(|tag| !tag.contains('"'));
        }
        if code.is_empty() && !comments.is_empty() {
            // Comments that are indented further than what follows them end the block above.
            if line.indent < column_above {
                rows.extend(Row::of(std::mem::take(&mut above), None));
            }
            column_above = line.indent;
            above.extend(comments);
            continue;
        }
        let bare = written.strip_prefix("- ").map_or(written, str::trim_start);
        if line.indent + written.len() - bare.len() < std::mem::take(&mut column_above) {
            rows.extend(Row::of(std::mem::take(&mut above), None));
        }
        above.extend(comments);
        let code = Code { line, text: bare, start: code.end - bare.len() };
        rows.extend(Row::of(std::mem::take(&mut above), (!matches!(written, "" | "---")).then_some(code)));
    }
    rows.extend(Row::of(above, None));
    rows
}

impl<'a> Row<'a> {
    fn of(comments: Vec<Range<usize>>, code: Option<Code<'a>>) -> Option<Self> {
        let ends = comments.iter().flat_map(|one| [one.start, one.end]);
        let ends = ends.chain(code.iter().flat_map(|code| [code.start, code.line.end()]));
        Some(Self { range: ends.clone().min()?..ends.max()?, comments, code })
    }
}

pub fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| &line[split(line, 0..line.len(), false).0]);
    lines.filter(|code| !code.is_empty())
}

/// The code in one line of the text, and the comments that start there.
fn split(text: &str, line: Range<usize>, is_hcl: bool) -> (Range<usize>, Vec<Range<usize>>) {
    let (bytes, mut at) = (text.as_bytes(), line.start);
    let (mut code, mut comments) = (None::<Range<usize>>, Vec::new());
    while let Some(rest) = bytes.get(at..line.end).filter(|rest| !rest.is_empty()) {
        let previous = if at == line.start { b' ' } else { bytes[at - 1] };
        let (length, is_comment) = match rest {
            [b'#', ..] if is_hcl || previous.is_ascii_whitespace() => (rest.len(), true),
            [b'/', b'/', ..] if is_hcl => (rest.len(), true),
            [b'/', b'*', ..] if is_hcl => {
                (text[at + 2..].find("*/").map_or(text.len() - at, |end| end + 4), true)
            }
            [b'"' | b'\'', ..] if is_hcl || b" \t[{(,:=".contains(&previous) => {
                (quoted_length(rest, is_hcl).unwrap_or(1), false)
            }
            _ => (1, false),
        };
        if is_comment {
            comments.push(at..at + length);
        } else if !rest[0].is_ascii_whitespace() {
            code.get_or_insert(at..at).end = at + length;
        }
        at += length;
    }
    (code.unwrap_or(line.start..line.start), comments)
}

/// `None` if the quote is not closed on this line.
fn quoted_length(text: &[u8], is_hcl: bool) -> Option<usize> {
    let (quote, mut at) = (text[0], 1);
    loop {
        match (text.get(at..)?, quote) {
            ([b'\\', ..], b'"') | ([b'\'', b'\'', ..], b'\'') => at += 2,
            // An interpolation can have quotes of its own.
            (rest @ [b'$', b'{', ..], _) if is_hcl => at += memchr::memchr(b'}', rest)?,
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
