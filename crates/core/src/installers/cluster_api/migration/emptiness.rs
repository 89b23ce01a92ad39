//! Computed values that may come out empty. v1beta1 dropped them, but v1beta2 rejects an empty field, and passes an empty flag.

use super::conditions::{expression, variable};
use super::contents::{Contents, Source, is_args};
use super::prune;
use super::templated::{Masked, has_action, is_action};
use super::tree::{self, split};
use super::values::Values;
use crate::syntax::Node;

/// A variable that an operation sets nothing without, as an argument in a template. `None` unless it is empty by
/// default, and leaving the operation out is then the same as applying it.
pub fn needed_variable(operation: &Node, values: &Values, contents: &Contents) -> Option<String> {
    let old = operation.get("path").known_text()?.strip_prefix('/')?;
    let [path] = &values.paths(old).ok()?.0[..] else { return None };
    let is_flag = is_args(split(path).0);
    let is_new = operation.get("op").is("add")
        && !path.split('/').any(tree::is_index)
        && contents.cases(path).is_empty();
    let name = match operation.at("valueFrom.variable").text() {
        // An empty variable, unlike an empty template, gave an empty flag in v1beta1 too.
        Some(name) => (!is_flag).then(|| name.to_owned())?,
        None => only_variable(operation.at("valueFrom.template").text()?)?,
    };
    let matters = is_flag || prune::type_at(values.kind, path).has_minimum();
    (is_new && matters && has_empty_default(values, &name)).then(|| variable(&name))
}

/// Whether an `enabledIf` holds only if the variable is set, in one of the usual spellings.
pub fn requires(condition: &str, variable: &str) -> bool {
    expression(&vec![(condition.into(), true)]).is_some_and(|term| {
        term == variable
            || term == format!("(eq (toString {variable}) \"true\")")
            || term == format!("(ne {variable} \"\")")
            || term == format!("(eq (toString (ne {variable} \"\")) \"true\")")
            || term.starts_with("(and ") && term.ends_with(&format!(" {variable})"))
    })
}

/// An `enabledIf` that also requires the variable to be set. `None` if the patch's own is too intricate.
pub fn requiring(variable: &str, own: Option<&str>) -> Option<String> {
    let test = match own {
        Some(own) => format!("and {} {variable}", expression(&vec![(own.into(), true)])?),
        None => variable.to_owned(),
    };
    Some(format!("{{{{ if {test} }}}}true{{{{ end }}}}"))
}

/// Whether a value is nothing but a variable whose default is empty, or nothing but a template's actions.
pub fn may_be_empty(path: &str, source: &Source, values: &Values) -> bool {
    match source {
        Source::Value(_) => false,
        Source::Variable(name) => has_empty_default(values, name),
        Source::Template(text) => {
            Masked::new(text).is_some_and(|masked| masked.root.is_map() && is_computed(path, &masked.root))
        }
    }
}

/// Whether a flag's template may print nothing under its patch's `enabledIf`: it is a block without `else`, or a
/// variable that is empty by default.
pub fn is_optional(source: &Source, values: &Values, condition: Option<&str>) -> bool {
    let Source::Template(text) = source else { return false };
    let Some(inner) = text.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) else {
        return false;
    };
    let first = inner.split("}}").next().unwrap_or_default().trim_matches(['-', ' ']);
    let is_block = inner.trim_end_matches(['-', ' ']).ends_with("end") && !inner.contains("else");
    let needed = match first.split_once(' ') {
        Some(("if" | "with", test)) if is_block => Some(test.to_owned()),
        _ => only_variable(text).filter(|name| has_empty_default(values, name)).map(|name| variable(&name)),
    };
    needed.is_some_and(|needed| !condition.is_some_and(|own| requires(own, &needed)))
}

/// A flag that is named stays in its list, whatever its value.
fn is_computed(path: &str, node: &Node) -> bool {
    let is_entry_computed = |name: &str, node| match is_args(path) {
        true => has_action(name),
        false => is_computed(&tree::join(path, name), node),
    };
    node.text().is_some_and(is_action)
        || node.is_map() && node.entries().iter().all(|entry| is_entry_computed(&entry.name, &entry.node))
}

fn has_empty_default(values: &Values, name: &str) -> bool {
    let default = values.schema(name).get("default");
    !default.is_null() && tree::is_empty(default)
}

/// The variable of a template that has a single value, which is `{{ .variable }}`.
fn only_variable(template: &str) -> Option<String> {
    let masked = Masked::new(template)?;
    let mut value = &masked.root;
    while let [entry] = value.entries() {
        (!has_action(&entry.name)).then_some(())?;
        value = &entry.node;
    }
    let action = masked.source_of(value)?;
    let name = action.strip_prefix("{{")?.strip_suffix("}}")?.trim().strip_prefix('.')?;
    name.chars().all(|next| next.is_alphanumeric() || "._".contains(next)).then(|| name.to_owned())
}
