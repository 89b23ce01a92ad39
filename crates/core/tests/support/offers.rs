//! Asks for the offers at a marked cursor, and checks what accepting one writes.

#![allow(dead_code, reason = "each test binary uses only some of these")]

#[path = "completion.rs"]
pub mod completion;

use kubeargs_core::{Options, Suggestions};

pub const CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
pub const OLD_CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\n";
pub const KIND: &str = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
pub const ARGS: &str = "apiServer:\n  extraArgs:\n";

/// `^` marks the cursor.
pub fn at(text: &str, version: &str) -> Suggestions {
    let mut options = Options::default();
    options.kubernetes_version = version.parse().ok();
    completion::suggest_at(&text.replace('^', ""), text.find('^').unwrap(), &options)
}

pub fn offers(text: &str, version: &str, label: &str) -> bool {
    at(text, version).items.iter().any(|item| item.label == label && item.completion.is_some())
}

pub fn labels(text: &str) -> Vec<String> {
    at(text, "").items.into_iter().filter(|item| item.completion.is_some()).map(|item| item.label).collect()
}

/// Each case is the text after `start`, the label to accept, and what that text becomes. Two `^` mark a selection.
#[track_caller]
pub fn check(start: &str, cases: &[(&str, &str, &str)]) {
    for (typed, label, expected) in cases {
        let text = format!("{start}{typed}");
        let item = at(&text, "").items.into_iter().find(|item| item.label == *label);
        let found =
            item.and_then(|item| item.completion).unwrap_or_else(|| panic!("no `{label}` in\n{text}"));
        let (mut result, cursor) = completion::apply(&text.replace('^', ""), text.find('^').unwrap(), &found);
        if found.selected > 0 {
            result.insert(cursor + found.selected, '^');
        }
        result.insert(cursor, '^');
        assert_eq!(result, format!("{start}{expected}"));
    }
}
