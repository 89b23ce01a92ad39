//! kubeadm's validation of a configuration that matches the schema.

mod cluster;
mod discovery;
mod etcd;
mod feature_gates;
mod maintenance;
mod network;
mod node;
mod phases;
mod tokens;
mod version;
mod volumes;

use super::Machine;
use crate::base::NodeRole;
use crate::diagnostic::wording::{nearest, one_of};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::rules::files::text_of;
use crate::syntax::Node;

pub use cluster::check as cluster;
pub use discovery::check as discovery;
pub use maintenance::{reset, upgrade};
pub use node::check as node;
pub use version::check as version;

/// The checks that depend on the node's role, or on whether the input shows the whole configuration.
pub(super) fn machine(machine: &Machine, problems: &mut Problems) {
    let command = if machine.role == NodeRole::ControlPlane { "init" } else { "join" };
    phases::check(machine.node.node(), command, machine.target, problems);
    if machine.role != NodeRole::Worker {
        network::node_masks(machine, problems);
        etcd::has_endpoints(machine, problems);
    }
}

fn reject<'a>(problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
    problems.at(Code::InvalidValue, node, format!("kubeadm will reject this configuration, because {reason}"))
}

/// Validates a string field, if it is set and known. A wrong type is reported elsewhere.
fn require(problems: &mut Problems, node: &Node, is_valid: impl Fn(&str) -> bool, reason: &str) {
    if text_of(node).is_some_and(|text| !is_valid(text)) {
        reject(problems, node, reason);
    }
}

/// Like `require`, for each item of a list. An empty item is a value like any other.
fn require_each(problems: &mut Problems, list: &Node, is_valid: impl Fn(&str) -> bool, reason: &str) {
    for item in list.items().iter().filter(|item| item_text(item).is_some_and(|text| !is_valid(text))) {
        reject(problems, item, reason);
    }
}

fn item_text(item: &Node) -> Option<&str> {
    if is_empty(item) { Some("") } else { text_of(item) }
}

/// Whether Go sees the zero value of a string or a list.
fn is_empty(field: &Node) -> bool {
    field.is_null() || field.is("") || field.is_list() && field.items().is_empty()
}

fn require_one_of(problems: &mut Problems, field: &Node, subject: &str, allowed: &[&str]) {
    if let Some(text) = text_of(field).filter(|text| !allowed.contains(text)) {
        let reason = format!("{subject} must be {}", one_of(allowed.iter().copied()));
        reject(problems, field, &reason).remedy =
            nearest(text, allowed.iter().copied()).map(|near| Remedy::replace(field.span, text, near));
    }
}

/// For a path on a control-plane node, which always runs Linux.
fn require_absolute(problems: &mut Problems, parent: &Node, field: &str) {
    let reason = format!("`{field}` must be an absolute path");
    require(problems, parent.get(field), |path| path.starts_with('/'), &reason);
}

/// For a path on any node. A worker may run Windows.
fn is_absolute_on_some_system(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..2) == Some(":")
}

fn require_flag_names(problems: &mut Problems, args: &Node) {
    let is_unnamed = |item: &&Node| item.is_null() || item.is_map() && item.get("name").set_text().is_none();
    let in_map = args.entries().iter().filter(|entry| entry.name.is_empty()).map(|entry| &entry.node);
    for node in args.items().iter().filter(is_unnamed).chain(in_map) {
        reject(problems, node, "this flag has no name");
    }
}
