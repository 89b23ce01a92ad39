//! Adds entries and items to a tree's text, along with any missing parents.

use super::{Edit, Text, spell};
use crate::base::Span;
use crate::syntax::{Entry, Node};

impl Text<'_> {
    /// Maps are merged and lists are appended to. An existing scalar is kept.
    pub fn add(self, to: &Node, additions: &Node) -> Option<Vec<Edit>> {
        if to.is_null() {
            return self.fill(to, additions).map(|edit| vec![edit]);
        }
        let (mut edits, mut missing) = (Vec::new(), Vec::<Entry>::new());
        for entry in additions.entries() {
            match to.get(&entry.name) {
                existing if !existing.is_written() => missing.push(entry.clone()),
                existing if existing.text().is_none() => edits.extend(self.add(existing, &entry.node)?),
                _ => {}
            }
        }
        let new = if additions.is_list() { additions.clone() } else { Node::of_entries(Span::NONE, missing) };
        if new.children().next().is_some() {
            // Editing an alias would change text that other nodes share.
            if to.is_list() != new.is_list() || to.text().is_some() || self.is_alias(to) {
                return None;
            }
            edits.push(self.append(to, &new)?);
        }
        Some(edits)
    }

    fn is_alias(self, node: &Node) -> bool {
        node.span.end <= node.key.start
    }

    fn fill(self, null: &Node, additions: &Node) -> Option<Edit> {
        let (lead, end) = (self.lead(null.key.start), self.end(null));
        let is_block = lead.trim_matches([' ', '-']).is_empty() && self.of(null.span).is_empty();
        match is_block {
            _ if self.is_hcl || !null.is_written() => None,
            true => Some(self.lines_after(end, &spell::block(additions, lead.len() + 2))),
            false => Some(self.edit(null.key.end, end, &format!(": {}", spell::flow(additions)))),
        }
    }

    fn append(self, to: &Node, new: &Node) -> Option<Edit> {
        let last = to.children().filter(|child| to.span.contains(child.key)).last();
        if self.is_hcl {
            return self.append_hcl(to, last, new);
        }
        if !self.is_flow(to) {
            let first = to.children().find(|child| to.span.contains(child.key))?;
            let lead =
                self.lead(if to.is_list() { first.span.start.min(first.key.start) } else { first.key.start });
            let indent = if to.is_list() { lead.rfind('-')? } else { lead.len() };
            let end = self.block_end(self.end(last?).max(self.end(to)), indent);
            return Some(self.insert_lines(end, &spell::block(new, indent)));
        }
        let has_own_line =
            self.lines_of(to, false).is_some() && !self.of(to.key).starts_with('"') && to.key != to.span;
        let inner = if new.is_list() {
            new.items().iter().map(spell::flow).collect::<Vec<_>>().join(", ")
        } else {
            spell::flow_entries(new)
        };
        Some(match last {
            Some(last) => self.edit(self.end(last), self.end(last), &format!(", {inner}")),
            None if has_own_line => self.edit(
                to.key.end,
                to.span.end,
                &format!(":\n{}", spell::block(new, self.lead(to.key.start).len() + 2).trim_end()),
            ),
            None => self.replace(to.span, &spell::flow(new)),
        })
    }

    /// Only attributes and items can be added, and only to a block, object or list that is written out here.
    fn append_hcl(self, to: &Node, last: Option<&Node>, new: &Node) -> Option<Edit> {
        if !self.is_flow(to) {
            return None;
        }
        let close = to.span.end.checked_sub(1)?;
        if to.is_list() {
            let items: Vec<String> = new.items().iter().map(hcl_value).collect();
            let at = last.map_or(close, |last| last.span.end);
            return Some(self.edit(
                at,
                at,
                &[if last.is_some() { ", " } else { "" }, &items.join(", ")].concat(),
            ));
        }
        let margin = self.lead(close);
        let lines = new
            .entries()
            .iter()
            .map(|entry| format!("{margin}  {} = {}\n", entry.name, hcl_value(&entry.node)));
        margin
            .trim()
            .is_empty()
            .then(|| self.edit(self.line_start(close), self.line_start(close), &lines.collect::<String>()))
    }
}

pub fn hcl_value(node: &Node) -> String {
    let entries: Vec<String> = node
        .entries()
        .iter()
        .map(|entry| format!("{} = {}", spell::hcl(&entry.name), hcl_value(&entry.node)))
        .collect();
    match node.text() {
        Some(text) => spell::hcl(text),
        None if node.is_map() => format!("{{ {} }}", entries.join(", ")),
        None => format!("[{}]", node.items().iter().map(hcl_value).collect::<Vec<_>>().join(", ")),
    }
}
