//! Reads a document as Talos's YAML library does, and checks it against the schema.

use std::rc::Rc;

use super::contents::is_credential;
use super::kinds::{MAIN, SCHEMA, type_of, type_within};
use super::release::Release;
use crate::base::{Sources, Span, Version};
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Remedy};
use crate::model::Context;
use crate::schema::{Checker, Consumer, Scalars, Shape, Type};
use crate::syntax::scalar::{self, Scalar};
use crate::syntax::{Entry, EntryForm, Node, Style, Value, sops};

/// Applies the library's own typing of scalars, so that the rest can read the tree as Kubernetes would.
pub fn decode(node: &Node, of: &'static Type) -> Node {
    let value = match (&of.shape, &node.value) {
        (_, Value::Scalar(text, _)) if sops::is_ciphertext(text) => {
            Value::Scalar("<encrypted>".into(), Style::Quoted)
        }
        // `yes` is a boolean only where one is expected, and there it is one even in quotes.
        (shape, Value::Scalar(text, _)) if is_boolean_word(text) => Value::Scalar(
            text.clone(),
            if matches!(shape, Shape::Bool) { Style::Plain } else { Style::Quoted },
        ),
        (_, Value::Scalar(text, _)) if text.is_empty() && !of.choices().is_empty() => Value::Null,
        _ => {
            return map_children(node, &mut |name, child| {
                let is_skipped = name == "sops"
                    || name.is_empty() && child.is_null() && matches!(of.shape, Shape::List(_));
                (!is_skipped).then(|| decode(child, type_within(of, name)))
            });
        }
    };
    Node { value, ..*node }
}

fn is_boolean_word(text: &str) -> bool {
    matches!(scalar::resolve(text), Scalar::Bool(_)) && text.to_lowercase().parse::<bool>().is_err()
}

/// Replaces or drops each child. An item's name is empty.
pub fn map_children(node: &Node, change: &mut dyn FnMut(&str, &Node) -> Option<Node>) -> Node {
    let value = match &node.value {
        Value::List(items) => {
            Value::List(Rc::new(items.iter().filter_map(|item| change("", item)).collect()))
        }
        Value::Map(entries) => {
            let entry =
                |entry: &Entry| Some(Entry { node: change(&entry.name, &entry.node)?, ..entry.clone() });
            Value::Map(Rc::new(entries.iter().filter_map(entry).collect()))
        }
        other => other.clone(),
    };
    Node { value, ..*node }
}

/// Templating tools turn `$$patch` into `$patch`.
pub fn is_deletion(node: &Node) -> bool {
    node.get("$patch").is("delete") || node.get("$$patch").is("delete")
}

pub fn has_deletion(node: &Node) -> bool {
    is_deletion(node) || node.children().any(has_deletion)
}

pub fn only_deletes(node: &Node) -> bool {
    is_deletion(node) || node.children().next().is_some() && node.children().all(only_deletes)
}

/// Whether a word stands where a secret was, as in `redacted`, `[redacted]` or `{redacted}`.
fn is_stripped(node: &Node, of: &Type) -> bool {
    let is_in_braces = node.is_map() && node.children().all(Node::is_null);
    match of.shape {
        Shape::String => is_in_braces || node.is_list(),
        Shape::List(_) if !node.is_list() => false,
        Shape::Object(_) | Shape::List(_) => {
            is_in_braces || !node.is_map() && node.items().iter().all(|item| item.text().is_some())
        }
        _ => false,
    }
}

/// Checks decoded trees.
pub struct Check<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub release: Release,
    pub consumer: Consumer,
}

impl Check<'_, '_> {
    pub fn document(&mut self, kind: &str, root: &Node) {
        let first = self.context.problems.all.len();
        let root = self.prepare(kind, root, type_of(kind), false);
        self.against(kind, &root, type_of(kind));
        let (minor, reason) =
            (self.context.target(Node::MISSING).minor(), self.release.reason(&self.context.sources));
        for problem in self.context.problems.all.iter_mut().skip(first) {
            match &mut problem.remedy {
                Some(Remedy::SwapArgs(_)) => _ = problem.help("write one `name: value` line for each flag"),
                Some(Remedy::Flatten { minor: own, .. }) => {
                    *own = minor;
                    if !self.release.takes_lists() {
                        problem.help("a list of values needs Talos 1.13 or later").note(&reason);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn against(&mut self, name: &str, node: &Node, of: &'static Type) {
        // The schema's releases are those of Talos.
        let target =
            Target { version: Version::newest_of(self.release.minor), ..self.context.target(Node::MISSING) };
        let (consumer, problems) = (self.consumer, &mut self.context.problems);
        Checker {
            schema: &SCHEMA,
            consumer,
            args_at: MAIN.args_at,
            target,
            partial: false,
            problems,
            path: Vec::new(),
        }
        .check(name, node, of);
    }

    /// Reports what the schema's checker knows nothing of, and takes it out of the tree.
    fn prepare(&mut self, name: &str, node: &Node, of: &'static Type, is_in_list: bool) -> Node {
        let is_patch_value = self.consumer.scalars == Scalars::ThroughJson;
        match of.shape {
            Shape::Embedded => self.against(name, node, Type::ANY),
            Shape::Integer(..) => self.check_octal(name, node),
            Shape::Map(_) | Shape::Object(_) if !is_patch_value => self.check_merge_key(node, of),
            _ => {}
        }
        map_children(node, &mut |key, child| {
            let own = type_within(of, key);
            let is_stripped = is_credential(key) && is_stripped(child, own);
            let is_deleted = is_deletion(child) && !is_patch_value;
            if is_deleted {
                self.check_deletion(child, node.is_list(), is_in_list);
            }
            let mut kept = if is_stripped || is_deleted { Node::MISSING } else { child };
            if name == "extraArgs" && node.is_map() && child.is_list() && self.release.takes_lists() {
                let (texts, others): (Vec<&Node>, Vec<&Node>) =
                    child.items().iter().partition(|item| item.text().is_some());
                texts.iter().for_each(|item| self.against(key, item, Type::TEXT));
                kept = others.iter().copied().find(|item| !item.is_null()).unwrap_or(Node::MISSING);
            }
            Some(Node { key: child.key, ..self.prepare(key, kept, own, is_in_list || node.is_list()) })
        })
    }

    fn check_octal(&mut self, name: &str, node: &Node) {
        if let Some(value) = node.integer()
            && node.text_or("").parse::<i128>().is_ok_and(|decimal| decimal != value)
            && name != "permissions"
        {
            let message =
                format!("{} becomes {value}, because a leading zero means octal in YAML", quote(name));
            self.context.problems.at(Code::ValueCoerced, node, message).help("remove the leading zero");
        }
    }

    /// Talos's search for unknown keys takes `<<` for a key. A map may have any key, and an alias is not searched.
    fn check_merge_key(&mut self, map: &Node, of: &Type) {
        for entry in map.entries() {
            if let EntryForm::Merged(at) = entry.form {
                let rest = self.context.sources.text(Span::new(at, map.span.end.max(at)));
                let is_alias =
                    rest.split_once(':').is_some_and(|(_, value)| value.trim_start().starts_with('*'));
                if is_alias && matches!(of.shape, Shape::Map(_)) {
                    return;
                }
                let message = format!("{}, because it does not support `<<` here", self.consumer.rejects);
                let problem = self.context.problems.add(Code::UnknownField, Span::new(at, at + 2), message);
                problem.help("write the keys out, or use the alias as the whole value");
                return;
            }
        }
    }

    fn check_deletion(&mut self, node: &Node, is_item: bool, is_in_list: bool) {
        let reason = if is_item && node.entries().len() == 1 {
            "`$patch: delete` in a list needs a field next to it that identifies the item"
        } else if !is_item && is_in_list {
            "`$patch: delete` can remove an item of a list, but not one of its fields"
        } else {
            return;
        };
        self.release.reject(&mut self.context.problems, node, reason);
    }
}

/// The checker takes an unquoted `no` in free-form YAML for a quoted one, because `decode` made it text.
pub fn explain_boolean_words(problems: &mut [Problem], sources: &Sources) {
    for problem in problems {
        let Some(Remedy::Unquote(span)) = problem.remedy else { continue };
        let written = sources.text(span);
        let word = written.trim_matches(['"', '\'']);
        if let Scalar::Bool(meant) = scalar::resolve(word)
            && is_boolean_word(word)
        {
            problem.help(format!("Talos reads {} as text here; write `{meant}`", quote(word)));
            problem.remedy(Remedy::replace(span, written, &meant.to_string()));
        }
    }
}
