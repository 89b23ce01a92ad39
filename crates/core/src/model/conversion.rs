//! The request and the result of a conversion.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Mount, Setting};
use crate::base::{Component, Source, Version, named_enum};
use crate::syntax::Node;

named_enum! {
    ConvertTo {
        /// In place: kubeadm v1beta3 to v1beta4.
        V1beta4 "v1beta4",
        /// In place: Cluster API v1beta1 to v1beta2.
        V1beta2 "v1beta2",
        /// This target and the next three write the user's own flags as a snippet.
        Kubeadm "kubeadm",
        ClusterApi "cluster-api",
        Rke "rke",
        Terraform "terraform",
        /// In place: `--oidc-*` flags to an AuthenticationConfiguration.
        AuthenticationConfig "authentication-config",
        /// This target and the next write the flags, and the fields that they have settings for, as a `config.yaml`.
        Rke2 "rke2",
        K3s "k3s",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conversion {
    pub text: String,
    /// Extra files that the config needs. Their names are their paths on the node, or start with `./`
    /// if the installer reads them from the user's machine.
    pub files: Vec<Source>,
    /// What was left out, or has changed meaning.
    pub notes: Vec<String>,
}

/// Each flag's values, in order.
pub type Flags = BTreeMap<String, Vec<String>>;

pub struct SnippetRequest {
    pub version: Version,
    /// Whether args are a list of names and values, if the user's own configuration decides that.
    pub takes_list: Option<bool>,
    pub flags: Vec<(Component, Flags)>,
    pub mounts: Vec<(Component, Mount)>,
    /// Items of a Pod's `env`.
    pub environment: Vec<(Component, Node)>,
    /// Only for a target that has settings.
    pub portable: Vec<Setting>,
    /// The nodes that the kubelet's flags are meant for.
    pub kubelets: Kubelets,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kubelets {
    All,
    ControlPlane,
    Workers,
}

impl SnippetRequest {
    pub fn new(version: Version) -> Self {
        Self {
            version,
            takes_list: None,
            flags: Vec::new(),
            mounts: Vec::new(),
            environment: Vec::new(),
            portable: Vec::new(),
            kubelets: Kubelets::All,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.flags.is_empty()
            && self.mounts.is_empty()
            && self.environment.is_empty()
            && self.portable.is_empty()
    }

    pub fn values(&self, component: Component, flag: &str) -> Option<&[String]> {
        self.flags.iter().find(|(own, _)| *own == component)?.1.get(flag).map(Vec::as_slice)
    }

    pub fn mounts_of(&self, component: Component) -> impl Iterator<Item = &Mount> {
        self.mounts.iter().filter(move |(own, _)| *own == component).map(|(_, mount)| mount)
    }

    pub fn environment_of(&self, component: Component) -> impl Iterator<Item = &Node> {
        self.environment.iter().filter(move |(own, _)| *own == component).map(|(_, variable)| variable)
    }
}
