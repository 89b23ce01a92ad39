//! The text around a node, and the edits that change or remove one.

use super::{Edit, spell};
use crate::base::Span;
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub raw: &'a str,
    pub is_hcl: bool,
    has_crlf: bool,
}

impl<'a> Text<'a> {
    pub fn new(raw: &'a str, is_hcl: bool) -> Self {
        Self { raw, is_hcl, has_crlf: raw.split('\n').next().is_some_and(|line| line.ends_with('\r')) }
    }

    /// For one file of several. `joined` has all their texts, and `file` is its place there.
    pub fn in_joined(joined: &'a str, file: Span) -> Self {
        Self { raw: &joined[..file.end], ..Self::new(&joined[file.start..file.end], false) }
    }

    pub fn of(self, span: Span) -> &'a str {
        self.raw.get(span.start..span.end).unwrap_or_default()
    }

    /// Converts line endings to match the file.
    pub fn edit(self, start: usize, end: usize, text: &str) -> Edit {
        Edit {
            start,
            end,
            text: if self.has_crlf {
                text.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                text.to_owned()
            },
        }
    }

    pub fn replace(self, span: Span, text: &str) -> Edit {
        self.edit(span.start, span.end, text)
    }

    /// Inserts whole lines after the line that contains this offset.
    pub fn lines_after(self, offset: usize, lines: &str) -> Edit {
        self.insert_lines(self.line_end(offset), lines)
    }

    /// `at` is the start of a line, or the end of the text.
    pub fn insert_lines(self, at: usize, lines: &str) -> Edit {
        let has_break = self.before(at).ends_with('\n');
        self.edit(at, at, &if has_break { lines.to_owned() } else { format!("\n{lines}") })
    }

    pub fn before(self, offset: usize) -> &'a str {
        self.raw.get(..offset).unwrap_or_default()
    }

    pub fn after(self, offset: usize) -> &'a str {
        self.raw.get(offset..).unwrap_or_default()
    }

    pub fn line_start(self, offset: usize) -> usize {
        let before = self.before(offset);
        let line = before.rsplit('\n').next().unwrap_or_default();
        before.len() - line.strip_prefix('\u{feff}').unwrap_or(line).len()
    }

    /// The offset after the line break.
    pub fn line_end(self, offset: usize) -> usize {
        self.after(offset).find('\n').map_or(self.raw.len(), |at| offset + at + 1)
    }

    /// The text before an offset on the same line.
    pub fn lead(self, offset: usize) -> &'a str {
        self.of(Span::new(self.line_start(offset), offset))
    }

    /// The offset where an entry or item ends. An alias needs care, because its value's span is elsewhere.
    pub fn end(self, node: &Node) -> usize {
        if self.is_reference(node) {
            return node.key.end + expression_length(self.after(node.key.end));
        }
        let is_elsewhere = node.span.is_none()
            || node.span.start < node.key.start && !node.span.contains(node.key)
            || node.is_null() && node.span.start == node.span.end;
        if !is_elsewhere {
            return self.before(self.around_variables(node.span).end).trim_end().len().max(node.key.end);
        }
        let rest = self.after(node.key.end);
        node.key.end
            + rest[..rest.find([',', '}', ']', '#', '\r', '\n']).unwrap_or(rest.len())].trim_end().len()
    }

    /// A value that starts or ends with a variable's default has a span that does so inside `${NAME:=…}`.
    fn around_variables(self, span: Span) -> Span {
        if self.is_hcl || span.is_none() {
            return span;
        }
        let name = [":=", ":-", "="].iter().find_map(|mark| self.before(span.start).strip_suffix(mark));
        let is_in_name = |next: char| next.is_ascii_alphanumeric() || next == '_';
        let start = name.and_then(|name| name.trim_end_matches(is_in_name).strip_suffix("${"));
        let start = start.map_or(span.start, str::len);
        let is_closed_after = self.after(span.end).starts_with('}')
            && self.of(Span::new(start, span.end)).rsplit('}').next().is_some_and(|rest| rest.contains("${"));
        Span::new(start, span.end + usize::from(is_closed_after))
    }

    /// Whether an HCL entry has its value from elsewhere, such as a local, so that the value's span is not its own.
    fn is_reference(self, node: &Node) -> bool {
        let is_entry = self.is_hcl && node.is_written() && node.key != node.span && node.text().is_some();
        is_entry
            && !matches!(
                self.of(Span::new(node.key.end, node.span.start.max(node.key.end))).trim(),
                "=" | ":"
            )
    }

    /// Like `end`, for HCL too, where a reference has the span of a value that may be further down.
    pub fn end_within(self, parent: &Node, node: &Node) -> usize {
        match self.is_hcl && !parent.span.contains(node.span) {
            true => self.end(&Node { span: Span::NONE, ..node.clone() }),
            false => self.end(node),
        }
    }

    pub fn is_flow(self, collection: &Node) -> bool {
        let written = self.of(collection.span);
        let bare = if written.starts_with('&') {
            written.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim_start())
        } else {
            written
        };
        bare.starts_with(['{', '['])
    }

    /// The lines of an entry or item, if it shares them with nothing else.
    pub fn lines_of(self, node: &Node, is_item: bool) -> Option<Span> {
        let start = if is_item { node.span.start.min(node.key.start) } else { node.key.start };
        let (lead, end) = (self.lead(start).trim(), self.end(node));
        let tail = self.of(Span::new(end, self.line_end(end))).trim_start_matches([',', ' ', '\t']).trim();
        let is_alone = (lead.is_empty() || is_item && lead == "-")
            && (tail.is_empty() || tail.starts_with('#') || tail.starts_with("//"));
        is_alone.then(|| Span::new(self.line_start(start), self.line_end(end)))
    }

    /// Where the line at `offset` ends, or the last of the comments below it that are right of `column`.
    pub fn block_end(self, offset: usize, column: usize) -> usize {
        let end = self.line_end(offset);
        let is_inside = |line: &&str| {
            let content = line.trim_start_matches(' ');
            content.starts_with('#') && line.len() - content.len() > column
        };
        end + self.after(end).split_inclusive('\n').take_while(is_inside).map(str::len).sum::<usize>()
    }

    /// Like `lines_of` for an entry, with the comments that end its block.
    pub fn block_of(self, node: &Node) -> Option<Span> {
        let start = self.lines_of(node, false)?.start;
        Some(Span::new(start, self.block_end(self.end(node), node.key.start - start)))
    }

    /// A scalar's text. The tree has each variable's value, which must not take the variable's place.
    pub fn with_variables<'n>(self, node: &'n Node) -> Option<&'n str>
    where
        'a: 'n,
    {
        let (value, written) = (node.text()?, self.of(self.around_variables(node.span)));
        if self.is_hcl || !written.contains("${") {
            return Some(value);
        }
        let bare = ['"', '\''].iter().find_map(|quote| written.strip_prefix(*quote)?.strip_suffix(*quote));
        let is_verbatim = !written.contains(['\\', '\n']) && !written.starts_with(['&', '!']);
        (is_verbatim && !bare.is_some_and(|bare| bare.contains("''"))).then(|| bare.unwrap_or(written))
    }

    pub fn delete(self, parent: &Node, node: &Node) -> Option<Edit> {
        let siblings: Vec<&Node> = parent.children().collect();
        let index = siblings.iter().position(|sibling| std::ptr::eq(*sibling, node))?;
        let start =
            |node: &Node| if parent.is_list() { node.span.start.min(node.key.start) } else { node.key.start };
        // JSON allows no comma after the last entry.
        let leaves_comma = !self.is_hcl && self.is_flow(parent) && index > 0 && index + 1 == siblings.len();
        let span = match (
            self.lines_of(node, parent.is_list()).filter(|_| !leaves_comma),
            siblings.get(index + 1),
        ) {
            (Some(lines), _) => lines,
            (_, Some(next)) => Span::new(start(node), start(next)),
            _ if index > 0 => Span::new(self.end(siblings[index - 1]), self.end(node)),
            _ => Span::new(start(node), self.end(node)),
        };
        (!span.is_none() && span.end <= self.raw.len()).then(|| self.replace(span, ""))
    }

    /// Replaces a scalar, with quotes if it had them or needs them.
    pub fn set_scalar(self, span: Span, value: &str) -> Option<Edit> {
        // A block scalar's span includes the line break after it.
        let written = self.of(span).trim_end();
        let is_in_flow = self.lead(span.start).contains(['{', '[']);
        let formatted = match written.chars().next() {
            Some('"') if self.is_hcl => spell::hcl(value),
            _ if self.is_hcl || written.starts_with('&') => return None,
            Some('"' | '\'') => spell::quoted(value),
            _ if is_in_flow => spell::quoted(value),
            None => format!(" {}", spell::yaml(value)),
            _ => spell::yaml(value),
        };
        (!span.is_none()).then(|| self.edit(span.start, span.start + written.len(), &formatted))
    }
}

/// The length of the text up to the end of the HCL entry that it starts in.
fn expression_length(text: &str) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    let is_end = |&(at, next): &(usize, char)| {
        match next {
            '"' if !text[..at].ends_with('\\') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            ',' | '\n' | '#' | '}' if depth == 0 => return true,
            '/' if depth == 0 => return text[at + 1..].starts_with(['/', '*']),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        false
    };
    text[..text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)].trim_end().len()
}

/// Moves each line to the right, or to the left.
pub fn shifted(lines: &str, by: isize) -> String {
    let shift = |line: &str| {
        let content = line.trim_start_matches(' ');
        let indent = if content.trim().is_empty() {
            0
        } else {
            (line.len() - content.len()).saturating_add_signed(by)
        };
        " ".repeat(indent) + content
    };
    lines.split_inclusive('\n').map(shift).collect()
}

/// The path from the root to the deepest node whose key or value starts at this span.
pub fn path_to(root: &Node, span: Span) -> Option<Vec<&Node>> {
    let below = root.children().find_map(|child| path_to(child, span));
    let mut path =
        below.or_else(|| (root.key.start == span.start || root.span.start == span.start).then(Vec::new))?;
    path.insert(0, root);
    Some(path)
}

pub fn name_in<'n>(parent: &'n Node, node: &Node) -> &'n str {
    parent.entries().iter().find(|entry| std::ptr::eq(&entry.node, node)).map_or("", |entry| &entry.name)
}
