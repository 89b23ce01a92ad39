//! `cluster.yml`: how it is recognised, and where its flags are.

use super::cluster::RELEASES;
use super::contents::CONTENTS;
use crate::base::Component;
use crate::model::{Clues, Confidence, Format, Fragment, Hints, Kind, Match, ReadAs};
use crate::rules::files::kinds::{AUDIT_POLICY, ENCRYPTION};
use crate::schema::{ArgsField, ArgsForm, Schema};
use crate::syntax::{Entry, Node};

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/rke.tsv"));

pub static CLUSTER_YML: Kind = Kind {
    format: Format::Bare,
    version_field: |root| root.get("kubernetes_version"),
    args_at,
    hints: HINTS,
    ..Kind::new("cluster.yml", "", &SCHEMA, &CONTENTS)
};

pub const HINTS: Hints = Hints {
    newest_assumed: *RELEASES.end(),
    inner_kinds: |field, _, _| match field {
        "custom_config" => vec![(&ENCRYPTION, "apiserver.config.k8s.io/v1")],
        "policy" => vec![(&AUDIT_POLICY, "audit.k8s.io/v1")],
        _ => Vec::new(),
    },
    ..Hints::NONE
};

/// Each component's key in `cluster.yml`, and in Terraform.
pub const SERVICES: [(Component, &str, &str); 6] = [
    (Component::ApiServer, "kube-api", "kube_api"),
    (Component::ControllerManager, "kube-controller", "kube_controller"),
    (Component::Scheduler, "scheduler", "scheduler"),
    (Component::Etcd, "etcd", "etcd"),
    (Component::Kubelet, "kubelet", "kubelet"),
    (Component::Proxy, "kubeproxy", "kubeproxy"),
];

pub const ARGS_KEYS: &[&str] = &["extra_args", "extra_args_array"];

static CLUES: Clues = Clues {
    choices: &[(ReadAs::Rke, &CLUSTER_YML)],
    paths: &[
        (&CLUSTER_YML, &["kube-api", "kube-controller", "kubeproxy", "secrets_encryption_config"]),
        (&CLUSTER_YML, &["extra_args", "extra_args_array", "win_extra_args"]),
        (&CLUSTER_YML, &["kubelet.extra_args", "scheduler.extra_args", "etcd.extra_args"]),
        (&CLUSTER_YML, &["kubelet.extra_args_array", "scheduler.extra_args_array", "etcd.extra_args_array"]),
    ],
    confidence: Confidence::Certain,
    args_keys: ARGS_KEYS,
};

pub fn args_at(parent: &str, field: &str) -> Option<ArgsField> {
    let form = match field {
        "extra_args" => ArgsForm::Map { lists_in: "extra_args_array" },
        "win_extra_args" => ArgsForm::Map { lists_in: "win_extra_args_array" },
        "extra_args_array" | "win_extra_args_array" => ArgsForm::MapOfLists,
        _ => return None,
    };
    let (component, ..) =
        SERVICES.iter().find(|(_, yaml, terraform)| parent == *yaml || parent == *terraform)?;
    Some(ArgsField { component: *component, form })
}

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    let as_cluster_yml = |confidence| {
        is_cluster_yml(&fragment.root).then(|| fragment.as_part_of(&CLUSTER_YML, confidence, ARGS_KEYS))
    };
    let whole = fragment.root.get("nodes").is_written().then(|| as_cluster_yml(Confidence::Whole)).flatten();
    whole.or_else(|| fragment.matching(&CLUES)).or_else(|| as_cluster_yml(Confidence::Possible))
}

/// A `cluster.yml` has no `kind`. Compose files have `services` too.
fn is_cluster_yml(root: &Node) -> bool {
    let has_nodes =
        root.get("nodes").items().iter().any(|node| {
            node.get("address").is_written() && node.get("role").or(node.get("user")).is_written()
        });
    let services = root.get("services").entries();
    let is_own = |service: &Entry| {
        matches!(&*service.name, "kube-api" | "kube_api" | "kube-controller" | "kubeproxy")
            || service
                .node
                .entries()
                .iter()
                .any(|field| field.name.contains("extra_args") || &*field.name == "extra_binds")
    };
    has_nodes
        || services.iter().any(is_own)
        || root.get("kubernetes_version").text_or("").contains("-rancher") && !services.is_empty()
}
