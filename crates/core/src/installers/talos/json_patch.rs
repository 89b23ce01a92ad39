//! JSON patches. Each operation is checked as the part of the main document that it writes.

use std::collections::HashSet;

use super::decode::{Check, decode, map_children};
use super::kinds::{JSON_PATCH, MAIN, default_subnet, type_of, type_within};
use super::layer::Layer;
use super::merge::{Merge, settled};
use crate::base::{Span, limits};
use crate::diagnostic::{Code, Remedy};
use crate::model::Context;
use crate::schema::{Consumer, Scalars, Shape, Type};
use crate::syntax::patch::json::{self, PatchError};
use crate::syntax::{Node, Style, Value};

pub struct Operation<'a> {
    pub item: &'a Node,
    /// As Talos prints it again.
    value: Node,
    /// That value inside its parents. These have no span, because the patch shows only a part of them.
    pub tree: Node,
}

impl<'a> Operation<'a> {
    /// `None` if it has no usable path.
    pub fn of(item: &'a Node) -> Option<Self> {
        let (tree, value) = nested(item.get("path"), written_value(item))?;
        Some(Self { item, value: settled(&printed(&value)), tree: printed(&tree) })
    }

    /// If `is_whole` is false, what the operation needs may be in the config that the input lacks.
    pub fn apply(&self, root: &mut Node, is_whole: bool) -> Result<(), PatchError> {
        let (op, path) = (self.item.get("op").text_or(""), self.item.get("path").text_or(""));
        if !is_whole {
            add_default_subnet(root, self.item.get("path"));
        }
        let result = json::perform(root, self.item, self.value.clone());
        match (op, result) {
            (_, Ok(()) | Err(PatchError::UnknownOperation(_))) => Ok(()),
            // Talos's library also creates a key that it is told to replace.
            ("replace", _)
                if !is_position(path)
                    && json::apply(root, path, json::Operation::Add(self.value.clone())).is_ok() =>
            {
                Ok(())
            }
            (_, error) if is_whole => error,
            ("add" | "replace", _) => {
                Merge::default().apply(root, "", &self.tree, type_of(MAIN.name));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Whether it puts a new value in the place of this dotted path, or of one of its parents.
    pub fn replaces(&self, field: &str) -> bool {
        let own = self.item.get("path").text_or("").replace('/', ".");
        written_value(self.item).is_written() && format!(".{field}.").starts_with(&format!("{own}."))
    }
}

/// A path into a list of subnets finds the generated item there.
fn add_default_subnet(root: &mut Node, path: &Node) {
    for of in ["pod", "service"] {
        let list = format!("/cluster/network/{of}Subnets");
        let default = Node::list(Span::NONE, vec![Node::string(Span::NONE, default_subnet(of))]);
        if path.text_or("").starts_with(&format!("{list}/"))
            && json::get(root, &list).is_none()
            && let Some((tree, _)) = nested(&Node::string(path.span, &list), &default)
        {
            Merge::default().apply(root, "", &tree, type_of(MAIN.name));
        }
    }
}

fn written_value(item: &Node) -> &Node {
    if item.get("op").is("add") || item.get("op").is("replace") { item.get("value") } else { Node::MISSING }
}

/// Whether a path, or a step of one, ends at a position in a list.
fn is_position(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|step| step == "-" || step.parse::<isize>().is_ok())
}

/// The decoded value inside the parents that the path names, and on its own.
fn nested(path: &Node, value: &Node) -> Option<(Node, Node)> {
    let (mut steps, mut of) = (Vec::new(), type_of(MAIN.name));
    for step in path.known_text()?.strip_prefix('/')?.split('/').take(limits::NESTING) {
        let is_item = is_position(step) && matches!(of.shape, Shape::List(_) | Shape::Any);
        of = type_within(of, step);
        steps.push((step.replace("~1", "/").replace("~0", "~"), is_item));
    }
    let is_item = steps.last()?.1 && value.is_written();
    let value = Node { key: if is_item { value.key } else { path.span }, ..decode(value, of) };
    let tree = steps.iter().rev().fold(value.clone(), |inner, (name, is_item)| {
        let parent = if *is_item {
            Node::list(Span::NONE, vec![inner])
        } else {
            Node::map(Span::NONE, [(&**name, inner)])
        };
        Node { key: path.span, ..parent }
    });
    Some((tree, value))
}

/// A number is read and printed again, so `030` becomes `24`.
fn printed(node: &Node) -> Node {
    match &node.value {
        Value::Scalar(_, Style::Plain)
            if node.boolean().is_none() || node.text_or("").len() > "yes".len() =>
        {
            let text = Scalars::ThroughJson.text(node).unwrap_or_default();
            Node { value: Value::Scalar(text.into(), Style::Plain), ..*node }
        }
        _ => map_children(node, &mut |_, child| Some(printed(child))),
    }
}

/// For each operation, whether a later one replaces or removes what it writes. Talos decodes only the result.
fn undone_operations(items: &[Node]) -> Vec<bool> {
    let (mut later, mut undone) = (HashSet::new(), vec![false; items.len()]);
    for (index, item) in items.iter().enumerate().rev() {
        let (op, path) = (item.get("op").text_or(""), item.get("path").text_or(""));
        let parents = path.match_indices('/').take(limits::NESTING).map(|(at, _)| &path[..at]);
        undone[index] =
            written_value(item).is_written() && parents.chain([path]).any(|path| later.contains(path));
        match op {
            "copy" | "move" => later.clear(),
            // Positions shift as a list changes.
            "add" | "remove" | "replace" if path.starts_with('/') && !path.split('/').any(is_position) => {
                _ = later.insert(path)
            }
            _ => {}
        }
    }
    undone
}

pub fn check(layer: &Layer, context: &mut Context) {
    let (document, release) = (layer.sources[0], layer.release);
    let text = context.sources.text(document.root.span);
    let is_json = serde_json::from_str::<serde_json::Value>(text).is_ok();
    let consumer = Consumer {
        on_duplicate: is_json.then_some("in JSON, Talos silently keeps the last"),
        scalars: Scalars::ThroughJson,
        ..release.consumer()
    };
    if document
        .stream
        .as_ref()
        .is_some_and(|(roots, _)| roots.iter().filter(|root| !root.is_null()).count() > 1)
    {
        let message =
            "this JSON patch needs a file of its own, because Talos reads nothing else from such a file";
        context.problems.add(Code::InvalidValue, document.place(), message);
    }
    let undone = undone_operations(document.root.items());
    for (item, is_undone) in document.root.items().iter().zip(undone) {
        // The value is checked below, as what its path makes it.
        let fields = map_children(item, &mut |key, node| {
            Some(if key == "value" { Node { value: Value::Null, ..*node } } else { node.clone() })
        });
        let lenient = Consumer { on_unknown: Some("Talos silently ignores it"), ..consumer };
        let of: &Type = type_within(type_of(JSON_PATCH.name), "");
        Check { context, release, consumer: lenient }.against("", &fields, of);
        let op = item.get("op").text_or("");
        let has_source = matches!(op, "copy" | "move");
        let from = if has_source { item.get("from") } else { Node::MISSING };
        if has_source && from.is_null() {
            release.reject(&mut context.problems, item, "this operation has no `from`");
        }
        for (path, value) in [(item.get("path"), written_value(item)), (from, Node::MISSING)] {
            match (nested(path, value), path.known_text()) {
                (Some(_), Some(text)) if text.ends_with("/-") && matches!(op, "remove" | "replace") => {
                    release.reject(
                        &mut context.problems,
                        path,
                        "`-` is the end of a list, where one can only add",
                    );
                }
                (Some(_), _) if is_undone => {}
                (Some((tree, _)), _) => Check { context, release, consumer }.document(MAIN.name, &tree),
                (None, Some(text)) => {
                    let problem =
                        release.reject(&mut context.problems, path, "this path does not start with `/`");
                    problem.remedy(Remedy::replace(path.span, text, &format!("/{text}")));
                }
                (None, None) => {}
            }
        }
    }
}
