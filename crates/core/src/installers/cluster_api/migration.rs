//! Cluster API v1beta1 to v1beta2, for the four Kubeadm kinds.

use super::kinds::{CLUSTER_CLASS, SCHEMA, config_spec_path};
use crate::base::{Span, go};
use crate::installers::kubeadm::kinds::ARGS_PATHS;
use crate::model::{ConvertTo, Document, Migration, Pass};
use crate::schema::{Shape, Type};
use crate::syntax::edit::spell::{map, nest, plain, string};
use crate::syntax::patch::merge::{self, Lists};
use crate::syntax::{Entry, Node};

pub static TO_V1BETA2: Migration = Migration {
    to: ConvertTo::V1beta2,
    from: &["controlplane.cluster.x-k8s.io/v1beta1", "bootstrap.cluster.x-k8s.io/v1beta1"],
    steps: &[args, copy, remove_old, prune, version],
    note_on: |document| document.is(&CLUSTER_CLASS).then_some(CLASS_NOTE),
};
const CLASS_NOTE: &str = "the ClusterClass is not converted, and still refers to its templates as v1beta1; \
    when you migrate it, change its selectors and each patch path that ends in a flag's name";

/// What a field's path is relative to: the config spec, or the control plane's own spec.
#[derive(Clone, Copy, PartialEq)]
enum In {
    Config,
    ControlPlane,
}

/// The parent, the old path, the new path, and the function that converts the value.
type Move = (In, &'static str, &'static str, fn(&Node) -> Option<Node>);

const HEALTH: &str = "clusterConfiguration.apiServer.timeoutForControlPlane";
const MOVES: [Move; 14] = [
    (In::Config, HEALTH, "initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds", seconds),
    (In::Config, HEALTH, "joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds", seconds),
    (
        In::Config,
        "joinConfiguration.discovery.timeout",
        "joinConfiguration.timeouts.tlsBootstrapSeconds",
        seconds,
    ),
    (
        In::ControlPlane,
        "machineTemplate.infrastructureRef",
        "machineTemplate.spec.infrastructureRef",
        reference,
    ),
    (
        In::ControlPlane,
        "machineTemplate.nodeDrainTimeout",
        "machineTemplate.spec.deletion.nodeDrainTimeoutSeconds",
        seconds,
    ),
    (
        In::ControlPlane,
        "machineTemplate.nodeVolumeDetachTimeout",
        "machineTemplate.spec.deletion.nodeVolumeDetachTimeoutSeconds",
        seconds,
    ),
    (
        In::ControlPlane,
        "machineTemplate.nodeDeletionTimeout",
        "machineTemplate.spec.deletion.nodeDeletionTimeoutSeconds",
        seconds,
    ),
    (In::ControlPlane, "machineTemplate.readinessGates", "machineTemplate.spec.readinessGates", same),
    (In::ControlPlane, "machineTemplate.taints", "machineTemplate.spec.taints", same),
    (In::ControlPlane, "rolloutBefore", "rollout.before", same),
    (In::ControlPlane, "rolloutAfter", "rollout.after", same),
    (In::ControlPlane, "rolloutStrategy", "rollout.strategy", strategy),
    (In::ControlPlane, "remediationStrategy", "remediation", remediation),
    (In::ControlPlane, "machineNamingStrategy", "machineNaming", same),
];

/// Fields that v1beta2 removed, each with the reason to show.
const REMOVED: [(&str, &str); 4] = [
    ("clusterConfiguration.networking", "the Cluster's `spec.clusterNetwork` is used instead"),
    ("clusterConfiguration.clusterName", "the Cluster's name is used instead"),
    ("clusterConfiguration.kubernetesVersion", "the object's `version` is used instead"),
    ("useExperimentalRetryJoin", "it no longer exists"),
];

fn config(document: &Document) -> &Node {
    config_spec_path(document).map_or(Node::MISSING, |path| document.root.at(path))
}

fn owner(document: &Document, place: In) -> &Node {
    match (place, config_spec_path(document).and_then(|path| path.strip_suffix(".kubeadmConfigSpec"))) {
        (In::Config, _) => config(document),
        (In::ControlPlane, path) => path.map_or(Node::MISSING, |path| document.root.at(path)),
    }
}

fn args(pass: &mut Pass) -> Option<()> {
    for spec in pass.documents.iter().map(config) {
        for section in ["clusterConfiguration", "initConfiguration", "joinConfiguration"] {
            ARGS_PATHS
                .iter()
                .try_for_each(|(_, path)| pass.args_to_list(spec.get(section).at(path), false))?;
        }
        for ttl in spec
            .at("initConfiguration.bootstrapTokens")
            .items()
            .iter()
            .map(|token| token.get("ttl"))
            .filter(|ttl| !ttl.is_null())
        {
            match seconds(ttl) {
                Some(value) => pass.edits.push(pass.text.edit(
                    ttl.key.start,
                    pass.text.end(ttl),
                    &format!("{}: {}", pass.text.of(ttl.key).replace("ttl", "ttlSeconds"), value.text()?),
                )),
                None => pass.notes.push(left("ttl")),
            }
        }
    }
    Some(())
}

fn left(path: &str) -> String {
    format!("`{path}` is not converted, because its value is unknown or invalid; move it by hand")
}

fn copy(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        for place in [In::Config, In::ControlPlane] {
            let (root, mut additions) = (owner(document, place), Node::MISSING.clone());
            for (_, from, to, change) in
                MOVES.iter().filter(|(own, from, ..)| *own == place && !root.at(from).is_null())
            {
                match change(root.at(from)) {
                    Some(value) => merge::apply(&mut additions, &nest(to, value), Lists::Replace),
                    None => pass.notes.push(left(from)),
                }
            }
            if !additions.is_null() {
                pass.add(root, "", additions)?;
            }
        }
    }
    Some(())
}

fn remove_old(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        for (place, from, _, change) in &MOVES[1..] {
            let root = owner(document, *place);
            if root.at(from).is_null() || change(root.at(from)).is_some() {
                pass.remove(root, from)?;
            }
        }
        let spec = config(document);
        for (path, reason) in REMOVED {
            if spec.at(path).set_text().is_some() || !spec.at(path).entries().is_empty() {
                pass.notes.push(format!("`{path}` is left out: {reason}"));
            }
            pass.remove(spec, path)?;
        }
        for section in ["clusterConfiguration", "initConfiguration", "joinConfiguration"] {
            ["apiVersion", "kind"].iter().try_for_each(|name| pass.remove(spec.get(section), name))?;
        }
        if document.root.get("status").children().next().is_some() {
            pass.notes.push("`status` is left out, because its schema has changed".to_owned());
        }
        pass.delete(&document.root, "status")?;
    }
    Some(())
}

/// v1beta2 rejects most empty values.
fn prune(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        let root = SCHEMA.root(document.kind.name, &format!("{}/v1beta2", document.kind.group));
        let is_empty_spec =
            |(entry, of): (&Entry, &'static Type)| &*entry.name == "spec" && is_rejected(&entry.node, of);
        if typed_entries(&document.root, root.unwrap_or(Type::ANY)).any(is_empty_spec) {
            pass.notes.push(format!("a {} sets nothing, and v1beta2 rejects empty sections, so its `spec` is left out; a patch must now create any parent fields that it needs", document.kind.name));
        }
        prune_within(pass, &document.root, root.unwrap_or(Type::ANY))?;
    }
    Some(())
}

fn prune_within(pass: &mut Pass, node: &Node, of: &'static Type) -> Option<()> {
    if let Shape::List(item) = &of.shape {
        return node.items().iter().try_for_each(|one| prune_within(pass, one, item));
    }
    // A key without a value would be null, which means something different from `controlPlane: {}`.
    if !node.entries().is_empty() && has_only_rejected(node, of) {
        pass.edits.push(pass.text.rewrite(node, &map([])));
        return Some(());
    }
    for (entry, of) in typed_entries(node, of) {
        if is_rejected(&entry.node, of) {
            pass.remove(node, &entry.name)?
        } else {
            prune_within(pass, &entry.node, of)?
        }
    }
    Some(())
}

fn typed_entries<'a>(node: &'a Node, of: &'static Type) -> impl Iterator<Item = (&'a Entry, &'static Type)> {
    let fields = SCHEMA.fields_within(of);
    node.entries()
        .iter()
        .filter_map(move |entry| Some((entry, &fields.iter().find(|field| field.name == &*entry.name)?.of)))
}

/// Whether v1beta2 rejects the value for being empty, or for containing only such values.
fn is_rejected(node: &Node, of: &'static Type) -> bool {
    let is_empty = match node.text() {
        Some(text) => text.is_empty() || node.integer() == Some(0),
        None => node.items().is_empty() && has_only_rejected(node, of),
    };
    let needs_fields = node.is_map() && SCHEMA.fields_within(of).iter().any(|field| field.of.is_required());
    is_empty && (of.has_minimum() || needs_fields)
}

fn has_only_rejected(node: &Node, of: &'static Type) -> bool {
    typed_entries(node, of).filter(|(entry, of)| is_rejected(&entry.node, of)).count() == node.entries().len()
}

fn version(pass: &mut Pass) -> Option<()> {
    pass.documents.iter().for_each(|document| pass.set_version(document, "v1beta1", "v1beta2"));
    Some(())
}

fn same(node: &Node) -> Option<Node> {
    Some(node.clone())
}

fn seconds(node: &Node) -> Option<Node> {
    go::duration(node.text()?).map(|nanoseconds| plain(nanoseconds / 1_000_000_000))
}

fn reference(node: &Node) -> Option<Node> {
    let (group, _) = node.get("apiVersion").text()?.rsplit_once('/')?;
    Some(map([
        ("apiGroup", string(group)),
        ("kind", node.get("kind").clone()),
        ("name", node.get("name").clone()),
    ]))
}

fn strategy(node: &Node) -> Option<Node> {
    let own = node.entries().iter().map(|entry| (&*entry.name, entry.node.clone()));
    node.is_map().then(|| {
        map(node.get("type").is_null().then(|| ("type", string("RollingUpdate"))).into_iter().chain(own))
    })
}

fn remediation(node: &Node) -> Option<Node> {
    let entry = |entry: &Entry| match &*entry.name {
        "retryPeriod" | "minHealthyPeriod" => {
            Some(Entry::new(&format!("{}Seconds", entry.name), seconds(&entry.node)?))
        }
        _ => Some(entry.clone()),
    };
    Some(Node::of_entries(Span::NONE, node.entries().iter().map(entry).collect::<Option<_>>()?))
}
