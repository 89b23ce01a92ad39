//! The documents of a machine config, and where each component's settings are in them.

use super::contents;
use super::hints::HINTS;
use crate::base::Component;
use crate::catalog::Target;
use crate::model::{Contents, Format, Hints, Kind, VersionedKind};
use crate::rules::files::component_config::{KUBELET, PROXY, SCHEDULER};
use crate::rules::files::kinds::{AUDIT_POLICY, AUTHENTICATION, ENCRYPTION};
use crate::schema::{ArgsField, ArgsForm, Field, Schema, Shape, Type};
use crate::syntax::Node;

pub static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/talos.tsv"));

pub const API_VERSION: &str = "v1alpha1";

/// A component's section in the main document, and the document that replaces it from 1.14.
pub struct ComponentKeys {
    pub component: Component,
    pub section: &'static str,
    pub document: &'static str,
}

pub const COMPONENT_KEYS: [ComponentKeys; 6] = [
    ComponentKeys {
        component: Component::ApiServer,
        section: "cluster.apiServer",
        document: "KubeAPIServerConfig",
    },
    ComponentKeys {
        component: Component::ControllerManager,
        section: "cluster.controllerManager",
        document: "KubeControllerManagerConfig",
    },
    ComponentKeys {
        component: Component::Scheduler,
        section: "cluster.scheduler",
        document: "KubeSchedulerConfig",
    },
    ComponentKeys { component: Component::Etcd, section: "cluster.etcd", document: "" },
    ComponentKeys { component: Component::Kubelet, section: "machine.kubelet", document: "KubeletConfig" },
    ComponentKeys { component: Component::Proxy, section: "cluster.proxy", document: "KubeProxyConfig" },
];

/// What a generated config has, and what a node assumes. `of` is `pod` or `service`.
pub fn default_subnet(of: &str) -> &'static str {
    if of == "pod" { "10.244.0.0/16" } else { "10.96.0.0/12" }
}

pub static AUDIT_FILE: VersionedKind = (&AUDIT_POLICY, "audit.k8s.io/v1");
pub static AUTHENTICATION_FILE: VersionedKind = (&AUTHENTICATION, "apiserver.config.k8s.io/v1beta1");
pub static ENCRYPTION_FILE: VersionedKind = (&ENCRYPTION, "apiserver.config.k8s.io/v1");
pub static KUBELET_FILE: VersionedKind = (&KUBELET, "kubelet.config.k8s.io/v1beta1");
pub static PROXY_FILE: VersionedKind = (&PROXY, "kubeproxy.config.k8s.io/v1alpha1");
pub static SCHEDULER_FILE: VersionedKind = (&SCHEDULER, "kubescheduler.config.k8s.io/v1");

const fn kind(name: &'static str, contents: &'static Contents) -> Kind {
    Kind {
        claims: |_, api_version, root| is_own_header(api_version, root),
        // The schema's releases are those of Talos.
        is_served: |_, _| Some(true),
        args_at,
        is_free_text: |name, _| contents::is_never_judged(name),
        hints: HINTS,
        ..Kind::new(name, "", &SCHEMA, contents)
    }
}

/// A document of 1.14 that is for one component, or that embeds a file in `config` or `configuration`.
macro_rules! document {
    ($name:literal, $contents:ident $(, $file:ident)?) => {
        Kind {
            version_field: |root| root.get("image"),
            hints: Hints {
                inner_kinds: |field, _, _| if field.starts_with("config") { vec![$($file)?] } else { Vec::new() },
                ..HINTS
            },
            ..kind($name, &contents::$contents)
        }
    };
}

pub static MAIN: Kind = Kind {
    format: Format::Bare,
    claims: |_, _, _| true,
    // The output of `talosctl get machineconfig -o yaml`.
    wrapped_in: |root| match root.at("metadata.type").is("MachineConfigs.config.talos.dev") {
        true => root.get("spec"),
        false => Node::MISSING,
    },
    resembles_values: |root| {
        let has_flags = COMPONENT_KEYS.iter().any(|keys| root.at(keys.section).get("extraArgs").is_map());
        !has_flags && !root.get("version").is(API_VERSION)
    },
    version_field: |root| {
        let components = COMPONENT_KEYS.iter().filter(|keys| keys.component != Component::Etcd);
        let mut images = components.map(|keys| root.at(keys.section).get("image"));
        images.find(|image| Target::named_by(image).is_some()).unwrap_or(Node::MISSING)
    },
    hints: Hints {
        inner_kinds: |field, _, _| match field {
            "auditPolicy" => vec![AUDIT_FILE],
            "config" => vec![SCHEDULER_FILE],
            "extraConfig" => vec![KUBELET_FILE],
            _ => Vec::new(),
        },
        ..HINTS
    },
    ..kind("MachineConfig", &contents::PLAIN)
};
pub static JSON_PATCH: Kind = Kind { format: Format::JsonPatch, ..kind("JSON patch", &contents::PLAIN) };
/// The many documents that have no flags and embed no file.
pub static OTHER: Kind = Kind { format: Format::Family, ..kind("Talos document", &contents::PLAIN) };

static DOCUMENTS: [Kind; 10] = [
    document!("KubeAPIServerConfig", PLAIN),
    document!("KubeControllerManagerConfig", PLAIN),
    document!("KubeSchedulerConfig", WITH_SCHEDULER, SCHEDULER_FILE),
    document!("KubeletConfig", WITH_KUBELET, KUBELET_FILE),
    document!("KubeProxyConfig", WITH_PROXY, PROXY_FILE),
    document!("KubeAdmissionControlConfig", WITH_SERVER_FILE),
    document!("KubeAuditPolicyConfig", WITH_SERVER_FILE, AUDIT_FILE),
    document!("KubeAuthenticationConfig", WITH_SERVER_FILE, AUTHENTICATION_FILE),
    document!("KubeAuthorizerConfig", PLAIN),
    document!("KubeEtcdEncryptionConfig", WITH_SERVER_FILE, ENCRYPTION_FILE),
];

pub const ALL: &[&Kind] = &{
    let [a, b, c, d, e, f, g, h, i, j] = &DOCUMENTS;
    [&MAIN, &JSON_PATCH, &OTHER, a, b, c, d, e, f, g, h, i, j]
};

/// Talos's documents have no API group, and none of a Kubernetes object's fields.
fn is_own_header(api_version: Option<&str>, root: &Node) -> bool {
    let is_known = || !SCHEMA.versions(root.get("kind").text_or("")).is_empty();
    // Other projects have a `v1alpha1` too, but all of Talos's kinds end in `Config`.
    let is_like_own = || root.get("kind").text_or("config").to_lowercase().contains("conf");
    !root.has_any(&["metadata", "spec"])
        && (api_version == Some(API_VERSION) && (is_like_own() || is_known())
            || !api_version.is_some_and(|text| text.contains('/')) && is_known())
}

fn args_at(parent: &str, field: &str) -> Option<ArgsField> {
    let is_parent = |keys: &&ComponentKeys| {
        !parent.is_empty() && (keys.document == parent || keys.section.split('.').nth(1) == Some(parent))
    };
    let keys = COMPONENT_KEYS.iter().filter(|_| field == "extraArgs").find(is_parent)?;
    Some(ArgsField { component: keys.component, form: ArgsForm::MapOrPairs })
}

/// The only version of a kind, if Talos has that kind.
pub fn version_of(kind: &str) -> Option<&'static Field> {
    SCHEMA.versions(kind).first()
}

pub fn type_of(kind: &str) -> &'static Type {
    version_of(kind).map_or(Type::ANY, |version| &version.of)
}

/// The type of a list's items, or of a key's value. It is free-form if the schema has none.
pub fn type_within(parent: &'static Type, key: &str) -> &'static Type {
    match &parent.shape {
        Shape::List(inner) | Shape::Map(inner) => inner,
        _ => SCHEMA
            .fields_within(parent)
            .iter()
            .find(|field| field.name == key)
            .map_or(Type::ANY, |field| &field.of),
    }
}
