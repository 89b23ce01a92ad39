//! Applies a class's inline patches to one template.

use std::rc::Rc;

use super::webhook::Refused;
use super::{
    LIST_HELP, PARENT_HELP, calls_extension, is_flag_entry, lost_items, operations_for, parent_of,
    preserved_field,
};
use crate::base::{Cost, Span, limits};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Problems, UncheckedKind};
use crate::installers::cluster_api::class::variables::Scope;
use crate::installers::cluster_api::template::{self, Budget, Data, Failure};
use crate::model::{Document, header};
use crate::syntax::patch::json::{self, Operation};
use crate::syntax::{Entry, Excerpt, Node, Value, yaml};

struct Patching<'a> {
    data: &'a Data,
    budget: &'a Budget,
    problems: &'a mut Problems,
    root: Node,
    /// A patch could not be evaluated, so a later patch may rely on a field that is missing here.
    is_uncertain: bool,
}

pub fn all(
    scope: &Scope,
    data: &Data,
    refused: &Refused,
    budget: &Budget,
    problems: &mut Problems,
) -> Document {
    let Scope { class, group, template, .. } = *scope;
    let mut patching =
        Patching { data, budget, problems, root: super::stored::root(template), is_uncertain: false };
    let reference = group.reference();
    for patch in class.root.at("spec.patches").items() {
        let (operations, generates) = (operations_for(patch, group), calls_extension(patch));
        if operations.is_empty() && !generates {
            continue;
        }
        let is_enabled = patching.is_enabled(patch);
        if is_enabled == Some(false) && scope.cluster.is_none() {
            let what = format!(
                "the result of the patch {}, which is off by default",
                quote(patch.get("name").text_or(""))
            );
            patching.problems.not_checked(UncheckedKind::Patch, patch.get("enabledIf").key, what);
        }
        if is_enabled != Some(true) {
            continue;
        }
        if generates {
            patching.undecided(patch, patch.get("name"), "it calls a runtime extension");
        } else if header(&template.root, "apiVersion")
            .text()
            .is_some_and(|own| !reference.get("apiVersion").is(own))
        {
            patching.undecided(
                patch,
                patch.get("name"),
                "the ClusterClass refers to the template with a different API version",
            );
        } else {
            for operation in operations {
                if refused.contains(&operation.span) {
                    patching.is_uncertain = true;
                } else {
                    patching.operate(patch, operation);
                }
            }
        }
    }
    Document { root: patching.root, partial: template.partial || patching.is_uncertain, ..template.clone() }
}

impl Patching<'_> {
    /// `None` if that can't be told.
    fn is_enabled(&mut self, patch: &Node) -> Option<bool> {
        let condition = patch.get("enabledIf");
        if condition.is_null() {
            return Some(true);
        }
        let answer = self.rendered(patch, condition)?;
        if answer.is_unknown() {
            self.undecided(patch, condition, "its condition depends on a value that is not known");
            return None;
        }
        Some(answer.boolean() == Some(true))
    }

    fn operate(&mut self, patch: &Node, operation: &Node) {
        if self.problems.budget.left(Cost::Rendering) == 0 {
            return;
        }
        let (field, source) = (operation.get("path"), operation.get("valueFrom"));
        let path = field.text_or("");
        if preserved_field(path).is_some() {
            return;
        }
        let value = match (source.get("template"), source.get("variable")) {
            (template, _) if !template.is_null() => self.rendered(patch, template),
            (_, variable) if !variable.is_null() => self.variable(patch, variable),
            _ => Some(operation.get("value").clone()),
        };
        if value.as_ref().is_some_and(Node::is_unknown) && !path.ends_with("/value") && !is_flag_entry(path) {
            // An unknown list or item could contain any flag.
            self.is_uncertain |=
                path.contains("xtraArgs") || path.contains("extraVolumes") || path.ends_with("Configuration");
        }
        if let Some(value) = value.as_ref().filter(|_| !operation.get("op").is("remove")) {
            lost_items::check(&self.root, operation, value, self.problems);
        }
        let is_added_key = !path.ends_with("/-") && !path.ends_with("/0");
        let value = value.map(|value| {
            if is_added_key { Node { key: field.span, ..value } } else { Node { key: value.span, ..value } }
        });
        let change = match (operation.get("op").text_or(""), value) {
            ("remove", _) => Operation::Remove,
            (_, None) => return,
            ("add", Some(value)) => Operation::Add(value),
            (_, Some(value)) => Operation::Replace(value),
        };
        let weight = match &change {
            Operation::Add(value) | Operation::Replace(value) => {
                value.weight(limits::NESTING.saturating_sub(path.matches('/').count()))
            }
            Operation::Remove => Some(1),
        };
        // Adding a key scans its siblings, and a variable can be large.
        let siblings = json::get(&self.root, parent_of(path)).map_or(0, |parent| parent.entries().len());
        if !self.problems.try_spend(Cost::Rendering, siblings / 64 + weight.unwrap_or(0), field.key) {
            self.is_uncertain = true;
        } else if weight.is_none() {
            self.problems.at(
                Code::LimitExceeded,
                field,
                "this patch nests the template too deeply, so it was not applied",
            );
        } else if let Err(reason) = json::apply(&mut self.root, path, change) {
            if self.is_uncertain
                || field.is_unknown()
                || template::look_up(&self.root, &path.replace('/', ".")).is_unknown()
            {
                return self.undecided(patch, field, "its path points into a value that is not known");
            }
            let help =
                if is_flag_entry(path) && json::get(&self.root, parent_of(path)).is_some_and(Node::is_list) {
                    LIST_HELP
                } else {
                    PARENT_HELP
                };
            self.fail(field, &reason.to_string()).help(help);
        }
    }

    fn variable(&mut self, patch: &Node, field: &Node) -> Option<Node> {
        if !self.problems.try_spend(Cost::Rendering, self.data.search_steps(field.text()?), field.key) {
            self.is_uncertain = true;
            return None;
        }
        let value = template::look_up(&self.data.node, field.text()?);
        if value.is_unknown() && value.span.is_none() {
            self.note(
                patch,
                field,
                "sets a value that can't be determined",
                &format!("{} is not known", quote(field.text()?)),
            );
        } else if !value.is_written() && value.is_null() {
            self.fail(field, &format!("the variable {} is not set", quote(field.text()?)))
                .help("give it a default, or guard the patch with `enabledIf`");
            self.is_uncertain = true;
            return None;
        }
        Some(moved(value, field.span))
    }

    /// Runs a template, and parses its output as YAML.
    fn rendered(&mut self, patch: &Node, field: &Node) -> Option<Node> {
        let outcome = template::render(field.text()?, self.data, self.budget);
        if matches!(outcome, Err(Failure::Unsupported(_))) {
            let what = "a template that calls a function that kubeargs can't run";
            self.problems.not_checked(UncheckedKind::Expression, field.key, what);
        }
        let mut problems = Problems::default();
        match outcome.map(|text| yaml::parse(&Excerpt::standing_for(text, field.key), &mut problems)) {
            Ok(parsed) if parsed.whole => {
                return Some(
                    parsed.documents.into_iter().next().unwrap_or(Node::new(field.key, Value::Null)),
                );
            }
            Ok(_) => _ = self.fail(field, "its template's output is not valid YAML"),
            Err(Failure::Broken(_)) if template::check(field.text()?).is_err() => {}
            Err(Failure::Broken(reason)) => _ = self.fail(field, &reason),
            Err(Failure::TooMuchWork) => {
                _ = self.problems.at(
                    Code::LimitExceeded,
                    field,
                    "this template is too expensive to evaluate, so it was not run",
                )
            }
            Err(Failure::Unknown(reason) | Failure::Unsupported(reason))
                if field.key == patch.get("enabledIf").key =>
            {
                self.undecided(patch, field, &reason)
            }
            Err(Failure::Unknown(reason) | Failure::Unsupported(reason)) => {
                self.note(patch, field, "sets a value that can't be determined", &reason);
                return Some(Node::string(field.key, "<not known>"));
            }
        }
        self.is_uncertain = true;
        None
    }

    fn fail(&mut self, field: &Node, reason: &str) -> &mut Problem {
        self.problems.at(
            Code::InvalidValue,
            field,
            format!("the cluster will not be created, because this patch fails: {reason}"),
        )
    }

    fn undecided(&mut self, patch: &Node, field: &Node, reason: &str) {
        self.is_uncertain = true;
        self.note(patch, field, "can't be evaluated, so it is skipped", reason);
    }

    fn note(&mut self, patch: &Node, field: &Node, outcome: &str, reason: &str) {
        let name = quote(patch.get("name").text_or(""));
        self.problems
            .at(Code::Unresolved, field, format!("the patch {name} {outcome}: {reason}"))
            .hides(UncheckedKind::Patch, format!("the result of the patch {name}"));
    }
}

/// Copies a value, and points its spans at the patch that added it.
fn moved(node: &Node, span: Span) -> Node {
    let entry = |entry: &Entry| Entry { node: moved(&entry.node, span), ..entry.clone() };
    let value = match &node.value {
        Value::Map(entries) => Value::Map(Rc::new(entries.iter().map(entry).collect())),
        Value::List(items) => Value::List(Rc::new(items.iter().map(|item| moved(item, span)).collect())),
        other => other.clone(),
    };
    Node::new(span, value)
}
