//! The kinds of file that kube-apiserver loads.

use crate::model::{Document, Kind};
use crate::schema::Schema;

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kube-apiserver.tsv"));

const GROUP: &str = "apiserver.config.k8s.io";

pub static ENCRYPTION: Kind = Kind::new("EncryptionConfiguration", GROUP, &SCHEMA);
pub static OLD_ENCRYPTION: Kind = Kind::new("EncryptionConfig", "", &SCHEMA);
pub static ADMISSION: Kind = Kind::new("AdmissionConfiguration", GROUP, &SCHEMA);
pub static AUTHENTICATION: Kind = Kind::new("AuthenticationConfiguration", GROUP, &SCHEMA);
pub static AUTHORIZATION: Kind = Kind::new("AuthorizationConfiguration", GROUP, &SCHEMA);
pub static TRACING: Kind = Kind::new("TracingConfiguration", GROUP, &SCHEMA);
static WEBHOOK_ADMISSION: Kind = Kind::new("WebhookAdmissionConfiguration", GROUP, &SCHEMA);
static RESOURCE_QUOTA: Kind = Kind::new("ResourceQuotaConfiguration", GROUP, &SCHEMA);
pub static EGRESS: Kind = Kind::new("EgressSelectorConfiguration", "apiserver.k8s.io", &SCHEMA);
pub static POD_SECURITY: Kind =
    Kind::new("PodSecurityConfiguration", "pod-security.admission.config.k8s.io", &SCHEMA);

// Many projects have kinds with these two names.
pub static AUDIT_POLICY: Kind = Kind {
    claims: |kind, api_version, root| kind.fits_group(api_version, root.has_any(&["rules", "omitStages"])),
    ..Kind::new("Policy", "audit.k8s.io", &SCHEMA)
};
static EVENT_RATE_LIMIT: Kind = Kind {
    claims: |kind, api_version, root| kind.fits_group(api_version, root.has_any(&["limits"])),
    ..Kind::new("Configuration", "eventratelimit.admission.k8s.io", &SCHEMA)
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

/// The document's kind under its current name.
pub fn current_kind(document: &Document) -> &'static Kind {
    if document.is(&OLD_ENCRYPTION) { &ENCRYPTION } else { document.kind }
}
