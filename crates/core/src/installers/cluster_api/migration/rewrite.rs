//! Edits the text of a tree until it reads as another tree, and leaves alone what the two share.

use std::collections::{HashMap, HashSet};

use super::tree::is_same;
use super::upgrade::effective;
use crate::base::Span;
use crate::syntax::edit::{Edit, Text, spell};
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, EntryForm, Node};

/// An item of `new` continues the item of `old` that has the same span.
pub fn edits(text: Text, old: &Node, new: &Node) -> Option<Vec<Edit>> {
    let mut editor = Editor { text, edits: Vec::new() };
    editor.inside(old, new)?;
    Some(editor.edits)
}

struct Editor<'a> {
    text: Text<'a>,
    edits: Vec<Edit>,
}

impl Editor<'_> {
    fn inside(&mut self, old: &Node, new: &Node) -> Option<()> {
        match old.is_list() {
            true => self.items(old, new),
            false if old.is_map() => self.entries(old, new),
            false => Some(()),
        }
    }

    fn value(&mut self, old: &Node, new: &Node, is_in_flow: bool) -> Option<()> {
        let is_alias = old.is_written() && !old.is_null() && old.span.end <= old.key.start;
        let has_merge = old.entries().iter().any(|entry| entry.form != EntryForm::Key);
        // `add` and `"add"` are the same value.
        let is_same_text =
            old.scalar() == Some(Scalar::Text) && new.scalar() == old.scalar() && old.text() == new.text();
        if is_same_text || is_same(old, new) {
            // What an alias stands for may have changed, although it must not change here.
            let mut shared = old.children().filter(|_| has_merge).chain(is_alias.then_some(old));
            if !shared.any(|node| self.has_edited(node.span)) {
                return if is_alias || has_merge { Some(()) } else { self.inside(old, new) };
            }
        } else if old.is_map() && new.is_list() && old.span == new.span && !is_in_flow {
            let effective = effective(old);
            self.edits.extend(self.text.args_to_list(old, |index| effective[index])?);
            return Some(());
        } else if !is_alias && !has_merge {
            let is_alike = old.is_map() == new.is_map() && old.is_list() == new.is_list();
            if is_alike && old.children().next().is_some() && new.children().next().is_some() {
                return self.inside(old, new);
            }
            let text = new.text().filter(|text| {
                old.text().is_some() && new.scalar() == Some(Scalar::Text) && !text.contains('\n')
            });
            if let Some(edit) =
                text.filter(|_| !is_in_flow).and_then(|text| self.text.set_scalar(old.span, text))
            {
                self.edits.push(edit);
                return Some(());
            }
        }
        old.is_written().then_some(())?;
        let whole = Span::new(old.key.end, self.text.end(old));
        let anchor = self.text.of(whole).trim_start_matches([':', ' ']).starts_with('&');
        self.edits.push(match is_in_flow && !anchor {
            true => self.text.replace(whole, &format!(": {}", spell::flow(new))),
            false if new.text().is_some() && !anchor => {
                let entry = spell::block(&spell::map([("a", new.clone())]), self.column(old.key.start));
                self.text.replace(whole, &entry.trim()[1..])
            }
            false => self.text.rewrite(old, new),
        });
        Some(())
    }

    fn has_edited(&self, span: Span) -> bool {
        self.edits.iter().any(|edit| edit.start < span.end && span.start < edit.end)
    }

    fn column(&self, offset: usize) -> usize {
        self.text.lead(offset).len()
    }

    fn entries(&mut self, old: &Node, new: &Node) -> Option<()> {
        let is_flow = self.text.is_flow(old);
        let before: HashSet<&str> = old.entries().iter().map(|entry| &*entry.name).collect();
        let after: HashMap<&str, &Node> =
            new.entries().iter().map(|entry| (&*entry.name, &entry.node)).collect();
        let mut added: Vec<Entry> =
            new.entries().iter().filter(|entry| !before.contains(&*entry.name)).cloned().collect();
        let last_to_go = old.entries().iter().rposition(|entry| !after.contains_key(&*entry.name));
        let mut has_earlier = false;
        for (index, (entry, winner)) in old.entries().iter().zip(old.winners()).enumerate() {
            let node = &entry.node;
            match after.get(&*entry.name) {
                Some(_) if index != winner => {}
                Some(new) if entry.form != EntryForm::Key => is_same(node, new).then_some(())?,
                Some(new) => self.value(node, new, is_flow)?,
                None if entry.form != EntryForm::Key || !node.is_written() => return None,
                None => {
                    // A new entry takes the place of a block that it wraps, or of the first one whose value
                    // it has, or else of the last.
                    let is_heir = |one: &mut Entry| {
                        let wraps = |old: &&Entry| {
                            self.is_block(&old.node) && leading_to(&one.node, old.node.key).is_some()
                        };
                        match old.entries().iter().find(wraps) {
                            Some(block) if !after.contains_key(&*block.name) => block.node.key == node.key,
                            _ => last_to_go == Some(index) || has_part_of(&one.node, node),
                        }
                    };
                    let heirs: Vec<Entry> = added.extract_if(.., is_heir).collect();
                    if heirs.is_empty() {
                        self.delete(old, index, has_earlier)?;
                        continue;
                    }
                    self.succeed(entry, heirs, is_flow)?;
                }
            }
            has_earlier = true;
        }
        if added.is_empty() {
            return Some(());
        }
        self.edits.extend(self.text.add(old, &Node::of_entries(Span::NONE, added))?);
        Some(())
    }

    fn succeed(&mut self, old: &Entry, heirs: Vec<Entry>, is_flow: bool) -> Option<()> {
        let key = old.node.key;
        if let [heir] = &heirs[..]
            && heir.node.key == key
        {
            self.edits.push(self.text.replace(key, &self.text.of(key).replace(&*old.name, &heir.name)));
            return self.value(&old.node, &heir.node, is_flow);
        }
        let heirs = Node::of_entries(Span::NONE, heirs);
        if let Some((parents, heir)) = leading_to(&heirs, key).filter(|_| self.is_block(&old.node)) {
            return self.wrap(old, &parents, heir);
        }
        let text =
            if is_flow { spell::flow_entries(&heirs) } else { spell::block(&heirs, self.column(key.start)) };
        self.edits.push(self.text.edit(key.start, self.text.end(&old.node), text.trim()));
        Some(())
    }

    /// Whether an entry starts its line, and has a map or a list on the lines below.
    fn is_block(&self, node: &Node) -> bool {
        node.is_written()
            && node.children().next().is_some()
            && node.key.end < node.span.start
            && !self.text.is_flow(node)
            && self.text.lead(node.key.start).trim().is_empty()
    }

    /// Puts new parents above a block and indents its lines, so that each comment stays where it is.
    fn wrap(&mut self, old: &Entry, parents: &Node, heir: &Entry) -> Option<()> {
        let (text, key, first) = (self.text, old.node.key, self.edits.len());
        let lines = spell::block(parents, self.column(key.start));
        let (above, own) = lines.split_at(lines.trim_end().rfind('\n').map_or(0, |at| at + 1));
        let margin = " ".repeat(own.len() - own.trim_start().len() - self.column(key.start));
        self.succeed(old, vec![heir.clone()], false)?;
        let starts_line = |offset| text.lead(offset).is_empty();
        for edit in &mut self.edits[first..] {
            let mut indented = String::new();
            for (index, line) in edit.text.split_inclusive('\n').enumerate() {
                let is_whole = index > 0 || starts_line(edit.start);
                indented.extend([if is_whole { &margin } else { "" }, line]);
            }
            edit.text = indented;
        }
        let (start, end, last) = (text.line_start(key.start), text.end(&old.node), self.edits.len());
        self.edits.push(text.edit(start, start, &format!("{above}{margin}")));
        let mut line = text.line_end(start);
        while line < end {
            let is_edited = self.edits[first..last].iter().any(|edit| (edit.start..edit.end).contains(&line));
            if !is_edited && !text.after(line).starts_with(['\r', '\n']) {
                self.edits.push(text.edit(line, line, &margin));
            }
            line = text.line_end(line);
        }
        Some(())
    }

    /// Unlike `Text::delete`, it allows for the neighbours going too. `has_earlier`: an earlier sibling stays.
    fn delete(&mut self, parent: &Node, index: usize, has_earlier: bool) -> Option<()> {
        let node = parent.children().nth(index)?;
        let is_flow = self.text.is_flow(parent);
        let span = match self.text.lines_of(node, parent.is_list()) {
            _ if is_flow && has_earlier => {
                Span::new(self.text.end(parent.children().nth(index - 1)?), self.text.end(node))
            }
            Some(lines)
                if !is_flow
                    && (has_earlier
                        || parent.is_list()
                        || !self.text.lead(parent.children().next()?.key.start).contains('-')) =>
            {
                lines
            }
            _ => Span::new(start(parent, node), start(parent, parent.children().nth(index + 1)?)),
        };
        self.edits.push(self.text.replace(span, ""));
        Some(())
    }

    fn items(&mut self, old: &Node, new: &Node) -> Option<()> {
        let is_flow = self.text.is_flow(old);
        let (mut rest, mut has_earlier) = (new.items(), false);
        for (index, item) in old.items().iter().enumerate() {
            let is_alias = !old.span.is_none() && !old.span.contains(item.span);
            let Some(at) = rest.iter().position(|other| other.span == item.span) else {
                (!is_alias).then_some(())?;
                self.delete(old, index, has_earlier)?;
                continue;
            };
            if at > 0 {
                let (added, start) = (spell::list(rest[..at].to_vec()), start(old, item));
                let line = self.text.line_start(start);
                self.edits.push(match is_flow {
                    _ if is_alias => return None,
                    true => self.text.edit(
                        start,
                        start,
                        &added.items().iter().map(|one| spell::flow(one) + ", ").collect::<String>(),
                    ),
                    false => {
                        self.text.edit(line, line, &spell::block(&added, self.text.lead(start).rfind('-')?))
                    }
                });
            }
            if is_alias && is_same(item, &rest[at]) {
                (!self.has_edited(item.span)).then_some(())?;
            } else {
                self.inside(item, &rest[at])?;
            }
            (rest, has_earlier) = (&rest[at + 1..], true);
        }
        if !rest.is_empty() {
            self.edits.extend(self.text.add(old, &spell::list(rest.to_vec()))?);
        }
        Some(())
    }
}

/// The entry that had this key, and the map rearranged so that its last line is that entry, with a stand-in value.
fn leading_to(map: &Node, key: Span) -> Option<(Node, &Entry)> {
    map.entries().iter().enumerate().find_map(|(index, entry)| {
        let (last, found) =
            if entry.node.key == key { (spell::plain(0), entry) } else { leading_to(&entry.node, key)? };
        let mut entries = map.entries().to_vec();
        entries.remove(index);
        entries.push(Entry::new(&entry.name, last));
        Some((Node::of_entries(Span::NONE, entries), found))
    })
}

fn has_part_of(new: &Node, old: &Node) -> bool {
    let is_part = new.is_written() && (new.key == old.key || old.span.contains(new.key));
    is_part || new.children().any(|child| has_part_of(child, old))
}

fn start(parent: &Node, child: &Node) -> usize {
    if parent.is_list() { child.span.start.min(child.key.start) } else { child.key.start }
}
