//! Reads and changes a tree by JSON pointers, without their first slash.

use std::rc::Rc;

use crate::syntax::edit::spell::{list, map};
use crate::syntax::{Entry, Node, Value};

/// The only list indexes that a ClusterClass's patch may have.
pub fn is_index(step: &str) -> bool {
    matches!(step, "-" | "0")
}

fn steps(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|step| !step.is_empty())
}

pub fn escape(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

pub fn unescape(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

pub fn join(parent: &str, rest: &str) -> String {
    steps(parent).chain(steps(rest)).collect::<Vec<_>>().join("/")
}

/// The parent's path, and the last step.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// What is left of a path after an ancestor. It is empty if the two are the same.
pub fn below<'a>(path: &'a str, ancestor: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(ancestor)?;
    if rest.is_empty() || ancestor.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn at<'a>(root: &'a Node, path: &str) -> &'a Node {
    steps(path).fold(root, |node, step| match node.items().first() {
        Some(item) if is_index(step) => item,
        _ => node.get(&unescape(step)),
    })
}

pub fn at_mut<'a>(root: &'a mut Node, path: &str) -> Option<&'a mut Node> {
    steps(path).try_fold(root, |node, step| {
        entries_mut(node)?.iter_mut().rfind(|entry| &*entry.name == step).map(|entry| &mut entry.node)
    })
}

pub fn entries_mut(node: &mut Node) -> Option<&mut Vec<Entry>> {
    match &mut node.value {
        Value::Map(entries) => Some(Rc::make_mut(entries)),
        _ => None,
    }
}

pub fn items_mut(node: &mut Node) -> Option<&mut Vec<Node>> {
    match &mut node.value {
        Value::List(items) => Some(Rc::make_mut(items)),
        _ => None,
    }
}

/// Visits what is at a path, in which `*` is each item of a list.
pub fn each(root: &mut Node, path: &str, visit: &mut dyn FnMut(&mut Node)) {
    let Some((list, rest)) = path.split_once('*') else {
        return at_mut(root, path).into_iter().for_each(visit);
    };
    for item in at_mut(root, list).and_then(items_mut).into_iter().flatten() {
        each(item, rest, visit);
    }
}

/// A tree that has nothing but this value.
pub fn nest(path: &str, value: Node) -> Node {
    steps(path).rev().fold(value, |inner, step| {
        if is_index(step) { list([inner]) } else { map([(&*unescape(step), inner)]) }
    })
}

/// Sets a value, and makes its parents. `None` if the place is taken.
pub fn put(root: &mut Node, path: &str, value: Node) -> Option<()> {
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    let entries = entries_mut(root)?;
    match entries.iter_mut().rfind(|entry| &*entry.name == name) {
        None => entries.push(Entry::new(name, nest(rest, value))),
        Some(entry) if entry.node.is_null() => entry.node.value = nest(rest, value).value,
        Some(_) if rest.is_empty() => return None,
        Some(entry) => put(&mut entry.node, rest, value)?,
    }
    Some(())
}

pub fn remove(root: &mut Node, path: &str) {
    let (parent, name) = split(path);
    if let Some(entries) = at_mut(root, parent).and_then(entries_mut) {
        entries.retain(|entry| &*entry.name != name);
    }
}

/// Removes a field that was just put elsewhere. If it was only renamed, it keeps its place among its siblings.
pub fn vacate(root: &mut Node, from: &str, to: &str) {
    let ((parent, name), (new_parent, new_name)) = (split(from), split(to));
    if let Some(entries) = at_mut(root, parent).and_then(entries_mut).filter(|_| parent == new_parent)
        && let [Some(old), Some(new)] =
            [name, new_name].map(|name| entries.iter().rposition(|entry| &*entry.name == name))
    {
        entries.swap(old, new);
    }
    remove(root, from);
}

pub fn is_empty(node: &Node) -> bool {
    node.set_text().is_none() && node.children().next().is_none()
}

pub fn is_same(one: &Node, other: &Node) -> bool {
    match (&one.value, &other.value) {
        (Value::Null, Value::Null) => true,
        (Value::Scalar(one, style), Value::Scalar(other, other_style)) => {
            one == other && style == other_style
        }
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(|(one, other)| is_same(one, other))
        }
        (Value::Map(one), Value::Map(other)) => {
            one.len() == other.len()
                && one
                    .iter()
                    .zip(other.iter())
                    .all(|(one, other)| one.name == other.name && is_same(&one.node, &other.node))
        }
        _ => false,
    }
}
