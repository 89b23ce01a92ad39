//! Small checks that the validations of all these files share.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::REFUSES;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::syntax::Node;
use crate::syntax::scalar::Scalar;

pub struct FileValidator<'a> {
    pub problems: &'a mut Problems,
    pub partial: bool,
    /// Decoding has already failed, so a field that is missing beside a reported one is no news.
    pub is_quiet_on_gaps: bool,
}

impl FileValidator<'_> {
    pub fn refuse(&mut self, node: &Node, reason: &str) -> &mut Problem {
        self.problems.at(Code::InvalidValue, node, format!("{REFUSES}, because {reason}"))
    }

    /// Judges a text, if it is set and known. A wrong type is reported elsewhere.
    pub fn require(&mut self, node: &Node, holds: impl Fn(&str) -> bool, reason: &str) {
        if text_of(node).is_some_and(|text| !holds(text)) {
            self.refuse(node, reason);
        }
    }

    pub fn one_of(&mut self, node: &Node, name: &str, allowed: &[&str]) {
        let Some(text) = text_of(node).filter(|text| !allowed.contains(text)) else { return };
        let problem = self.refuse(node, &format!("`{name}` must be {}", one_of(allowed.iter().copied())));
        problem.remedy =
            nearest(text, allowed.iter().copied()).map(|near| Remedy::replace(node.span, text, near));
    }

    pub fn within(&mut self, node: &Node, name: &str, range: RangeInclusive<i128>) {
        if node.integer().is_some_and(|number| !range.contains(&number)) {
            self.refuse(node, &format!("`{name}` must be between {} and {}", range.start(), range.end()));
        }
    }

    /// The field, which must not be absent, empty text or an empty list.
    pub fn required<'n>(&mut self, parent: &'n Node, name: &str) -> &'n Node {
        let field = parent.get(name);
        if field.is("")
            || field.is_list() && field.items().is_empty()
            || field.is_null() && field.is_written() && !self.partial
        {
            if !self.explains_gap(parent) {
                self.refuse(field, &format!("`{name}` must not be empty"));
            }
        } else if field.is_null() && self.can_miss(parent) {
            self.refuse(parent, &format!("`{name}` is missing here"));
        }
        field
    }

    /// Whether something missing from this map is worth a report.
    pub fn can_miss(&self, parent: &Node) -> bool {
        let is_seen = parent.is_map() || parent.is_null() && parent.is_written();
        is_seen && !self.partial && !self.explains_gap(parent)
    }

    fn explains_gap(&self, parent: &Node) -> bool {
        const RECENT: usize = 64;
        let is_own = |problem: &Problem| {
            parent.entries().iter().take(RECENT).any(|entry| entry.node.key == problem.span)
        };
        self.is_quiet_on_gaps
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
                self.refuse(node, &format!("the {what} {} appears twice", quote(text)))
                    .related(earlier, "first here");
            }
        }
    }

    /// A value is given by exactly one of two fields.
    pub fn either(&mut self, parent: &Node, one: &str, other: &str, is_required: bool) {
        match [one, other].map(|name| parent.get(name).set_text().is_some()) {
            [true, true] => {
                _ = self.refuse(parent.get(other), &format!("`{one}` and `{other}` are mutually exclusive"))
            }
            [false, false] if is_required && self.can_miss(parent) => {
                _ = self.refuse(parent, &format!("this needs `{one}` or `{other}`"))
            }
            _ => {}
        }
    }
}

/// A node's text, if it is text to YAML, not empty, and no placeholder.
pub fn text_of(node: &Node) -> Option<&str> {
    node.known_text().filter(|_| node.scalar() == Some(Scalar::Text))
}
