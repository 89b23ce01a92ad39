//! Small checks that the validations of all these files share.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::REJECTS;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::syntax::scalar::Scalar;
use crate::syntax::{Node, placeholder};

/// A file's decoding errors are among the latest problems. Searching them all for each field would be quadratic.
const RECENT: usize = 64;

pub struct FileValidator<'a> {
    pub problems: &'a mut Problems,
    pub partial: bool,
    /// Decoding has already failed, so a missing field next to an unknown one is not reported again.
    pub hides_missing_fields: bool,
    /// A required field is misspelt, which stops even a server that drops unknown fields.
    pub has_fatal_typo: bool,
}

impl FileValidator<'_> {
    pub fn reject(&mut self, node: &Node, reason: &str) -> &mut Problem {
        self.problems.at(Code::InvalidValue, node, format!("{REJECTS}, because {reason}"))
    }

    /// Validates a string, if it is set and known. A wrong type is reported elsewhere.
    pub fn require(&mut self, node: &Node, is_valid: impl Fn(&str) -> bool, reason: &str) {
        if text_of(node).is_some_and(|text| !is_valid(text)) {
            self.reject(node, reason);
        }
    }

    pub fn one_of(&mut self, node: &Node, name: &str, allowed: &[&str]) {
        let Some(text) = text_of(node).filter(|text| !allowed.contains(text)) else { return };
        let problem = self.reject(node, &format!("`{name}` must be {}", one_of(allowed.iter().copied())));
        problem.remedy =
            nearest(text, allowed.iter().copied()).map(|near| Remedy::replace(node.span, text, near));
    }

    pub fn within(&mut self, node: &Node, name: &str, range: RangeInclusive<i128>) {
        if node.integer().is_some_and(|number| !range.contains(&number)) {
            self.reject(node, &format!("`{name}` must be between {} and {}", range.start(), range.end()));
        }
    }

    /// Returns a field, and reports it if it is missing, an empty string or an empty list.
    pub fn required<'n>(&mut self, parent: &'n Node, name: &str) -> &'n Node {
        let field = parent.get(name);
        if field.is("")
            || field.is_list() && field.items().is_empty()
            || field.is_null() && field.is_written() && !self.partial
        {
            if !self.has_unknown_field(parent) {
                self.reject(field, &format!("`{name}` must not be empty"));
            }
        } else if field.is_null() && self.should_report_missing(parent) {
            let is_meant = |key: &str| nearest(key, [name]).is_some();
            self.reject_lack(parent, &format!("`{name}` is missing here"), is_meant);
        }
        field
    }

    /// Reports that a map lacks a field. If an unknown key was meant as that field, its problem becomes this one.
    pub fn reject_lack(&mut self, parent: &Node, reason: &str, is_meant: impl Fn(&str) -> bool) {
        let entries = parent.entries().iter().take(RECENT);
        let typo = self.problems.all.iter_mut().rev().take(RECENT).find_map(|problem| {
            let is_unknown = matches!(problem.code, Code::UnknownField | Code::Unverified);
            let entry = entries.clone().find(|entry| is_unknown && entry.node.key == problem.span)?;
            is_meant(&entry.name).then_some((entry, problem))
        });
        let Some((entry, problem)) = typo else {
            self.reject(parent, reason);
            return;
        };
        (problem.code, problem.severity) = (Code::UnknownField, Code::UnknownField.severity());
        problem.message =
            format!("{REJECTS}, because {} is not a known field, and {reason}", quote(&entry.name));
        self.has_fatal_typo = true;
        self.problems.gaps.retain(|gap| gap.span != entry.node.key);
    }

    /// Like `required`, for a map. If it is null, its own fields are not reported as missing too.
    pub fn section<'n>(&mut self, parent: &'n Node, name: &str) -> &'n Node {
        self.required(parent, name).or(Node::MISSING)
    }

    /// Reports items that are null or empty strings. `what` names one of them, with its article.
    pub fn no_empty_items(&mut self, list: &Node, what: &str) {
        for item in list.items().iter().filter(|item| !is_set(item)) {
            self.reject(item, &format!("{what} must not be empty"));
        }
    }

    /// Whether a field that is missing from this map should be reported.
    pub fn should_report_missing(&self, parent: &Node) -> bool {
        let is_seen = parent.is_map() || parent.is_null() && parent.is_written();
        let has_hidden_key = parent.entries().iter().any(|entry| placeholder::is_in(&entry.name));
        is_seen && !has_hidden_key && !self.partial && !self.has_unknown_field(parent)
    }

    /// Whether decoding fails on a field of this map, which may be a misspelling of a missing one.
    pub fn has_unknown_field(&self, parent: &Node) -> bool {
        let is_own = |problem: &Problem| {
            parent.entries().iter().take(RECENT).any(|entry| entry.node.key == problem.span)
        };
        self.hides_missing_fields
            && self
                .problems
                .all
                .iter()
                .rev()
                .take(RECENT)
                .any(|problem| problem.code == Code::UnknownField && is_own(problem))
    }

    pub fn unique<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>, what: &str) {
        let mut seen = HashMap::new();
        for (node, text) in nodes.into_iter().filter_map(|node| Some((node, text_of(node)?))) {
            if let Some(earlier) = seen.insert(text, node.key) {
                self.reject(node, &format!("the {what} {} appears twice", quote(text)))
                    .related(earlier, "first here");
            }
        }
    }

    /// Checks that at most one of two fields is set, and exactly one if `is_required`.
    pub fn either(&mut self, parent: &Node, one: &str, other: &str, is_required: bool) {
        match [one, other].map(|name| is_set(parent.get(name))) {
            [true, true] => {
                _ = self.reject(parent.get(other), &format!("`{one}` and `{other}` are mutually exclusive"))
            }
            [false, false] if is_required && self.should_report_missing(parent) => {
                _ = self.reject(parent, &format!("this needs `{one}` or `{other}`"))
            }
            _ => {}
        }
    }
}

/// Whether a field has a value of any type. Go treats an empty string as unset.
pub fn is_set(node: &Node) -> bool {
    !node.is_null() && !node.is("")
}

/// A node's value, if it is a non-empty YAML string without a placeholder.
pub fn text_of(node: &Node) -> Option<&str> {
    if node.scalar() == Some(Scalar::Text) { node.known_text() } else { None }
}
