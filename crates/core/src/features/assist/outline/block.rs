//! YAML in block style. A line that fits nowhere is skipped.

use super::{CURSOR, ELSEWHERE, INNER, Layout, Reader, Role, Token, null};
use crate::syntax::{Entry, Node};

const ONE_LINE: usize = usize::MAX;

/// What comes before a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    Key,
    Dash,
}

/// The start of the next line that has content.
#[derive(Clone, Copy)]
struct NextLine {
    column: usize,
    is_item: bool,
}

impl NextLine {
    /// A list's dashes may be at the indentation of its key.
    fn is_within(self, least: usize, after: After) -> bool {
        self.column + usize::from(self.is_item && after == After::Key) >= least
    }
}

impl Reader<'_> {
    pub(super) fn documents(&mut self) -> Vec<Node> {
        let (mut documents, mut is_first, mut has_root) = (Vec::new(), true, false);
        loop {
            self.skip_blank();
            if self.is_done() {
                return documents;
            }
            if self.is_at_marker() {
                (is_first, has_root) = (true, false);
            } else if !has_root {
                // Prose or a shell command can come before a document.
                let root = self.value(self.margin, After::Nothing);
                has_root = root.is_map() || root.is_list();
                if has_root || is_first && root.span == CURSOR {
                    documents.push(root);
                }
                is_first = false;
                if has_root {
                    continue;
                }
            }
            self.skip_line();
        }
    }

    fn is_at_marker(&self) -> bool {
        // A pasted text can be indented as a whole.
        (self.column() == self.margin || self.text.bytes().take(self.column()).all(|byte| byte == b' '))
            && match self.rest() {
                [b'-', b'-', b'-', rest @ ..] | [b'E', b'O', b'F', rest @ ..] => is_blank_next(rest),
                rest => rest.starts_with(b"```"),
            }
    }

    fn is_at_dash(&self) -> bool {
        self.peek() == Some(b'-') && is_blank_next(&self.rest()[1..])
    }

    fn here(&self) -> Option<NextLine> {
        let next = NextLine { column: self.column(), is_item: self.is_at_dash() };
        (!self.is_done() && !self.is_at_marker()).then_some(next)
    }

    fn line_after(&self, token: &Token) -> Option<NextLine> {
        let mut ahead = Reader { at: token.whole.end, cursor: None, slot: None, ..*self };
        ahead.skip_line();
        ahead.skip_blank();
        ahead.here()
    }

    fn colon_after(&self, token: &Token) -> Option<usize> {
        let rest = self.text[token.whole.end..].trim_start_matches([' ', '\t']).strip_prefix(':')?;
        is_blank_next(rest.as_bytes()).then_some(self.text.len() - rest.len())
    }

    /// Reads a value whose lines are indented by at least `least`.
    fn value(&mut self, least: usize, after: After) -> Node {
        let is_before_cursor = self.slot.is_none();
        let anchor = self.text[self.at..].trim_start_matches(' ').strip_prefix('&');
        let node = self.nested(&|reader| reader.content(least, after));
        if let (true, Some(slot), Some(anchor)) = (is_before_cursor, &mut self.slot, anchor) {
            slot.aliases.push(["*", anchor.split_ascii_whitespace().next().unwrap_or_default()].concat());
        }
        node
    }

    fn content(&mut self, least: usize, after: After) -> Node {
        let first_line = self.line_start;
        self.skip_blank();
        let (mut line, mut column) = (self.line_start, self.column());
        while matches!(self.peek(), Some(b'&' | b'!')) && (line == first_line || column >= least) {
            let length = self.rest().iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
            self.skip_to(self.at + length);
            self.skip_blank();
            if self.line_start != line {
                (line, column) = (self.line_start, self.column());
            }
        }
        let Some(here) = self.here() else { return null() };
        if line != first_line && !here.is_within(least, after) {
            return null();
        }
        let follows_key = after == After::Key && line == first_line;
        match self.peek() {
            Some(b'{' | b'[') => return self.flow(least),
            Some(b'|' | b'>') => return self.literal(least),
            _ if here.is_item && !follows_key => return self.list(column, least),
            _ => {}
        }
        let token = self.token(false, least.max(1));
        if !follows_key && self.colon_after(&token).is_some() {
            return self.map(column);
        }
        if !self.has_cursor(&token.whole) {
            return self.take_scalar(&token, Role::Value, Layout::Block);
        }
        // The lines below show what the cursor is the start of, and how far that is indented.
        let Some(next) = self.line_after(&token).filter(|next| next.is_within(least, after)) else {
            let (role, indent) = match after {
                _ if follows_key => (Role::Value, least - 1),
                After::Dash => (Role::Open, column.max(least + 1)),
                After::Key | After::Nothing => (Role::Open, column),
            };
            let node = self.take_scalar(&token, role, Layout::Block);
            self.indent_slot(indent);
            return node;
        };
        let is_deeper = next.column > column.max(least + usize::from(after == After::Dash));
        if is_deeper && !follows_key && !token.whole.is_empty() {
            self.map(column)
        } else if follows_key || is_deeper && after == After::Dash {
            self.skip_line();
            null()
        } else if next.is_item {
            self.list(next.column, least)
        } else {
            self.map(next.column)
        }
    }

    fn indent_slot(&mut self, indent: usize) {
        if let Some(slot) = &mut self.slot {
            slot.indent = indent;
        }
    }

    fn map(&mut self, column: usize) -> Node {
        let mut entries = Vec::new();
        loop {
            entries.push(self.entry(column));
            if !self.find_line_at(column) {
                return Node::of_entries(ELSEWHERE, entries);
            }
        }
    }

    /// Skips the lines that are indented further, and returns whether the next one starts at this column.
    fn find_line_at(&mut self, column: usize) -> bool {
        loop {
            self.skip_blank();
            match self.here() {
                Some(here) if here.column > column => self.skip_line(),
                here => return here.is_some_and(|here| here.column == column),
            }
        }
    }

    /// A line that is not an entry gives one without a name.
    fn entry(&mut self, column: usize) -> Entry {
        let token = self.token(false, ONE_LINE);
        let colon = self.colon_after(&token);
        if self.is_at_dash() || colon.is_none() && !self.has_cursor(&token.whole) {
            self.skip_line();
            return Entry::new("", null());
        }
        let has_cursor =
            self.take(&token, if colon.is_some() { Role::Key } else { Role::BareKey }, Layout::Block);
        self.at = colon.unwrap_or(self.at);
        let mut node = self.value(column + 1, After::Key);
        if has_cursor {
            self.indent_slot(column);
            node.span = CURSOR;
            // A key on this blank line would take the lines below from the key above.
            if token.whole.is_empty() && !node.is_null() {
                self.slot = None;
            }
        }
        Entry::new(&self.text[token.content], node)
    }

    fn list(&mut self, column: usize, least: usize) -> Node {
        let (mut items, outer) = (Vec::new(), self.dash_indent);
        loop {
            self.dash_indent = column;
            if self.is_at_dash() {
                self.at += 1;
                items.push(self.value(column + 1, After::Dash));
            } else if items.is_empty() || column >= least && least > self.margin {
                // A dash above the keys of a map is an error, whatever follows it.
                if items.last().is_some_and(|item: &Node| item.span == CURSOR) {
                    self.slot = None;
                }
                items.extend(self.item_without_dash(column));
            } else {
                break;
            }
            if !self.find_line_at(column) {
                break;
            }
        }
        self.dash_indent = outer;
        Node::list(ELSEWHERE, items)
    }

    fn item_without_dash(&mut self, column: usize) -> Option<Node> {
        let token = self.token(false, ONE_LINE);
        let is_new_item = self.has_cursor(&token.whole)
            && self.colon_after(&token).is_none()
            && self.line_after(&token).is_none_or(|next| next.column <= column);
        let node = is_new_item.then(|| self.take_scalar(&token, Role::Open, Layout::Block));
        if let Some(slot) = self.slot.as_mut().filter(|_| is_new_item) {
            (slot.indent, slot.needs_dash) = (column, true);
        }
        self.skip_line();
        node
    }

    /// A `|` or `>` string.
    fn literal(&mut self, least: usize) -> Node {
        self.skip_line();
        let (start, mut end, mut margin) = (self.at, self.at, None);
        while end < self.text.len() {
            let line = end + 1..self.line_end(end + 1);
            let has_content = !self.text[line.clone()].trim_ascii().is_empty();
            let indent = self.indent_at(line.start);
            if has_content && indent < least {
                break;
            }
            margin = margin.or(has_content.then_some(indent));
            end = line.end;
        }
        let Some(cursor) = self.cursor.filter(|cursor| *cursor <= end) else {
            self.at = end;
            return Node::string(ELSEWHERE, &self.text[start..end]);
        };
        let line_start = self.text[..cursor].rfind('\n').map_or(0, |at| at + 1);
        let column = cursor - line_start;
        if column < least && self.text[line_start..end].trim_ascii().is_empty() {
            return Node::string(ELSEWHERE, &self.text[start..line_start]);
        }
        self.inner(end, margin.unwrap_or(column))
    }

    /// Reads the string that has the cursor in it as YAML.
    pub(super) fn inner(&mut self, end: usize, margin: usize) -> Node {
        let mut inner = Reader { text: &self.text[..end], margin, slot: None, ..*self };
        let documents = inner.documents();
        self.slot = inner.slot;
        self.skip_to(end);
        Node::list(INNER, documents)
    }
}

fn is_blank_next(rest: &[u8]) -> bool {
    rest.first().is_none_or(u8::is_ascii_whitespace)
}
