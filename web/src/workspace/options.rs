//! The user's changes to the options.

use std::net::IpAddr;

use kubeargs_core::{InstallerVersion, Options, ReadAs, Version};

pub enum OptionChange {
    KubernetesVersion(Option<Version>),
    InstallerVersion(&'static str, Option<InstallerVersion>),
    NodeName(Option<String>),
    NodeIp(Option<String>),
    Variable(String, Option<String>),
    ReadAs(Option<ReadAs>),
}

impl OptionChange {
    pub fn apply(self, options: &mut Options) {
        match self {
            Self::KubernetesVersion(version) => options.kubernetes_version = version,
            Self::InstallerVersion(installer, Some(version)) => {
                _ = options.installer_versions.insert(installer.to_owned(), version)
            }
            Self::InstallerVersion(installer, None) => _ = options.installer_versions.remove(installer),
            Self::NodeName(name) => options.node_name = name,
            Self::NodeIp(ip) => options.node_ip = ip,
            Self::Variable(name, Some(value)) => _ = options.variables.insert(name, value),
            Self::Variable(name, None) => _ = options.variables.remove(&name),
            Self::ReadAs(format) => options.read_as = format,
        }
    }
}

pub fn is_ip(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}
