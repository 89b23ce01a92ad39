//! Labels that the kubelet will not put on its node. This rule is read from source, not measured.

use std::collections::HashSet;

use super::context::RuleContext;
use crate::base::go::label;
use crate::catalog;
use crate::diagnostic::wording::quote;
use crate::syntax::placeholder;

const RESERVED_DOMAINS: [&str; 2] = ["kubernetes.io", "k8s.io"];
const ALLOWED_DOMAINS: [&str; 2] = ["kubelet.kubernetes.io", "node.kubernetes.io"];
const ALLOWED_KEYS: [&str; 10] = [
    "kubernetes.io/hostname",
    "kubernetes.io/arch",
    "kubernetes.io/os",
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/os",
    "beta.kubernetes.io/instance-type",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
];

pub fn check(context: &mut RuleContext) {
    let uses = context.line.all("node-labels").filter(|_| context.minor() >= catalog::oldest_measured());
    let labels: Vec<_> =
        uses.flat_map(|one| one.pairs().into_iter().map(move |(key, value)| (one, key, value))).collect();
    let mut seen = HashSet::new();
    // Only the last value of each key is checked.
    for (one, key, value) in
        labels.iter().rev().filter(|(_, key, _)| seen.insert(key) && !placeholder::is_in(key))
    {
        let domain = key.split_once('/').map(|(domain, _)| domain);
        let value = value.as_deref().filter(|value| !placeholder::is_in(value));
        let (reason, help) = if !label::is_key(key) {
            (format!("{} is not a valid label key", quote(key)), NAME_RULE)
        } else if value.is_some_and(|value| !label::is_value(value)) {
            (format!("the value of the label {} is not valid", quote(key)), NAME_RULE)
        } else if is_under(domain, RESERVED_DOMAINS)
            && !is_under(domain, ALLOWED_DOMAINS)
            && !ALLOWED_KEYS.contains(&&**key)
        {
            (
                format!("a kubelet may not set the label {} on its own node", quote(key)),
                "set it with `kubectl label node` once the node has joined",
            )
        } else {
            continue;
        };
        if let Some(problem) = context.reject(&[Some(one)], &reason) {
            problem.help(help);
        }
    }
}

const NAME_RULE: &str =
    "use up to 63 letters, digits, `-`, `_` and `.`, starting and ending with a letter or digit";

fn is_under(domain: Option<&str>, parents: [&str; 2]) -> bool {
    parents
        .iter()
        .filter_map(|parent| domain?.strip_suffix(parent))
        .any(|rest| rest.is_empty() || rest.ends_with('.'))
}
