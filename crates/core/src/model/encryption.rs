//! Which providers write and read each resource. These types are public.

use serde::{Deserialize, Serialize};

use crate::base::Location;

/// What one EncryptionConfiguration does. It never holds a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Encryption {
    pub location: Location,
    /// Whether the release loads the file. If not, a running server keeps its old one, and a restart fails.
    pub loads: bool,
    /// One for each name in the file, and always one for `secrets`.
    pub chains: Vec<Chain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chain {
    pub resource: String,
    /// The name or wildcard in the file that decides. Without one, the resource is stored in plain text.
    pub rule: Option<String>,
    pub location: Option<Location>,
    /// The first one writes, and each of them reads.
    pub providers: Vec<Provider>,
    pub writes_plain: bool,
    pub reads_plain: bool,
}

/// A provider with one of its keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provider {
    /// `aescbc`, `aesgcm`, `secretbox`, `kms v1`, `kms v2` or `identity`.
    pub kind: String,
    /// The name of the key or of the KMS provider. It is part of the stored data.
    pub name: Option<String>,
    pub location: Location,
    /// Tells two keys of one name apart. `None` where the input hides the key.
    #[serde(skip)]
    pub(crate) fingerprint: Option<u64>,
}

impl Encryption {
    /// The chain of any resource, such as `secrets` or `deployments.apps`.
    pub fn chain_for(&self, resource: &str) -> Chain {
        let resource = resource.trim().to_lowercase();
        let (name, group) = split_resource(&resource);
        let ruled_by =
            |rule| self.chains.iter().find(|chain| chain.rule.as_deref().map(split_resource) == Some(rule));
        let found = [(name, group), ("*", group), ("*", "*")].into_iter().find_map(ruled_by).cloned();
        Chain { resource: resource.clone(), ..found.unwrap_or_else(Chain::plain) }
    }
}

impl Chain {
    pub(crate) fn plain() -> Self {
        Self {
            resource: String::new(),
            rule: None,
            location: None,
            providers: Vec::new(),
            writes_plain: true,
            reads_plain: true,
        }
    }
}

impl std::fmt::Display for Provider {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.kind)?;
        self.name.iter().try_for_each(|name| write!(out, " {name}"))
    }
}

/// The resource and its group, which is empty for the core one.
pub fn split_resource(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}
