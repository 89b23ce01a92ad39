//! Which of kubeadm's fields a link may keep.

use super::patches::ADD_ONS;
use crate::base::Component;
use crate::installers::static_pod::pod::POD;
use crate::model::Content::{self, Environment, File, Flags, Harmless, Secret};
use crate::model::{Contents, Kind, OBJECT};
use crate::rules::files::component_config::KUBELET;

pub static CONTENTS: Contents = Contents::new(&[OBJECT, FIELDS]);

pub static OF_PATCH_FILE: Contents = Contents::new(&[&[(File(target_of_patch), "content")]]);

/// Cluster API has these too.
pub const FIELDS: &[(Content, &str)] = &[
    (Flags, "extraArgs kubeletExtraArgs"),
    (Environment, "extraEnvs"),
    (Secret, "token tlsBootstrapToken certificateKey"),
    (
        Harmless,
        "advertiseAddress apiServerEndpoint caCertHashes caCertPath caFile certFile certSANs certificatesDir \
         clusterName configMapKeyRef.key containerName controlPlaneEndpoint criSocket dataDir directory dnsDomain \
         effect encryptionAlgorithm endpoints featureGates.* fieldPath fileKeyRef.key groups hostPath httpEndpoints \
         ignorePreflightErrors imagePullPolicy imageRepository imageTag keyFile kubeConfigPath kubernetesVersion \
         mountPath path pathType peerCertSANs podSubnet resource secretKeyRef.key serverCertSANs serviceSubnet \
         skipPhases SkipPhases taints.key taints.value ttl unmountFlags usages volumeName",
    ),
];

/// The kind that a file patches, if it looks like a patch.
pub fn patched_kind(path: &str, text: &str) -> Option<&'static Kind> {
    let name = path.rsplit('/').next().filter(|name| name.ends_with(".yaml") || name.ends_with(".json"))?;
    // A file such as `etcd-backup.yaml` has a patch's name too.
    let is_for_pod = Component::ALL.iter().any(|one| name.starts_with(one.as_str()))
        && (path.contains("patch")
            || ["spec:", "spec\":", "/spec/", "metadata"].iter().any(|key| text.contains(key)));
    if name.starts_with("kubeletconfiguration") { Some(&KUBELET) } else { is_for_pod.then_some(&POD) }
}

/// For a file that is named like a patch. kubeadm ignores one without a target, so that can hold anything.
fn target_of_patch(name: &str, _: &str) -> Option<&'static Kind> {
    // The add-ons have a Pod's fields in their template.
    let mut of_pods = Component::ALL.iter().map(|one| one.as_str()).chain(ADD_ONS);
    if name.starts_with("kubeletconfiguration") {
        Some(&KUBELET)
    } else {
        of_pods.any(|target| name.starts_with(target)).then_some(&POD)
    }
}
