//! Merges the copies of a duplicate key into the first. Each part is moved as it was written, with its variables.

use std::collections::{HashMap, HashSet};

use super::{Edit, Text, shifted, spell};
use crate::base::Span;
use crate::syntax::{Entry, EntryForm, Node};

/// An entry or an item of one copy.
struct Part<'a> {
    node: &'a Node,
    /// `None` for an item.
    entry: Option<&'a Entry>,
    span: Span,
    /// In block style, its lines and the comments above them, and its column.
    lines: Option<(Span, usize)>,
}

impl Text<'_> {
    /// The copies are all maps or all lists. Two different scalars of one name both stay, in their order.
    pub fn merge(self, parent: &Node, copies: &[&Node]) -> Option<Vec<Edit>> {
        let (first, later) = copies.split_first()?;
        if copies.iter().any(|copy| copy.is_map() != first.is_map()) {
            return None;
        }
        let merged = self.merged_entry(copies, self.indent_at(first.key.start))?;
        let end = match merged.ends_with('\n') {
            true => self.block_end(self.end(first), self.lead(first.key.start).len()),
            false => self.end(first),
        };
        let mut edits = self.delete_later(parent, later)?;
        edits.push(self.edit(first.key.start, end, &merged));
        Some(edits)
    }

    /// Deletes entries that are not the first of their map. Unlike `delete`, the edits never overlap.
    pub fn delete_later(self, parent: &Node, nodes: &[&Node]) -> Option<Vec<Edit>> {
        let wanted: HashSet<Span> = nodes.iter().map(|node| node.key).collect();
        let delete = |before: &Node, node: &Node| match self.block_of(node) {
            Some(lines) if self.is_hcl || !self.is_flow(parent) => Some(self.replace(lines, "")),
            _ => self.is_flow(parent).then(|| self.edit(self.end(before), self.end(node), "")),
        };
        let pairs = parent.entries().windows(2).filter(|pair| wanted.contains(&pair[1].node.key));
        pairs.map(|pair| delete(&pair[0].node, &pair[1].node)).collect()
    }

    /// Equal for two values that mean the same, whatever values their variables get.
    pub fn meaning(self, node: &Node) -> String {
        let written = self.of(Span::new(node.key.start, self.end(node)));
        let may_vary = self.is_hcl || written.contains('$');
        let words: String = if may_vary { written.split_whitespace().collect() } else { String::new() };
        spell::flow(node) + &words
    }

    fn indent_at(self, offset: usize) -> usize {
        self.lead(offset).chars().take_while(|next| *next == ' ').count()
    }

    /// From the key on. In block style it ends with a line break.
    fn merged_entry(self, copies: &[&Node], indent: usize) -> Option<String> {
        let (first, groups) = (copies.first()?, self.groups(copies)?);
        let Some(block) = copies.iter().find(|copy| !self.is_flow(copy)) else {
            let key = self.of(Span::new(first.key.start, first.span.start));
            return Some(format!("{key}{}", self.flow_body(copies, &groups, indent)?));
        };
        let (_, column) = self.parts(block)?.first()?.lines?;
        let inner = indent + column.saturating_sub(self.indent_at(block.key.start));
        let lines: Option<String> = groups.iter().map(|group| self.block_lines(group, inner)).collect();
        Some(format!("{}:\n{}", self.of(first.key), lines?))
    }

    fn block_lines(self, group: &[Part], indent: usize) -> Option<String> {
        let margin = " ".repeat(indent);
        let moved = |span: Span, column: usize| match indent as isize - column as isize {
            0 => self.of(span).to_owned(),
            by => shifted(self.of(span), by),
        };
        let text = match group {
            [Part { lines: Some((lines, column)), .. }] => moved(*lines, *column),
            [Part { entry: None, span, .. }] => format!("{margin}- {}", self.of(*span)),
            [Part { node, span, .. }] => {
                let value = self.of(Span::new(node.key.end, span.end)).trim_start_matches([' ', ':']);
                format!("{margin}{}: {value}", self.of(node.key))
            }
            _ => {
                let above = |part: &Part| {
                    let (lines, column) = part.lines?;
                    Some(moved(Span::new(lines.start, self.line_start(part.span.start)), column))
                };
                let comments: String = group.iter().filter_map(above).collect();
                format!("{comments}{margin}{}", self.merged_entry(&nodes(group), indent)?)
            }
        };
        Some(if text.ends_with('\n') { text } else { text + "\n" })
    }

    fn flow_body(self, copies: &[&Node], groups: &[Vec<Part>], indent: usize) -> Option<String> {
        let is_map = copies.first()?.is_map();
        let (open, close) = if is_map { ('{', '}') } else { ('[', ']') };
        let written = |group: &Vec<Part>| match &group[..] {
            // Moving a here-document would change its text.
            [part] if self.of(part.span).contains("<<") => Some(self.of(part.span).to_owned()),
            [part] => {
                let by = (indent + 2) as isize - self.indent_at(part.span.start) as isize;
                Some(shifted(self.of(part.span), by).trim_start().to_owned())
            }
            _ => self.merged_entry(&nodes(group), indent + 2),
        };
        let parts: Vec<String> = groups.iter().map(written).collect::<Option<_>>()?;
        let is_hcl_body = self.is_hcl && is_map;
        if !is_hcl_body && copies.iter().all(|copy| !self.of(copy.span).contains('\n')) {
            return Some(format!("{open}{}{close}", parts.join(", ")));
        }
        let line = format!("\n{}", " ".repeat(indent));
        let separator = format!("{}{line}  ", if is_hcl_body { "" } else { "," });
        Some(format!("{open}{line}  {}{line}{close}", parts.join(&separator)))
    }

    /// The parts of all copies, without exact repeats. Those that are to be merged in turn share a group.
    fn groups<'n>(self, copies: &[&'n Node]) -> Option<Vec<Vec<Part<'n>>>> {
        let mut groups: Vec<Vec<Part>> = Vec::new();
        let (mut latest, mut items) = (HashMap::<&str, usize>::new(), HashSet::new());
        for copy in copies {
            let keeps_repeats = repeats_matter(self.of(copy.key).trim_matches(['"', '\'']));
            for part in self.parts(copy)? {
                let Some(entry) = part.entry else {
                    if keeps_repeats || !items.contains(&self.meaning(part.node)) {
                        groups.push(vec![part]);
                    }
                    continue;
                };
                // An HCL block may be one that repeats.
                let earlier = latest.get(&*entry.name).filter(|_| entry.form != EntryForm::Block);
                match earlier.map(|index| &mut groups[*index]) {
                    Some(group) if self.meaning(group[0].node) == self.meaning(part.node) => {}
                    Some(group) if self.can_merge(group[0].node, part.node) => group.push(part),
                    _ => {
                        latest.insert(&entry.name, groups.len());
                        groups.push(vec![part]);
                    }
                }
            }
            items.extend(copy.items().iter().map(|item| self.meaning(item)));
        }
        Some(groups)
    }

    fn can_merge(self, one: &Node, other: &Node) -> bool {
        one.is_map() == other.is_map() && self.parts(one).is_some() && self.parts(other).is_some()
    }

    /// `None` unless it is a collection that is written out here, and that no alias shares.
    fn parts<'n>(self, copy: &'n Node) -> Option<Vec<Part<'n>>> {
        let value = self.after(copy.key.end).trim_start_matches([':', '=', ' ', '\t']);
        let is_literal = match self.is_hcl {
            true => self.raw.len() - value.len() == copy.span.start && self.is_flow(copy),
            false => !value.starts_with(['&', '*', '!']),
        };
        if !is_literal || !copy.is_map() && !copy.is_list() {
            return None;
        }
        let (is_flow, mut next_line, mut done) = (self.is_flow(copy), self.line_end(copy.key.end), 0);
        let (mut parts, count) = (Vec::new(), copy.children().count());
        for (index, node) in copy.children().enumerate() {
            let (entry, start) = (copy.entries().get(index), node.key.start);
            let is_merged = entry.is_some_and(|entry| matches!(entry.form, EntryForm::Merged(_)));
            if is_merged || start < done.max(copy.span.start) || start > copy.span.end {
                return None;
            }
            done = self.end_within(copy, node);
            let (lead, mut lines) = (self.lead(start), None);
            if !is_flow {
                if lead.trim() != if entry.is_some() { "" } else { "-" } {
                    return None;
                }
                let is_last = index + 1 == count;
                let column = if is_last { self.lead(copy.key.start).len() } else { self.indent_at(start) };
                let end = self.block_end(done, column);
                lines = Some((Span::new(next_line, end), self.indent_at(start)));
                next_line = end;
            }
            parts.push(Part { node, entry, span: Span::new(start, done), lines });
        }
        Some(parts)
    }
}

/// In a command line, one word can belong to two flags. A command or a patch has its effect each time.
fn repeats_matter(list: &str) -> bool {
    matches!(list, "command" | "args")
        || list.ends_with("Commands")
        || list.to_lowercase().contains("patches")
}

fn nodes<'a>(group: &[Part<'a>]) -> Vec<&'a Node> {
    group.iter().map(|part| part.node).collect()
}
