//! What the program that reads a document does about each kind of mistake.

use super::Scalars;
use crate::diagnostic::{Code, Problem, Problems};
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub struct Consumer {
    /// The start of a message such as "kubeadm will reject this file, because …".
    pub rejects: &'static str,
    /// What happens to an unknown field. `None` if it is rejected.
    pub on_unknown: Option<&'static str>,
    /// What happens to a repeated key. `None` if it is rejected.
    pub on_duplicate: Option<&'static str>,
    /// What happens to a repeated key whose values are both maps, where that differs.
    pub on_duplicate_map: Option<&'static str>,
    /// Whether a key that overrides one merged with `<<` counts as repeated.
    pub strict_merges: bool,
    /// Whether its schema is known for every release, as a CRD does not change with Kubernetes.
    pub has_fixed_schema: bool,
    /// Whether its documents are often kustomize patches, which omit required fields.
    pub is_often_patched: bool,
    pub scalars: Scalars,
    /// Advice on how to pass a flag twice.
    pub how_to_repeat: &'static str,
}

impl Consumer {
    /// Decodes as Kubernetes does, and tolerates nothing.
    pub const fn strict(rejects: &'static str) -> Self {
        Self {
            rejects,
            on_unknown: None,
            on_duplicate: None,
            on_duplicate_map: None,
            strict_merges: true,
            has_fixed_schema: false,
            is_often_patched: false,
            scalars: Scalars::Kubernetes,
            how_to_repeat: "keep only one of them",
        }
    }

    /// Reports a value that fails the consumer's validation.
    pub fn reject<'a>(self, problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
        problems.at(Code::InvalidValue, node, format!("{}, because {reason}", self.rejects))
    }
}
