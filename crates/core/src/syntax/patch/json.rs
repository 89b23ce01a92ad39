//! JSON Patch, with the behaviour of the Go library that the installers use.

use std::fmt;
use std::rc::Rc;

use crate::base::limits;
use crate::diagnostic::wording::quote;
use crate::syntax::{Entry, Node, Value};

pub enum Operation {
    Add(Node),
    Replace(Node),
    Remove,
}

pub enum PatchError {
    NotAbsolute,
    TooDeep,
    /// The first part of the path that does not exist.
    Missing(String),
    TestFailed,
    UnknownOperation(String),
}

impl fmt::Display for PatchError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAbsolute => out.write_str("its path does not start with `/`"),
            Self::TooDeep => out.write_str("its path is too long"),
            Self::Missing(path) => write!(out, "{} does not exist", quote(path)),
            Self::TestFailed => out.write_str("its `test` fails"),
            Self::UnknownOperation(name) if name.is_empty() => out.write_str("it has no `op`"),
            Self::UnknownOperation(name) => write!(out, "{} is not a JSON patch operation", quote(name)),
        }
    }
}

/// Applies one operation of a patch. `value` replaces the operation's own, so that the caller can set its key span.
pub fn perform(root: &mut Node, item: &Node, value: Node) -> Result<(), PatchError> {
    let (path, from) = (item.get("path").text_or(""), item.get("from").text_or(""));
    let find = |root: &Node, path: &str| {
        get(root, path).cloned().ok_or_else(|| PatchError::Missing(path.to_owned()))
    };
    match item.get("op").text_or("") {
        "add" => apply(root, path, Operation::Add(value)),
        "replace" => apply(root, path, Operation::Replace(value)),
        "remove" => apply(root, path, Operation::Remove),
        "copy" => {
            let copy = find(root, from)?;
            apply(root, path, Operation::Add(copy))
        }
        "move" => {
            let moved = find(root, from)?;
            apply(root, from, Operation::Remove)?;
            apply(root, path, Operation::Add(moved))
        }
        "test" => {
            let found = get(root, path).unwrap_or(Node::MISSING);
            let [actual, wanted] = [found, &value].map(|node| node.to_json(&|text| text.into()));
            if actual == wanted || found.contains_unknown() || value.contains_unknown() {
                Ok(())
            } else {
                Err(PatchError::TestFailed)
            }
        }
        other => Err(PatchError::UnknownOperation(other.to_owned())),
    }
}

pub fn apply(root: &mut Node, pointer: &str, operation: Operation) -> Result<(), PatchError> {
    let path = segments(pointer)?;
    let Some((last, parents)) = path.split_last() else { return Err(PatchError::NotAbsolute) };
    let missing = |depth: usize| PatchError::Missing(format!("/{}", path[..=depth].join("/")));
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

fn segments(pointer: &str) -> Result<Vec<String>, PatchError> {
    let rest = pointer.strip_prefix('/').ok_or(PatchError::NotAbsolute)?;
    let unescaped = |segment: &str| match segment.contains('~') {
        true => segment.replace("~1", "/").replace("~0", "~"),
        false => segment.to_owned(),
    };
    let path: Vec<String> = rest.split('/').map(unescaped).collect();
    if path.len() > limits::NESTING { Err(PatchError::TooDeep) } else { Ok(path) }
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

fn change_map(entries: &mut Vec<Entry>, name: &str, operation: Operation) -> Option<()> {
    let existed = entries.extract_if(.., |entry| &*entry.name == name).count() > 0;
    match operation {
        Operation::Replace(_) | Operation::Remove if !existed => return None,
        Operation::Add(value) | Operation::Replace(value) => entries.push(Entry::new(name, value)),
        Operation::Remove => {}
    }
    Some(())
}

fn change_list(items: &mut Vec<Node>, segment: &str, operation: Operation) -> Option<()> {
    let length = items.len();
    match operation {
        Operation::Add(value) if segment == "-" => items.push(value),
        Operation::Add(value) => items.insert(index(segment, length + 1)?, value),
        Operation::Replace(value) => items[index(segment, length)?] = value,
        Operation::Remove => _ = items.remove(index(segment, length)?),
    }
    Some(())
}

/// A negative index counts from the end.
fn index(segment: &str, length: usize) -> Option<usize> {
    let index: isize = segment.parse().ok()?;
    usize::try_from(index).ok().or_else(|| length.checked_add_signed(index)).filter(|&index| index < length)
}
