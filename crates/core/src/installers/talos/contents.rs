//! Which fields of a machine config a link may keep. It holds the key of every CA, so the list is short.

use crate::model::Content::{self, Document, File, Flags, Harmless, IfPlain, Private, Secret};
use crate::model::Contents;
use crate::rules::files::component_config::{KUBELET, PROXY, SCHEDULER};
use crate::rules::files::kinds::{ADMISSION, AUDIT_POLICY, AUTHORIZATION};

pub static PLAIN: Contents = Contents::new(&[FIELDS]);
pub static WITH_KUBELET: Contents = Contents::new(&[FIELDS, &[(Document(&KUBELET), ".config")]]);
pub static WITH_PROXY: Contents = Contents::new(&[FIELDS, &[(Document(&PROXY), ".config")]]);
pub static WITH_SCHEDULER: Contents = Contents::new(&[FIELDS, &[(Document(&SCHEDULER), ".config")]]);
/// All of the API server's files share one table.
pub static WITH_SERVER_FILE: Contents =
    Contents::new(&[FIELDS, &[(Document(&ADMISSION), ".config .configuration")]]);

const SECRETS: &str = "aescbcEncryptionSecret apiToken apiUrl auth clusterSecret identityToken key passphrase \
    password presharedKey privateKey secret secretboxEncryptionSecret token uniqueToken";

/// The other half of a key pair or of a login, and whatever holds a pair.
const BESIDE_SECRETS: &str = "acceptedCAs aggregatorCA ca cert clientIdentity clusterID crt id issuingCA publicKeys serviceAccount username";

const FREE_TEXT: &str = "args backendExtraConfig baseRuntimeSpecOverrides configFiles contents \
    credentialProviderConfig env environment extraKernelArgs extraManifestHeaders headers manifest overrides pod pods \
    sops variables";

/// A name that starts with a dot is at the top level of a document.
const FIELDS: &[(Content, &str)] = &[
    (Secret, SECRETS),
    (Private, BESIDE_SECRETS),
    (Private, FREE_TEXT),
    (Private, "config configuration flannel.extraArgs"),
    // A number, but notes such as `remark` would pass for a typo of it.
    (Private, "fwMark"),
    (Flags, "extraArgs"),
    (File(|_, _| None), "files.content"),
    (Document(&ADMISSION), "admissionControl.configuration"),
    (Document(&AUDIT_POLICY), "auditPolicy"),
    (Document(&AUTHORIZATION), "webhook"),
    (Document(&KUBELET), "extraConfig"),
    (Document(&SCHEDULER), "scheduler.config"),
    (IfPlain, "labels.* nodeLabels.* nodeTaints.* taints.*"),
    (
        Harmless,
        "$patch $$patch .endpoint advertisedSubnets allowedRoles apiVersion audiences auto certExtraSANs certSANs \
         clusterDNS clusterName controlPlane.endpoint dnsDomain files.path hostPath hostname image issuerURL issuers \
         format kind listenSubnets mode mountPath name op podSubnets serviceSubnets subnet type validSubnets version",
    ),
];

/// People strip these before they paste, in any way that they like.
pub fn is_credential(name: &str) -> bool {
    [SECRETS, BESIDE_SECRETS].iter().any(|names| has(names, name))
}

pub fn is_never_judged(name: &str) -> bool {
    is_credential(name) || has(FREE_TEXT, name)
}

fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}
