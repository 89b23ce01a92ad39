//! The kinds of file that kube-apiserver loads.

use super::contents::OF_SERVER;
use crate::base::Component;
use crate::model::{Document, Kind};
use crate::schema::Schema;
use crate::syntax::Node;

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kube-apiserver.tsv"));
static PLUGIN_SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/admission-plugins.tsv"));

const GROUP: &str = "apiserver.config.k8s.io";

pub static ENCRYPTION: Kind = Kind::new("EncryptionConfiguration", GROUP, &SCHEMA, &OF_SERVER);
pub static OLD_ENCRYPTION: Kind = Kind::new("EncryptionConfig", "", &SCHEMA, &OF_SERVER);
pub static ADMISSION: Kind = Kind::new("AdmissionConfiguration", GROUP, &SCHEMA, &OF_SERVER);
pub static AUTHENTICATION: Kind = Kind::new("AuthenticationConfiguration", GROUP, &SCHEMA, &OF_SERVER);
pub static AUTHORIZATION: Kind = Kind::new("AuthorizationConfiguration", GROUP, &SCHEMA, &OF_SERVER);
pub static TRACING: Kind = Kind::new("TracingConfiguration", GROUP, &SCHEMA, &OF_SERVER);
pub static WEBHOOK_ADMISSION: Kind = Kind::new("WebhookAdmissionConfiguration", GROUP, &SCHEMA, &OF_SERVER);
static OLD_WEBHOOK_ADMISSION: Kind = Kind {
    is_served: |_, minor| (minor >= 36).then_some(false),
    ..Kind::new("WebhookAdmission", GROUP, &PLUGIN_SCHEMA, &OF_SERVER)
};
static VALIDATING_POLICIES: Kind =
    Kind::new("ValidatingAdmissionPolicyConfiguration", GROUP, &PLUGIN_SCHEMA, &OF_SERVER);
static MUTATING_POLICIES: Kind =
    Kind::new("MutatingAdmissionPolicyConfiguration", GROUP, &PLUGIN_SCHEMA, &OF_SERVER);
pub static RESOURCE_QUOTA: Kind = Kind::new("ResourceQuotaConfiguration", GROUP, &SCHEMA, &OF_SERVER);
pub static EGRESS: Kind = Kind::new("EgressSelectorConfiguration", "apiserver.k8s.io", &SCHEMA, &OF_SERVER);
pub static POD_SECURITY: Kind =
    Kind::new("PodSecurityConfiguration", "pod-security.admission.config.k8s.io", &SCHEMA, &OF_SERVER);

// Many projects have kinds with these two names.
pub static AUDIT_POLICY: Kind = Kind {
    claims: |kind, api_version, root| kind.fits_group(api_version, root.has_any(&["rules", "omitStages"])),
    ..Kind::new("Policy", "audit.k8s.io", &SCHEMA, &OF_SERVER)
};
pub static EVENT_RATE_LIMIT: Kind = Kind {
    claims: |kind, api_version, root| kind.fits_group(api_version, root.has_any(&["limits"])),
    ..Kind::new("Configuration", "eventratelimit.admission.k8s.io", &SCHEMA, &OF_SERVER)
};
static OLD_RESOURCE_QUOTA: Kind = Kind {
    claims: |kind, api_version, root| kind.fits_group(api_version, root.has_any(&["limitedResources"])),
    ..Kind::new("Configuration", "resourcequota.admission.k8s.io", &PLUGIN_SCHEMA, &OF_SERVER)
};

pub static SERVER_FILES: &[&Kind] = &[
    &ENCRYPTION,
    &OLD_ENCRYPTION,
    &ADMISSION,
    &AUTHENTICATION,
    &AUTHORIZATION,
    &TRACING,
    &WEBHOOK_ADMISSION,
    &RESOURCE_QUOTA,
    &EGRESS,
    &AUDIT_POLICY,
    &POD_SECURITY,
    &EVENT_RATE_LIMIT,
    &OLD_WEBHOOK_ADMISSION,
    &OLD_RESOURCE_QUOTA,
    &VALIDATING_POLICIES,
    &MUTATING_POLICIES,
];

/// The kinds that each admission plugin reads, the current one first.
pub static PLUGIN_KINDS: [(&str, &[&Kind]); 7] = [
    ("PodSecurity", &[&POD_SECURITY]),
    ("EventRateLimit", &[&EVENT_RATE_LIMIT]),
    ("ResourceQuota", &[&RESOURCE_QUOTA, &OLD_RESOURCE_QUOTA]),
    ("ValidatingAdmissionWebhook", &[&WEBHOOK_ADMISSION, &OLD_WEBHOOK_ADMISSION]),
    ("MutatingAdmissionWebhook", &[&WEBHOOK_ADMISSION, &OLD_WEBHOOK_ADMISSION]),
    ("ValidatingAdmissionPolicy", &[&VALIDATING_POLICIES]),
    ("MutatingAdmissionPolicy", &[&MUTATING_POLICIES]),
];

/// A flag of kube-apiserver that names a file.
pub struct FileFlag {
    pub flag: &'static str,
    pub kind: &'static Kind,
    /// The first minor release that decodes the file strictly.
    pub strict_from: Option<u16>,
}

pub static FILE_FLAGS: [FileFlag; 7] = [
    FileFlag { flag: "encryption-provider-config", kind: &ENCRYPTION, strict_from: Some(31) },
    FileFlag { flag: "admission-control-config-file", kind: &ADMISSION, strict_from: Some(32) },
    FileFlag { flag: "egress-selector-config-file", kind: &EGRESS, strict_from: Some(32) },
    FileFlag { flag: "tracing-config-file", kind: &TRACING, strict_from: Some(32) },
    FileFlag { flag: "authentication-config", kind: &AUTHENTICATION, strict_from: Some(0) },
    FileFlag { flag: "authorization-config", kind: &AUTHORIZATION, strict_from: Some(0) },
    FileFlag { flag: "audit-policy-file", kind: &AUDIT_POLICY, strict_from: None },
];

/// The kind of file that a component's flag names, if kubeargs checks such files.
pub fn kind_named_by(component: Component, flag: &str) -> Option<&'static Kind> {
    let config = match component {
        Component::ApiServer => {
            return FILE_FLAGS.iter().find(|file| file.flag == flag).map(|file| file.kind);
        }
        Component::Kubelet => "KubeletConfiguration",
        Component::Proxy => "KubeProxyConfiguration",
        Component::Scheduler => "KubeSchedulerConfiguration",
        Component::ControllerManager | Component::Etcd => return None,
    };
    super::all_kinds().find(|kind| flag == "config" && kind.name == config)
}

/// The document's kind under its current name.
pub fn current_kind(document: &Document) -> &'static Kind {
    match document.kind {
        kind if *kind == OLD_ENCRYPTION => &ENCRYPTION,
        kind if *kind == OLD_WEBHOOK_ADMISSION => &WEBHOOK_ADMISSION,
        kind if *kind == OLD_RESOURCE_QUOTA => &RESOURCE_QUOTA,
        kind => kind,
    }
}

pub fn is_policy_plugin(kind: &Kind) -> bool {
    *kind == VALIDATING_POLICIES || *kind == MUTATING_POLICIES
}

/// Whether the server reads this file as this kind although it names none.
pub fn needs_no_kind(kind: &Kind, root: &Node) -> bool {
    *kind == TRACING && root.is_map()
        || *kind == AUDIT_POLICY && root.has_any(&["apiVersion"])
        || *kind == ADMISSION && root.has_any(&["imagePolicy", "podNodeSelectorPluginConfig"])
}
