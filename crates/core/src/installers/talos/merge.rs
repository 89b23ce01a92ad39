//! Strategic patches. Maps are merged, lists are appended to, and a later scalar wins.

use std::collections::HashMap;
use std::rc::Rc;

use super::decode::{is_deletion, map_children, only_deletes};
use super::kinds::type_within;
use crate::schema::{Shape, Type};
use crate::syntax::{Entry, Node, Value};

const REPLACED_WHOLE: [&str; 3] = ["auditPolicy", "podSubnets", "serviceSubnets"];

#[derive(Default)]
pub struct Merge {
    /// From 1.13, a flag's value replaces the old one even if it is empty or a list.
    pub replaces_flags: bool,
    /// The deletions whose key or item was not there.
    pub missed: Vec<Node>,
}

impl Merge {
    pub fn apply(&mut self, target: &mut Node, name: &str, patch: &Node, of: &'static Type) {
        match (&mut target.value, &patch.value) {
            (_, Value::Null) => {}
            (Value::Scalar(..), Value::Scalar(text, _)) if text.is_empty() => {}
            _ if REPLACED_WHOLE.contains(&name) && !patch.span.is_none() => *target = settled(patch),
            (Value::Map(entries), Value::Map(_)) => self.entries(Rc::make_mut(entries), name, patch, of),
            (Value::List(items), Value::List(_)) => self.items(Rc::make_mut(items), name, patch, of),
            _ => *target = self.added(patch, of),
        }
    }

    fn entries(&mut self, entries: &mut Vec<Entry>, name: &str, patch: &Node, of: &'static Type) {
        let mut places: HashMap<Rc<str>, usize> =
            entries.iter().map(|entry| entry.name.clone()).zip(0..).collect();
        for change in patch.surviving() {
            let own = type_within(of, &change.name);
            match places.get(&change.name).copied() {
                Some(_) if is_deletion(&change.node) => _ = places.remove(&change.name),
                // A field can be deleted even if it is not set.
                None if is_deletion(&change.node) => {
                    self.missed.extend((!matches!(of.shape, Shape::Object(_))).then(|| change.node.clone()))
                }
                Some(at) if name == "extraArgs" && self.replaces_flags => {
                    entries[at].node = settled(&change.node)
                }
                Some(at) => self.apply(&mut entries[at].node, &change.name, &change.node, own),
                None => {
                    places.insert(change.name.clone(), entries.len());
                    entries.push(Entry { node: self.added(&change.node, own), ..change.clone() });
                }
            }
        }
        entries.retain(|entry| places.contains_key(&entry.name));
    }

    fn items(&mut self, items: &mut Vec<Node>, name: &str, patch: &Node, of: &'static Type) {
        const SEARCHED: usize = 1000;
        let before = items.len().min(SEARCHED);
        for change in patch.items() {
            let selector = match is_deletion(change) {
                true => change.entries().iter().map(|entry| &*entry.name).find(|key| !key.starts_with('$')),
                false => (name == "admissionControl").then_some("name"),
            };
            let is_meant =
                |item: &Node| selector.is_some_and(|key| item.get(key).is(change.get(key).text_or("")));
            match (items.iter().take(before).position(is_meant), is_deletion(change)) {
                (Some(at), true) => _ = items.remove(at),
                (Some(at), false) => self.apply(&mut items[at], "", change, type_within(of, "")),
                (None, true) => self.missed.push(change.clone()),
                (None, false) => items.push(settled(change)),
            }
        }
    }

    /// What a patch leaves where there was nothing. A map with nothing but deletions leaves nothing.
    fn added(&mut self, patch: &Node, of: &'static Type) -> Node {
        let mut node = map_children(patch, &mut |_, _| None);
        // An unset field can be deleted only if its section is there.
        let fields = patch.children().filter(|_| matches!(of.shape, Shape::Object(_)));
        self.missed.extend(fields.filter(|field| is_deletion(field)).cloned());
        match &mut node.value {
            Value::Map(entries) => self.entries(Rc::make_mut(entries), "", patch, of),
            Value::List(items) => self.items(Rc::make_mut(items), "", patch, of),
            _ => {}
        }
        if only_deletes(patch) { Node { value: Value::Null, ..node } } else { node }
    }
}

/// A tree without its deletions, and without the keys that a repeat replaces.
pub fn settled(node: &Node) -> Node {
    let mut winners = node.winners().into_iter().enumerate();
    map_children(node, &mut |_, child| {
        let survives = winners.next().is_none_or(|(index, winner)| index == winner);
        (survives && !is_deletion(child)).then(|| settled(child))
    })
}
