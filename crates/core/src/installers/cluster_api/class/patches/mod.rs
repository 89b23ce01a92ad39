//! A ClusterClass's patches.

pub mod apply;
pub mod conditions;
pub mod dormant;
mod lost_items;
mod stored;
pub mod webhook;

use super::{Group, Role};
use crate::syntax::Node;

/// The fields of a control plane that Cluster API sets itself, after the patches.
const PRESERVED: &str = "version replicas rolloutAfter rollout/after machineTemplate/metadata \
    machineTemplate/infrastructureRef machineTemplate/readinessGates machineTemplate/taints \
    machineTemplate/nodeDrainTimeout machineTemplate/nodeVolumeDetachTimeout machineTemplate/nodeDeletionTimeout \
    machineTemplate/spec/infrastructureRef machineTemplate/spec/readinessGates machineTemplate/spec/taints \
    machineTemplate/spec/deletion";

const LIST_HELP: &str = "in v1beta2 `extraArgs` is a list, so a path can't name a flag; add to `extraArgs/-`";
const PARENT_HELP: &str =
    "`add` doesn't create missing parents, and `replace` and `remove` need the key to exist";

/// The preserved field that a path leads into.
fn preserved_field(path: &str) -> Option<&'static str> {
    let path = path.strip_prefix("/spec/template/spec/")?;
    PRESERVED.split(' ').find(|field| crate::base::go::text::below(path, field).is_some())
}

/// The operations of a patch that are meant for a group's template.
fn operations_for<'a>(patch: &'a Node, group: &Group) -> Vec<&'a Node> {
    let definitions = patch.get("definitions").items().iter();
    let selected = definitions.filter(|definition| selects(definition.get("selector"), group));
    selected.flat_map(|definition| definition.get("jsonPatches").items()).collect()
}

fn calls_extension(patch: &Node) -> bool {
    ["generateExtension", "generatePatchesExtension"]
        .iter()
        .any(|name| patch.get("external").get(name).is_written())
}

pub fn selects(selector: &Node, group: &Group) -> bool {
    selects_kind(selector, group.reference())
        && match group.role {
            Role::ControlPlane => names_role(selector, Role::ControlPlane),
            role => class_patterns(selector, role).iter().any(|name| names_class(name, group.class)),
        }
}

fn names_role(selector: &Node, role: Role) -> bool {
    match role {
        Role::ControlPlane => selector.at("matchResources.controlPlane").boolean() == Some(true),
        role => !class_patterns(selector, role).is_empty(),
    }
}

fn names_infrastructure(selector: &Node) -> bool {
    selector.at("matchResources.infrastructureCluster").boolean() == Some(true)
}

fn class_patterns(selector: &Node, role: Role) -> &[Node] {
    selector.get("matchResources").get(&format!("{}Class", role.name())).get("names").items()
}

/// A selector's name may start or end with `*`.
fn names_class(pattern: &Node, class: &Node) -> bool {
    let (pattern, name) = (pattern.text_or(""), class.get("class").text_or(""));
    pattern == name
        || pattern.strip_prefix('*').is_some_and(|end| name.ends_with(end))
        || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
}

fn selects_kind(selector: &Node, reference: &Node) -> bool {
    ["apiVersion", "kind"].iter().all(|field| selector.get(field).text() == reference.get(field).text())
}

fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Whether a path ends in a flag's name in a v1beta1 map.
fn is_flag_entry(path: &str) -> bool {
    parent_of(path).ends_with("xtraArgs") && !path.ends_with("/-") && !path.ends_with("/0")
}
