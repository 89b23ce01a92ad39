//! What the caller can choose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::{Component, InstallerVersion, Version, named_enum};

/// Start from `Options::default()`, and set the fields that you need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Overrides the version in the input.
    pub kubernetes_version: Option<Version>,
    /// The node's address, if the input doesn't set one.
    pub node_ip: Option<String>,
    /// The node's host name, if the input doesn't set one.
    pub node_name: Option<String>,
    /// Values for clusterctl's `${NAME}` and Terraform's `var.NAME`.
    pub variables: BTreeMap<String, String>,
    /// How to read a fragment, if the guess is wrong. Documents with a `kind` are not affected.
    pub read_as: Option<ReadAs>,
    /// The version of an installer, by the name that `installer_versions` gives it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub installer_versions: BTreeMap<String, InstallerVersion>,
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
        Talos "talos",
        Encryption "encryption",
        Pod "pod",
        KubeletConfiguration "kubelet-configuration",
        ApiServer "kube-apiserver",
        ControllerManager "kube-controller-manager",
        Scheduler "kube-scheduler",
        Etcd "etcd",
        Kubelet "kubelet",
        Proxy "kube-proxy",
        K3s "k3s",
        Rke2 "rke2",
    }
}

impl ReadAs {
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
