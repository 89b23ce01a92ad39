//! What a caller hands in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::report::{Component, named_enum};
use crate::version::Version;

/// A named text. The name is only shown: content decides the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_partial: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), is_partial: false }
    }

    /// Marks the text as a part, such as a kustomize patch, so that what it leaves out is no fault.
    pub fn into_partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    /// Decodes UTF-8 or UTF-16. What can't be decoded becomes U+FFFD.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        Self::new(
            name,
            match bytes {
                [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => utf16(u16::from_le_bytes),
                [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => utf16(u16::from_be_bytes),
                // The strict check is much the faster one.
                _ => str::from_utf8(bytes)
                    .map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned),
            },
        )
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same source with stars over each secret, fit to be quoted beside a diagnostic.
    /// Lines and columns are unchanged.
    pub fn masked(&self) -> Self {
        Self::new(&self.name, crate::secrets::mask(&self.text))
    }
}

/// Start from `Options::default()`, and set what differs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Overrides the version that the input names.
    pub kubernetes_version: Option<Version>,
    /// The machine's address, where the input sets none.
    pub node_ip: Option<String>,
    /// The machine's host name, where the input sets none.
    pub node_name: Option<String>,
    /// Values for clusterctl's `${NAME}` and Terraform's `var.NAME`.
    pub variables: BTreeMap<String, String>,
    /// What a fragment is, where the guess is wrong. Documents with a `kind` are not affected.
    pub read_as: Option<ReadAs>,
}

named_enum! {
    /// A format, or the component that bare flags belong to.
    ReadAs {
        Kubeadm "kubeadm",
        KubeadmInit "kubeadm-init",
        KubeadmJoin "kubeadm-join",
        ClusterApi "cluster-api",
        ClusterApiWorker "cluster-api-worker",
        Rke "rke",
        Encryption "encryption",
        Pod "pod",
        KubeletConfiguration "kubelet-configuration",
        ApiServer "kube-apiserver",
        ControllerManager "kube-controller-manager",
        Scheduler "kube-scheduler",
        Etcd "etcd",
        Kubelet "kubelet",
        Proxy "kube-proxy",
    }
}

impl ReadAs {
    pub(crate) fn kind(self) -> Option<&'static str> {
        Some(match self {
            Self::Kubeadm => "ClusterConfiguration",
            Self::KubeadmInit => "InitConfiguration",
            Self::KubeadmJoin => "JoinConfiguration",
            Self::ClusterApi => "KubeadmControlPlane",
            Self::ClusterApiWorker => "KubeadmConfigTemplate",
            Self::Rke => "cluster.yml",
            Self::Encryption => "EncryptionConfiguration",
            Self::Pod => "Pod",
            Self::KubeletConfiguration => "KubeletConfiguration",
            _ => return None,
        })
    }

    pub(crate) fn component(self) -> Option<Component> {
        Component::run_by(self.as_str())
    }
}

impl Options {
    pub(crate) fn ip(&self) -> &str {
        self.node_ip.as_deref().unwrap_or("<node-ip>")
    }

    pub(crate) fn host_name(&self) -> String {
        self.node_name.as_deref().map_or("<node-name>".into(), |name| name.trim().to_lowercase())
    }
}
