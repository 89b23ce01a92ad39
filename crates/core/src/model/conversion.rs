//! The request and the result of a conversion.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::{Component, Source, Version, named_enum};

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
}
