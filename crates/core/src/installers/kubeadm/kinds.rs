//! kubeadm's kinds, and where their flags are.

use super::contents::{CONTENTS, OF_PATCH_FILE};
use super::gates::GATES;
use crate::base::Component;
use crate::model::{Document, Format, Hints, Kind, Links, Reference, Relation};
use crate::schema::{ArgsField, ArgsForm, Schema};
use crate::syntax::Node;

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kubeadm.tsv"));

pub const V1BETA3: &str = "kubeadm.k8s.io/v1beta3";
pub const V1BETA4: &str = "kubeadm.k8s.io/v1beta4";

pub static CLUSTER: Kind = Kind {
    version_field: |root| root.get("kubernetesVersion"),
    config_map_key: Some("ClusterConfiguration"),
    ..kind("ClusterConfiguration")
};
pub static INIT: Kind = kind("InitConfiguration");
pub static JOIN: Kind = kind("JoinConfiguration");
pub static RESET: Kind = kind("ResetConfiguration");
pub static UPGRADE: Kind = kind("UpgradeConfiguration");
pub static PATCH_FILE: Kind = Kind {
    format: Format::NamedFile {
        anywhere: |name| {
            let has_type = ["+json.", "+merge.", "+strategic."].iter().any(|mark| name.contains(mark));
            has_type || name.contains('+') && Component::ALL.iter().any(|one| name.starts_with(one.as_str()))
        },
        in_own_folder: |name| name.contains('+') || super::patches::starts_with_target(name),
    },
    schema: None,
    contents: &OF_PATCH_FILE,
    ..kind("kubeadm patch")
};
pub static ALL: &[&Kind] = &[&CLUSTER, &INIT, &JOIN, &RESET, &UPGRADE, &PATCH_FILE];

/// The kubelet's path starts at an InitConfiguration or a JoinConfiguration, and the others at a ClusterConfiguration.
pub const ARGS_PATHS: [(Component, &str); 5] = [
    (Component::ApiServer, "apiServer.extraArgs"),
    (Component::ControllerManager, "controllerManager.extraArgs"),
    (Component::Scheduler, "scheduler.extraArgs"),
    (Component::Etcd, "etcd.local.extraArgs"),
    (Component::Kubelet, "nodeRegistration.kubeletExtraArgs"),
];

pub const HINTS: Hints = Hints { own_gates: &GATES, ..Hints::NONE };

const fn kind(name: &'static str) -> Kind {
    Kind {
        is_served,
        has_newer_form,
        args_at,
        links,
        hints: HINTS,
        ..Kind::new(name, "kubeadm.k8s.io", &SCHEMA, &CONTENTS)
    }
}

fn links(document: &Document) -> Links {
    let folder = document.root.at("patches.directory");
    let patches = Reference::new(Relation::ReadsFolder, PATCH_FILE.name, folder, None);
    Links { references: Vec::from_iter(patches), ..Links::default() }
}

/// `None` for kube-proxy, which kubeadm gives no flags.
pub fn args_path(component: Component) -> Option<&'static str> {
    ARGS_PATHS.iter().find(|(own, _)| *own == component).map(|(_, path)| *path)
}

pub fn args_at(parent: &str, field: &str) -> Option<ArgsField> {
    let (component, _) = ARGS_PATHS.iter().find(|(_, path)| path.rsplit('.').take(2).eq([field, parent]))?;
    Some(ArgsField { component: *component, form: ArgsForm::MapOrPairs })
}

pub fn is_args_key(name: &str) -> bool {
    matches!(name, "extraArgs" | "kubeletExtraArgs")
}

/// The schema can't decide this: kubeadm's binaries contain a version's types before and after they accept it.
fn is_served(api_version: &str, minor: u16) -> Option<bool> {
    match api_version {
        V1BETA3 => Some(minor < 37),
        V1BETA4 => Some(minor >= 31),
        _ => (api_version.ends_with("v1beta2") && minor > 25).then_some(false),
    }
}

/// Decides by the first `extraArgs`: the newer version has a list where the older one has a map.
pub fn has_newer_form(node: &Node) -> Option<bool> {
    node.entries().iter().find_map(|entry| {
        if is_args_key(&entry.name) && (entry.node.is_list() || entry.node.is_map()) {
            Some(entry.node.is_list())
        } else {
            has_newer_form(&entry.node)
        }
    })
}
