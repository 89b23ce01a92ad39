//! The wrappers' kinds: how they are recognised, and where their flags are.

use super::contents;
use crate::base::Component;
use crate::installers::cluster_api::kinds::{self as cluster_api, BOOTSTRAP_GROUP, CONTROL_PLANE_GROUP};
use crate::installers::k3s::kinds::{HINTS, args_at};
use crate::installers::k3s::settings;
use crate::model::{Clues, Confidence, Format, Fragment, Hints, Keywords, Kind, Links, Match, Name};
use crate::rules::files::kinds::AUDIT_POLICY;
use crate::schema::{ArgsField, ArgsForm, Schema};

static SCHEMA: Schema = Schema::new(include_str!("../../../../data/schemas/k3s-wrappers.tsv"));
static RESOURCE_SCHEMA: Schema =
    Schema::new(include_str!("../../../../data/schemas/rancher2-cluster-v2.tsv"));

pub static RANCHER: Kind = Kind {
    claims: |kind, api_version, root| {
        kind.fits_group(api_version, root.has_any(&["spec.rkeConfig", "spec.localClusterAuthEndpoint"]))
    },
    version_field: |root| root.at("spec.kubernetesVersion"),
    links: |document| Links {
        object: Some(Name::of_object("Rancher cluster", &document.root)),
        is_cluster: true,
        references: Vec::new(),
    },
    is_free_text: |name, _| !is_read_for_flags(name),
    hints: RANCHER_HINTS,
    ..Kind::new("Cluster", "provisioning.cattle.io", &SCHEMA, &contents::RANCHER)
};

pub static TERRAFORM: Kind = Kind {
    format: Format::Resource(|_| true),
    version_field: |root| root.get("kubernetes_version"),
    is_free_text: |name, _| !is_read_for_flags(name),
    hints: RANCHER_HINTS,
    ..Kind::new("rancher2_cluster_v2", "", &RESOURCE_SCHEMA, &contents::RANCHER)
};

/// The settings in a Rancher cluster. A few hold a file's contents, where `config.yaml` has its path.
pub static SETTINGS: Kind = settings_in(Format::Bare);

/// The same, as the argument of Terraform's `yamlencode`.
pub static ENCODED_SETTINGS: Kind = settings_in(Format::Resource(|_| false));

pub static RKE2_CONTROL_PLANE: Kind =
    Kind { places_values_at_keys: true, ..provided("RKE2ControlPlane", CONTROL_PLANE_GROUP) };
pub static RKE2_CONTROL_PLANE_TEMPLATE: Kind =
    Kind { places_values_at_keys: true, ..provided("RKE2ControlPlaneTemplate", CONTROL_PLANE_GROUP) };
pub static RKE2_CONFIG_TEMPLATE: Kind =
    Kind { places_values_at_keys: true, ..provided("RKE2ConfigTemplate", BOOTSTRAP_GROUP) };
pub static K3S_CONTROL_PLANE: Kind = provided("KThreesControlPlane", CONTROL_PLANE_GROUP);
pub static K3S_CONTROL_PLANE_TEMPLATE: Kind = provided("KThreesControlPlaneTemplate", CONTROL_PLANE_GROUP);
pub static K3S_CONFIG_TEMPLATE: Kind = provided("KThreesConfigTemplate", BOOTSTRAP_GROUP);

pub static ALL: &[&Kind] = &[
    &RANCHER,
    &TERRAFORM,
    &RKE2_CONTROL_PLANE,
    &RKE2_CONTROL_PLANE_TEMPLATE,
    &RKE2_CONFIG_TEMPLATE,
    &K3S_CONTROL_PLANE,
    &K3S_CONTROL_PLANE_TEMPLATE,
    &K3S_CONFIG_TEMPLATE,
];

pub const KEYWORDS: Keywords = Keywords {
    of_document: &["provisioning.cattle.io/", "\"rancher2_cluster_v2\""],
    of_fragment: &[
        "machineGlobalConfig",
        "machineSelectorConfig",
        "machine_global_config",
        "kthreesConfigSpec",
    ],
};

const RANCHER_HINTS: Hints = Hints {
    has_field: super::rancher::has_field,
    inner_kinds: |field, _, _| match field {
        "audit-policy-file" => vec![(&AUDIT_POLICY, "audit.k8s.io/v1")],
        "machineGlobalConfig" | "machine_global_config" | "config" => vec![(&SETTINGS, "-")],
        _ => Vec::new(),
    },
    ..HINTS
};

static CLUES: Clues = Clues {
    choices: &[],
    paths: &[
        (&RANCHER, &["spec.rkeConfig", "rkeConfig", "machineGlobalConfig", "machineSelectorConfig"]),
        (&K3S_CONTROL_PLANE_TEMPLATE, &["spec.template.spec.kthreesConfigSpec"]),
        (&K3S_CONTROL_PLANE, &["spec.kthreesConfigSpec", "kthreesConfigSpec", "preK3sCommands"]),
        (&K3S_CONTROL_PLANE, &["serverConfig.kubeAPIServerArg", "serverConfig.kubeAPIServerArgs"]),
        (&K3S_CONTROL_PLANE, &["serverConfig.kubeControllerManagerArgs", "serverConfig.kubeSchedulerArgs"]),
        (&K3S_CONTROL_PLANE, &["agentConfig.kubeletArgs", "agentConfig.kubeProxyArgs"]),
        (&K3S_CONFIG_TEMPLATE, &["spec.template.spec.agentConfig.kubeletArgs"]),
        (&RKE2_CONTROL_PLANE_TEMPLATE, &["spec.template.spec.serverConfig.kubeAPIServer"]),
        (&RKE2_CONFIG_TEMPLATE, &["spec.template.spec.agentConfig.kubelet"]),
        (
            &RKE2_CONTROL_PLANE,
            &["spec.serverConfig.kubeAPIServer", "spec.agentConfig.kubelet", "preRKE2Commands"],
        ),
        (&RKE2_CONTROL_PLANE, &["serverConfig.kubeAPIServer", "serverConfig.kubeControllerManager"]),
        (&RKE2_CONTROL_PLANE, &["serverConfig.kubeScheduler", "serverConfig.etcd.customConfig"]),
        (&RKE2_CONTROL_PLANE, &["agentConfig.kubelet", "agentConfig.kubeProxy", "kubeAPIServer.extraArgs"]),
    ],
    confidence: Confidence::Certain,
    args_keys: &[],
};

static HCL_CLUES: Clues = Clues {
    choices: &[],
    paths: &[
        (&TERRAFORM, &["machine_global_config", "rke_config.machine_global_config"]),
        (&TERRAFORM, &["machine_selector_config", "rke_config.machine_selector_config"]),
    ],
    // `rancher2_cluster` has an `rke_config` too, and is certain of that alone.
    confidence: Confidence::Chosen,
    args_keys: &[],
};

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    fragment.matching(&CLUES).or_else(|| fragment.matching(&HCL_CLUES))
}

const fn settings_in(format: Format) -> Kind {
    Kind {
        format,
        args_at,
        is_part_of_another: true,
        hints: RANCHER_HINTS,
        ..Kind::new("config.yaml", "", &settings::SCHEMA, &contents::RANCHER_SETTINGS)
    }
}

const fn provided(name: &'static str, group: &'static str) -> Kind {
    Kind {
        version_field: |root| root.at("spec.version"),
        args_at: provider_args_at,
        is_free_text: cluster_api::is_free_text,
        node_setup: super::cluster_api::setup,
        referrers: &cluster_api::REFERRERS,
        links: crate::installers::cluster_api::links::of,
        hints: HINTS,
        ..Kind::new(name, group, &SCHEMA, &contents::PROVIDERS)
    }
}

fn provider_args_at(parent: &str, field: &str) -> Option<ArgsField> {
    let component = match (parent, field) {
        ("kubeAPIServer", "extraArgs") | (_, "kubeAPIServerArg") => Component::ApiServer,
        ("kubeControllerManager", "extraArgs") | (_, "kubeControllerManagerArgs") => {
            Component::ControllerManager
        }
        ("kubeScheduler", "extraArgs") | (_, "kubeSchedulerArgs") => Component::Scheduler,
        ("customConfig", "extraArgs") => Component::Etcd,
        ("kubelet", "extraArgs") | (_, "kubeletArgs") => Component::Kubelet,
        ("kubeProxy", "extraArgs") | (_, "kubeProxyArgs") => Component::Proxy,
        _ => return None,
    };
    Some(ArgsField { component, form: ArgsForm::Strings })
}

/// Most of a Rancher cluster is about its machines and add-ons. Terraform's strings of settings are documents of their own.
fn is_read_for_flags(field: &str) -> bool {
    const FIELDS: &str = "spec kubernetesVersion rkeConfig machineGlobalConfig machineSelectorConfig config \
        localClusterAuthEndpoint enabled kubernetes_version local_auth_endpoint";
    FIELDS.split(' ').any(|own| own == field) || settings::find(field).is_some()
}
