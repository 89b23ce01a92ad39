//! JSON merge patches. A map is merged, null deletes a key, and anything else replaces the old value.

use std::rc::Rc;

use crate::syntax::{Node, Value};

pub fn apply(target: &mut Node, patch: &Node) {
    let (Value::Map(entries), true) = (&mut target.value, patch.is_map()) else {
        *target = patch.clone();
        return;
    };
    let entries = Rc::make_mut(entries);
    for change in patch.surviving() {
        match entries.iter().rposition(|entry| entry.name == change.name) {
            _ if change.node.is_null() => entries.retain(|entry| entry.name != change.name),
            Some(at) => apply(&mut entries[at].node, &change.node),
            None => entries.push(change.clone()),
        }
    }
}
