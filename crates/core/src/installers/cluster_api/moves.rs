//! The fields that v1beta2 moved or removed, and how their values change in each direction.

use super::kinds::config_spec_path;
use crate::base::{Span, go};
use crate::model::{Destination, Document, MovedField};
use crate::syntax::edit::spell::{map, plain, string};
use crate::syntax::{Entry, Node};

/// What a field's path is relative to: the config spec, or the control plane's own spec.
#[derive(Clone, Copy, PartialEq)]
pub enum In {
    Config,
    ControlPlane,
}

/// How a value differs between the two versions.
#[derive(Clone, Copy)]
pub enum Form {
    Same,
    Seconds,
    Reference,
    Strategy,
    Remediation,
}

/// The parent, the old path, the new path, and the value's form.
pub type Move = (In, &'static str, &'static str, Form);

const HEALTH: &str = "clusterConfiguration.apiServer.timeoutForControlPlane";
pub const MOVES: [Move; 14] = [
    (In::Config, HEALTH, "initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds", Form::Seconds),
    (In::Config, HEALTH, "joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds", Form::Seconds),
    (
        In::Config,
        "joinConfiguration.discovery.timeout",
        "joinConfiguration.timeouts.tlsBootstrapSeconds",
        Form::Seconds,
    ),
    (
        In::ControlPlane,
        "machineTemplate.infrastructureRef",
        "machineTemplate.spec.infrastructureRef",
        Form::Reference,
    ),
    (
        In::ControlPlane,
        "machineTemplate.nodeDrainTimeout",
        "machineTemplate.spec.deletion.nodeDrainTimeoutSeconds",
        Form::Seconds,
    ),
    (
        In::ControlPlane,
        "machineTemplate.nodeVolumeDetachTimeout",
        "machineTemplate.spec.deletion.nodeVolumeDetachTimeoutSeconds",
        Form::Seconds,
    ),
    (
        In::ControlPlane,
        "machineTemplate.nodeDeletionTimeout",
        "machineTemplate.spec.deletion.nodeDeletionTimeoutSeconds",
        Form::Seconds,
    ),
    (In::ControlPlane, "machineTemplate.readinessGates", "machineTemplate.spec.readinessGates", Form::Same),
    (In::ControlPlane, "machineTemplate.taints", "machineTemplate.spec.taints", Form::Same),
    (In::ControlPlane, "rolloutBefore", "rollout.before", Form::Same),
    (In::ControlPlane, "rolloutAfter", "rollout.after", Form::Same),
    (In::ControlPlane, "rolloutStrategy", "rollout.strategy", Form::Strategy),
    (In::ControlPlane, "remediationStrategy", "remediation", Form::Remediation),
    (In::ControlPlane, "machineNamingStrategy", "machineNaming", Form::Same),
];

/// Fields that v1beta2 removed, each with the reason to show.
pub const REMOVED: [(&str, &str); 4] = [
    ("clusterConfiguration.networking", "the Cluster's `spec.clusterNetwork` is used instead"),
    ("clusterConfiguration.clusterName", "the Cluster's name is used instead"),
    ("clusterConfiguration.kubernetesVersion", "the object's `version` is used instead"),
    ("useExperimentalRetryJoin", "it no longer exists"),
];

const TIMED_REMEDIATION_FIELDS: [&str; 2] = ["retryPeriod", "minHealthyPeriod"];

pub fn config(document: &Document) -> &Node {
    config_spec_path(document).map_or(Node::MISSING, |path| document.root.at(path))
}

pub fn owner(document: &Document, place: In) -> &Node {
    match (place, config_spec_path(document).and_then(|path| path.strip_suffix(".kubeadmConfigSpec"))) {
        (In::Config, _) => config(document),
        (In::ControlPlane, path) => path.map_or(Node::MISSING, |path| document.root.at(path)),
    }
}

/// The fields of a document that are written at one version's place for them.
pub fn moved_fields(document: &Document) -> Vec<MovedField<'_>> {
    let mut fields = Vec::new();
    let mut both_ways = |owner, old, new, all_new: Vec<&'static str>, form: Form| {
        let is_reference = matches!(form, Form::Reference);
        // v1beta1 has one field where v1beta2 has two.
        if all_new.first() == Some(&new) {
            fields.push(MovedField {
                convert: form.exactly_to_v1beta2(),
                caveat: is_reference.then_some(", with only its group, kind and name"),
                ..MovedField::new(owner, old, "v1beta1", Destination::Paths(all_new))
            });
        }
        fields.push(MovedField {
            convert: form.to_v1beta1(),
            caveat: is_reference.then_some(", assuming that the provider's API version is v1beta1"),
            ..MovedField::new(owner, new, "v1beta2", Destination::Paths(vec![old]))
        });
    };
    for (place, old, new, form) in MOVES {
        let all_new = MOVES.iter().filter(|(_, own, ..)| *own == old).map(|(_, _, new, _)| *new).collect();
        both_ways(owner(document, place), old, new, all_new, form);
    }
    for token in config(document).at("initConfiguration.bootstrapTokens").items() {
        both_ways(token, "ttl", "ttlSeconds", vec!["ttlSeconds"], Form::Seconds);
    }
    let gone = |(path, reason)| MovedField::new(config(document), path, "v1beta1", Destination::Gone(reason));
    fields.extend(REMOVED.map(gone));
    fields
}

impl Form {
    /// Rounds a duration down to whole seconds, as Cluster API does.
    pub fn to_v1beta2(self) -> fn(&Node) -> Option<Node> {
        match self {
            Self::Same => |node| Some(node.clone()),
            Self::Seconds => seconds,
            Self::Reference => reference,
            Self::Strategy => strategy,
            Self::Remediation => |node| remediation(node, seconds),
        }
    }

    fn exactly_to_v1beta2(self) -> fn(&Node) -> Option<Node> {
        match self {
            Self::Seconds => whole_seconds,
            Self::Remediation => |node| remediation(node, whole_seconds),
            _ => self.to_v1beta2(),
        }
    }

    fn to_v1beta1(self) -> fn(&Node) -> Option<Node> {
        match self {
            Self::Same | Self::Strategy => |node| Some(node.clone()),
            Self::Seconds => duration,
            Self::Reference => old_reference,
            Self::Remediation => old_remediation,
        }
    }
}

pub fn seconds(node: &Node) -> Option<Node> {
    go::duration(node.text()?).map(|nanoseconds| plain(nanoseconds / 1_000_000_000))
}

fn whole_seconds(node: &Node) -> Option<Node> {
    seconds(node).filter(|_| node.text().and_then(go::duration).is_some_and(|all| all % 1_000_000_000 == 0))
}

fn duration(node: &Node) -> Option<Node> {
    Some(plain(format!("{}s", node.integer()?)))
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

fn old_reference(node: &Node) -> Option<Node> {
    let api_version = string(&format!("{}/v1beta1", node.get("apiGroup").text()?));
    let others = node.entries().iter().filter(|entry| &*entry.name != "apiGroup");
    Some(map([("apiVersion", api_version)]
        .into_iter()
        .chain(others.map(|entry| (&*entry.name, entry.node.clone())))))
}

fn remediation(node: &Node, seconds: fn(&Node) -> Option<Node>) -> Option<Node> {
    map_entries(node, |entry| match TIMED_REMEDIATION_FIELDS.contains(&&*entry.name) {
        true => Some(Entry::new(&format!("{}Seconds", entry.name), seconds(&entry.node)?)),
        false => Some(entry.clone()),
    })
}

fn old_remediation(node: &Node) -> Option<Node> {
    map_entries(node, |entry| match entry.name.strip_suffix("Seconds") {
        Some(name) => Some(Entry::new(name, duration(&entry.node)?)),
        None => Some(entry.clone()),
    })
}

fn map_entries(node: &Node, change: impl Fn(&Entry) -> Option<Entry>) -> Option<Node> {
    let entries = node.entries().iter().map(change).collect::<Option<_>>()?;
    node.is_map().then(|| Node::of_entries(Span::NONE, entries))
}
