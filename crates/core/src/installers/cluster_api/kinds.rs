//! Cluster API's kinds.

use super::contents::CONTENTS;
use crate::installers::kubeadm::kinds::{HINTS, args_at, has_newer_form};
use crate::model::{Clues, Confidence, Document, Kind, ReadAs, group_of};
use crate::schema::Schema;
use crate::syntax::Node;

pub static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/cluster-api.tsv"));

const CORE_GROUP: &str = "cluster.x-k8s.io";
pub const CONTROL_PLANE_GROUP: &str = "controlplane.cluster.x-k8s.io";
pub const BOOTSTRAP_GROUP: &str = "bootstrap.cluster.x-k8s.io";
const ADDONS_GROUP: &str = "addons.cluster.x-k8s.io";

pub static CONTROL_PLANE: Kind = Kind {
    version_field: |root| root.at("spec.version"),
    ..kind("KubeadmControlPlane", CONTROL_PLANE_GROUP)
};
pub static CONTROL_PLANE_TEMPLATE: Kind = kind("KubeadmControlPlaneTemplate", CONTROL_PLANE_GROUP);
pub static CONFIG: Kind = kind("KubeadmConfig", BOOTSTRAP_GROUP);
pub static CONFIG_TEMPLATE: Kind = kind("KubeadmConfigTemplate", BOOTSTRAP_GROUP);
pub static CLUSTER: Kind = Kind {
    claims: |kind, api_version, root| {
        let is_distinctive = root.has_any(&["spec.clusterNetwork", "spec.controlPlaneRef", "spec.topology"]);
        is_in_project(api_version) || kind.fits_group(api_version, is_distinctive)
    },
    version_field: |root| root.at("spec.topology.version"),
    ..kind("Cluster", CORE_GROUP)
};
pub static CLUSTER_CLASS: Kind = kind("ClusterClass", CORE_GROUP);
pub static MACHINE: Kind = Kind { version_field: |root| root.at("spec.version"), ..machines("Machine") };
static MACHINE_SET: Kind = machines("MachineSet");
static MACHINE_DEPLOYMENT: Kind = machines("MachineDeployment");
static MACHINE_POOL: Kind = machines("MachinePool");
// These are read only to be converted with their set.
static HEALTH_CHECK: Kind = unchecked("MachineHealthCheck", CORE_GROUP);
static DRAIN_RULE: Kind = unchecked("MachineDrainRule", CORE_GROUP);
static RESOURCE_SET: Kind = unchecked("ClusterResourceSet", ADDONS_GROUP);
static RESOURCE_SET_BINDING: Kind = unchecked("ClusterResourceSetBinding", ADDONS_GROUP);

pub static ALL: &[&Kind] = &[
    &CONTROL_PLANE,
    &CONTROL_PLANE_TEMPLATE,
    &CONFIG,
    &CONFIG_TEMPLATE,
    &CLUSTER,
    &CLUSTER_CLASS,
    &MACHINE,
    &MACHINE_SET,
    &MACHINE_DEPLOYMENT,
    &MACHINE_POOL,
    &HEALTH_CHECK,
    &DRAIN_RULE,
    &RESOURCE_SET,
    &RESOURCE_SET_BINDING,
];

/// The kinds that refer to a provider's objects.
pub static REFERRERS: [&Kind; 6] =
    [&CLUSTER, &CLUSTER_CLASS, &MACHINE, &MACHINE_SET, &MACHINE_DEPLOYMENT, &MACHINE_POOL];

pub static CLUES: Clues = Clues {
    choices: &[(ReadAs::ClusterApi, &CONTROL_PLANE), (ReadAs::ClusterApiWorker, &CONFIG_TEMPLATE)],
    paths: &[
        (
            &CONTROL_PLANE_TEMPLATE,
            &["spec.template.spec.kubeadmConfigSpec", "template.spec.kubeadmConfigSpec"],
        ),
        (&CONFIG_TEMPLATE, &["spec.template.spec.joinConfiguration", "template.spec.joinConfiguration"]),
        (
            &CONTROL_PLANE,
            &["spec.kubeadmConfigSpec", "kubeadmConfigSpec", "clusterConfiguration", "initConfiguration"],
        ),
        (
            &CONFIG,
            &[
                "spec.clusterConfiguration",
                "spec.initConfiguration",
                "spec.joinConfiguration",
                "joinConfiguration",
            ],
        ),
        (&CONTROL_PLANE, &["preKubeadmCommands", "postKubeadmCommands"]),
    ],
    confidence: Confidence::Certain,
    args_keys: &["extraArgs"],
};

const fn kind(name: &'static str, group: &'static str) -> Kind {
    Kind {
        claims: |kind, api_version, _| is_in_project(api_version) || kind.fits_group(api_version, true),
        has_newer_form,
        args_at,
        is_free_text,
        node_setup: super::node_files::setup,
        links: super::links::of,
        hints: HINTS,
        ..Kind::new(name, group, &SCHEMA, &CONTENTS)
    }
}

const fn unchecked(name: &'static str, group: &'static str) -> Kind {
    Kind { schema: None, ..kind(name, group) }
}

/// These are read only for their version and their references.
const fn machines(name: &'static str) -> Kind {
    Kind { version_field: |root| root.at("spec.template.spec.version"), ..unchecked(name, CORE_GROUP) }
}

/// Scripts and references pass through unchecked, and a ClusterClass's templates are run.
pub fn is_free_text(name: &str, value: &Node) -> bool {
    matches!(name, "metadata" | "content" | "enabledIf" | "users" | "ref" | "description")
        || name == "template" && !value.is_map()
        || name.ends_with("Commands")
        || name.ends_with("Ref")
}

fn is_in_project(api_version: Option<&str>) -> bool {
    api_version.is_some_and(|version| group_of(version).ends_with(CORE_GROUP))
}

pub fn is_control_plane(document: &Document) -> bool {
    document.is(&CONTROL_PLANE) || document.is(&CONTROL_PLANE_TEMPLATE)
}

/// This function and the next hold for every provider.
pub fn configures_control_plane(document: &Document) -> bool {
    document.kind.group == CONTROL_PLANE_GROUP
}

pub fn configures_machines(document: &Document) -> bool {
    document.kind.group == BOOTSTRAP_GROUP
}

/// Where a kind keeps its kubeadm settings.
pub fn config_spec_path(document: &Document) -> Option<&'static str> {
    let paths = [
        (&CONTROL_PLANE, "spec.kubeadmConfigSpec"),
        (&CONTROL_PLANE_TEMPLATE, "spec.template.spec.kubeadmConfigSpec"),
        (&CONFIG_TEMPLATE, "spec.template.spec"),
        (&CONFIG, "spec"),
    ];
    paths.into_iter().find(|(kind, _)| document.is(kind)).map(|(_, path)| path)
}
