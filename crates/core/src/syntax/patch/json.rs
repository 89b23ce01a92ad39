//! JSON Patch, as the library that kubeadm and Cluster API use applies it.

use std::rc::Rc;

use crate::base::limits;
use crate::diagnostic::wording::quote;
use crate::syntax::{Entry, Node, Value};

pub enum Operation {
    Add(Node),
    Replace(Node),
    Remove,
}

/// Gives what stood at the path before, if it was taken away. The error completes "…, because".
pub fn apply(root: &mut Node, pointer: &str, operation: Operation) -> Result<Option<Node>, String> {
    let path = segments(pointer)?;
    let Some((last, parents)) = path.split_last() else { return Err("its path is empty".into()) };
    let missing =
        |depth: usize| format!("{} does not exist", quote(&format!("/{}", path[..=depth].join("/"))));
    let mut parent = root;
    for (depth, segment) in parents.iter().enumerate() {
        parent = child(parent, segment).filter(|child| !child.is_null()).ok_or_else(|| missing(depth))?;
    }
    match &mut parent.value {
        Value::Map(entries) => change_map(Rc::make_mut(entries), last, operation),
        Value::List(items) => change_list(Rc::make_mut(items), last, operation),
        _ => None,
    }
    .ok_or_else(|| missing(parents.len()))
}

pub fn get<'a>(root: &'a Node, pointer: &str) -> Option<&'a Node> {
    segments(pointer).ok()?.iter().try_fold(root, |node, segment| match &node.value {
        Value::List(items) => items.get(index(segment, items.len())?),
        _ => node.entries().iter().rfind(|entry| *entry.name == **segment).map(|entry| &entry.node),
    })
}

pub fn segments(pointer: &str) -> Result<Vec<String>, String> {
    let rest = pointer.strip_prefix('/').ok_or("its path does not start with `/`")?;
    let path: Vec<String> =
        rest.split('/').map(|segment| segment.replace("~1", "/").replace("~0", "~")).collect();
    if path.len() > limits::NESTING { Err("its path is too long".into()) } else { Ok(path) }
}

fn child<'a>(node: &'a mut Node, segment: &str) -> Option<&'a mut Node> {
    match &mut node.value {
        Value::Map(entries) => Rc::make_mut(entries)
            .iter_mut()
            .rfind(|entry| &*entry.name == segment)
            .map(|entry| &mut entry.node),
        Value::List(items) => {
            let at = index(segment, items.len())?;
            Rc::make_mut(items).get_mut(at)
        }
        _ => None,
    }
}

fn change_map(entries: &mut Vec<Entry>, name: &str, operation: Operation) -> Option<Option<Node>> {
    let old = entries.extract_if(.., |entry| &*entry.name == name).last().map(|entry| entry.node);
    match operation {
        Operation::Replace(_) | Operation::Remove if old.is_none() => return None,
        Operation::Add(value) | Operation::Replace(value) => entries.push(Entry::new(name, value)),
        Operation::Remove => {}
    }
    Some(old)
}

fn change_list(items: &mut Vec<Node>, segment: &str, operation: Operation) -> Option<Option<Node>> {
    let length = items.len();
    Some(match operation {
        Operation::Add(value) => {
            items.insert(if segment == "-" { length } else { index(segment, length + 1)? }, value);
            None
        }
        Operation::Replace(value) => Some(std::mem::replace(&mut items[index(segment, length)?], value)),
        Operation::Remove => Some(items.remove(index(segment, length)?)),
    })
}

/// A negative index counts from the end.
fn index(segment: &str, length: usize) -> Option<usize> {
    let index: isize = segment.parse().ok()?;
    usize::try_from(index).ok().or_else(|| length.checked_add_signed(index)).filter(|&index| index < length)
}
