//! JSON merge patches, and strategic merge patches of a Pod.

use std::rc::Rc;

use crate::syntax::{Entry, Node, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    Replace,
    /// A Pod's lists of objects merge item by item.
    Strategic,
}

pub fn apply(target: &mut Node, patch: &Node, lists: Lists) {
    let replaces = lists == Lists::Strategic && patch.get("$patch").is("replace");
    let Some(entries) = entries_mut(target).filter(|_| patch.is_map() && !replaces) else {
        *target = patch.clone();
        return;
    };
    for change in patch.surviving().filter(|change| !change.name.starts_with('$')) {
        let found = entries.iter().rposition(|entry| entry.name == change.name);
        match (found, merge_key(&change.name).filter(|_| lists == Lists::Strategic)) {
            _ if change.node.is_null() => entries.retain(|entry| entry.name != change.name),
            (None, _) => entries.push(change.clone()),
            (Some(at), Some(key)) => merge_list(&mut entries[at].node, &change.node, key),
            (Some(at), None) => apply(&mut entries[at].node, &change.node, lists),
        }
    }
}

fn entries_mut(node: &mut Node) -> Option<&mut Vec<Entry>> {
    match &mut node.value {
        Value::Map(entries) => Some(Rc::make_mut(entries)),
        _ => None,
    }
}

fn merge_key(field: &str) -> Option<&'static str> {
    match field {
        "containers" | "volumes" => Some("name"),
        "volumeMounts" => Some("mountPath"),
        _ => None,
    }
}

fn merge_list(target: &mut Node, patch: &Node, key: &str) {
    let is_marker = |item: &&Node| item.get("$patch").is("replace") && item.get(key).is_null();
    let mut items =
        if patch.items().iter().any(|item| is_marker(&item)) { Vec::new() } else { target.items().to_vec() };
    for change in patch.items().iter().filter(|item| !is_marker(item)) {
        let found = items.iter().position(|item| item.get(key).text() == change.get(key).text());
        match (found, change.get("$patch").is("delete")) {
            (Some(at), true) => drop(items.remove(at)),
            (Some(at), false) => apply(&mut items[at], change, Lists::Strategic),
            (None, true) => {}
            (None, false) => items.push(change.clone()),
        }
    }
    target.value = Value::List(Rc::new(items));
}
