//! JSON Patch as version 4 of the Go library applies it. kubeadm uses that version, which is more lenient.

use super::json::{self, Operation, PatchError};
use crate::syntax::Node;
use crate::syntax::scalar::Scalar;

/// Applies one operation of a patch. `value` replaces the operation's own, so that the caller can set its key span.
pub fn perform(root: &mut Node, item: &Node, value: Node) -> Result<(), PatchError> {
    let (path, from) = (pointer(item.get("path")), pointer(item.get("from")));
    match item.get("op").text_or("") {
        "replace" if item.get("path").is("") && value.is_map() => *root = value,
        "replace" if !is_in_map(root, path) => json::apply(root, path, Operation::Replace(value))?,
        // `replace` sets a key whether it exists or not.
        "add" | "replace" => json::apply(root, path, Operation::Add(value))?,
        "remove" => json::apply(root, path, Operation::Remove)?,
        name @ ("copy" | "move") => {
            let source = find(root, from)?.clone();
            if name == "move" {
                json::apply(root, from, Operation::Remove)?;
            }
            json::apply(root, path, Operation::Add(source))?;
        }
        "test" if may_be_equal(find(root, path)?, &value) => {}
        "test" => return Err(PatchError::TestFailed),
        other => return Err(PatchError::UnknownOperation(other.to_owned())),
    }
    Ok(())
}

/// The library ignores whatever comes before the first slash.
pub fn pointer(field: &Node) -> &str {
    let text = field.text_or("");
    &text[text.find('/').unwrap_or(0)..]
}

fn is_in_map(root: &Node, pointer: &str) -> bool {
    match pointer.rsplit_once('/') {
        Some(("", _)) => root.is_map(),
        Some((parent, _)) => json::get(root, parent).is_some_and(Node::is_map),
        None => false,
    }
}

/// A key that is missing from an existing map reads as null.
fn find<'a>(root: &'a Node, pointer: &str) -> Result<&'a Node, PatchError> {
    match json::get(root, pointer) {
        Some(node) => Ok(node),
        None if is_in_map(root, pointer) => Ok(Node::MISSING),
        None if pointer.starts_with('/') => Err(PatchError::Missing(pointer.to_owned())),
        None => Err(PatchError::NotAbsolute),
    }
}

fn may_be_equal(one: &Node, other: &Node) -> bool {
    let typed = |text: &str| match crate::syntax::scalar::resolve(text) {
        Scalar::Bool(value) => value.into(),
        Scalar::Int(value) => (value as f64).into(),
        Scalar::Float(value) => value.into(),
        _ => text.into(),
    };
    one.contains_unknown() || other.contains_unknown() || one.to_json(&typed) == other.to_json(&typed)
}
