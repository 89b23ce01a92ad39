//! Strategic merge patches of a Pod, whose lists of objects merge item by item.

use std::rc::Rc;

use crate::base::{Order, Span};
use crate::diagnostic::wording::quote;
use crate::syntax::{Entry, Node, Value};

const DIRECTIVE: &str = "$patch";

/// A part of a patch that can't be applied.
pub struct Fault {
    pub place: Span,
    pub reason: String,
}

/// Applies all that can be applied.
pub fn apply(target: &mut Node, patch: &Node) -> Vec<Fault> {
    let mut faults = Vec::new();
    merge_map(target, patch, &mut faults);
    faults
}

/// The field that identifies an item. A list without one is replaced as a whole.
fn merge_key(list: &str) -> Option<&'static str> {
    Some(match list {
        "containers" | "initContainers" | "ephemeralContainers" | "volumes" | "env" => "name",
        "imagePullSecrets" | "resourceClaims" | "schedulingGates" => "name",
        "volumeMounts" => "mountPath",
        "volumeDevices" => "devicePath",
        "ports" => "containerPort",
        "hostAliases" => "ip",
        "topologySpreadConstraints" => "topologyKey",
        _ => return None,
    })
}

fn merge_map(target: &mut Node, patch: &Node, faults: &mut Vec<Fault>) {
    let directive = patch.get(DIRECTIVE);
    match directive.known_text() {
        Some("replace") => return *target = without_directives(patch),
        Some("delete") => return target.value = Value::Map(Rc::default()),
        Some(_) => return faults.push(bad_directive(directive)),
        None => {}
    }
    let Value::Map(entries) = &mut target.value else { return };
    let entries = Rc::make_mut(entries);
    let retained = patch.get("$retainKeys");
    if retained.is_list() {
        entries.retain(|entry| retained.items().iter().any(|name| name.is(&entry.name)));
    }
    let find = |entries: &[Entry], name: &str| entries.iter().rposition(|entry| &*entry.name == name);
    for change in patch.surviving().filter(|change| !is_directive(&change.name)) {
        let new = &change.node;
        match (find(entries, &change.name), merge_key(&change.name)) {
            (Some(at), _) if new.is_map() && entries[at].node.is_map() => {
                merge_map(&mut entries[at].node, new, faults);
            }
            (Some(at), Some(key)) if new.is_list() && entries[at].node.is_list() => {
                merge_list(&mut entries[at].node, new, key, faults);
            }
            _ => {
                entries.retain(|entry| entry.name != change.name);
                if !new.is_null() && new.get(DIRECTIVE).is_null() {
                    entries.push(Entry { node: without_directives(new), ..change.clone() });
                }
            }
        }
    }
    for change in patch.surviving() {
        let Some((directive, name)) = change.name.split_once('/') else { continue };
        let Some(list) = find(entries, name).map(|at| &mut entries[at].node).filter(|node| node.is_list())
        else {
            continue;
        };
        let (old, given) = (list.items(), change.node.items());
        let items = match (directive, merge_key(name)) {
            ("$deleteFromPrimitiveList", _) => old
                .iter()
                .filter(|item| !given.iter().any(|one| one.text() == item.text()))
                .cloned()
                .collect(),
            ("$setElementOrder", Some(key)) => in_order(old.to_vec(), given, old, key),
            _ => continue,
        };
        list.value = Value::List(Rc::new(items));
    }
}

fn merge_list(target: &mut Node, patch: &Node, key: &str, faults: &mut Vec<Fault>) {
    let (mut items, mut changes, mut replaces) = (target.items().to_vec(), Vec::new(), false);
    for change in patch.items().iter().filter(|change| !change.is_unknown()) {
        let directive = change.get(DIRECTIVE);
        match directive.known_text() {
            Some("replace") => replaces = true,
            Some("delete") | None if !change.get(key).is_written() => faults.push(Fault {
                place: change.key,
                reason: format!("an item of this list needs `{key}`, to say which one it changes"),
            }),
            Some("delete") => items.retain(|item| item.get(key).text() != change.get(key).text()),
            Some(_) => faults.push(bad_directive(directive)),
            None => changes.push(change.clone()),
        }
    }
    if replaces {
        return target.value = Value::List(Rc::new(changes.iter().map(without_directives).collect()));
    }
    for change in &changes {
        match position(&items, change, key) {
            Some(at) => merge_map(&mut items[at], change, faults),
            None => items.push(without_directives(change)),
        }
    }
    target.value = Value::List(Rc::new(in_order(items, &changes, target.items(), key)));
}

/// The items that the patch names come in its order. Another item comes before one of them only if it did so in
/// the original, so a new item that the patch names first goes to the front.
fn in_order(items: Vec<Node>, order: &[Node], original: &[Node], key: &str) -> Vec<Node> {
    let (mut named, mut others) = (Vec::new(), Vec::new());
    for item in items {
        match position(order, &item, key) {
            Some(rank) => named.push((rank, item)),
            None => others.push(item),
        }
    }
    named.order_by_key(|(rank, _)| *rank);
    let (mut others, mut merged) = (others.into_iter().peekable(), Vec::new());
    for (_, item) in named {
        if let Some(place) = position(original, &item, key) {
            let was_before = |other: &Node| position(original, other, key).is_some_and(|own| own < place);
            merged.extend(std::iter::from_fn(|| others.next_if(was_before)));
        }
        merged.push(item);
    }
    merged.extend(others);
    merged
}

fn position(items: &[Node], item: &Node, key: &str) -> Option<usize> {
    let wanted = item.get(key).text();
    items.iter().position(|other| other.get(key).text() == wanted)
}

fn is_directive(name: &str) -> bool {
    matches!(
        name.split('/').next(),
        Some(DIRECTIVE | "$retainKeys" | "$setElementOrder" | "$deleteFromPrimitiveList")
    )
}

/// A value that has nothing to merge with loses its directives, and each item that has one.
pub fn without_directives(node: &Node) -> Node {
    let value = match &node.value {
        Value::Map(entries) => {
            let kept = entries.iter().filter(|entry| !is_directive(&entry.name));
            let cleaned = kept.map(|entry| Entry { node: without_directives(&entry.node), ..entry.clone() });
            Value::Map(Rc::new(cleaned.collect()))
        }
        Value::List(items) => {
            let kept = items.iter().filter(|item| item.get(DIRECTIVE).is_null());
            Value::List(Rc::new(kept.map(without_directives).collect()))
        }
        other => other.clone(),
    };
    Node { value, ..*node }
}

fn bad_directive(directive: &Node) -> Fault {
    let reason = format!("`$patch` must be `replace` or `delete`, not {}", quote(directive.text_or("")));
    Fault { place: directive.key, reason }
}
