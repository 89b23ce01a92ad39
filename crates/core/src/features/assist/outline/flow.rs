//! YAML in flow style, and JSON. A collection that is never closed ends where the indentation does.

use super::{CURSOR, ELSEWHERE, Layout, Reader, Role, null};
use crate::syntax::{Entry, Node};

impl Reader<'_> {
    pub(super) fn flow(&mut self, least: usize) -> Node {
        let first_key = self.rest()[1..].trim_ascii_start();
        let is_json = least == self.margin && first_key.starts_with(b"\"");
        self.flow_value(least, Role::Value, if is_json { Layout::Json } else { Layout::Flow })
    }

    fn flow_value(&mut self, least: usize, role: Role, layout: Layout) -> Node {
        let is_map = self.eat(b'{');
        if is_map || self.eat(b'[') {
            return self.nested(&|reader| reader.collection(least, is_map, layout));
        }
        self.take_scalar(&self.token(true, usize::MAX), role, layout)
    }

    fn collection(&mut self, least: usize, is_map: bool, layout: Layout) -> Node {
        let (mut entries, mut items, mut has_comma) = (Vec::new(), Vec::new(), true);
        loop {
            self.skip_blank();
            if self.eat(b'}') || self.eat(b']') || self.is_done() || self.column() < least {
                break;
            }
            if self.eat(b',') || self.eat(b':') {
                has_comma = true;
                continue;
            }
            let span = if is_map {
                let entry = self.flow_entry(least, layout);
                let span = entry.node.span;
                entries.push(entry);
                span
            } else {
                let item = self.flow_value(least, Role::Open, layout);
                let span = item.span;
                items.push(item);
                span
            };
            if span == CURSOR {
                self.check_commas(has_comma);
            }
            has_comma = false;
        }
        if is_map { Node::of_entries(ELSEWHERE, entries) } else { Node::list(ELSEWHERE, items) }
    }

    /// Call this after the entry or item that has the cursor.
    pub(super) fn check_commas(&mut self, follows_comma: bool) {
        self.skip_blank();
        let needs_comma = !matches!(self.peek(), None | Some(b',' | b'}' | b']'));
        match &mut self.slot {
            Some(slot) if follows_comma => slot.needs_comma = needs_comma && slot.role != Role::Key,
            slot => *slot = None,
        }
    }

    fn flow_entry(&mut self, least: usize, layout: Layout) -> Entry {
        if matches!(self.peek(), Some(b'{' | b'[')) {
            // This is a template's `{{ … }}`.
            return Entry::new("", self.flow_value(least, Role::Value, layout));
        }
        let token = self.token(true, usize::MAX);
        let has_colon = self.text[token.whole.end..].trim_start_matches(' ').starts_with(':');
        let has_cursor = self.take(&token, if has_colon { Role::Key } else { Role::BareKey }, layout);
        let mut node = null();
        if has_colon {
            self.skip_spaces();
            self.eat(b':');
            self.skip_blank();
            node = self.flow_value(least, Role::Value, layout);
        }
        if has_cursor {
            node.span = CURSOR;
        }
        Entry::new(&self.text[token.content], node)
    }
}
