//! Which providers write and read each resource. These types are public.

use serde::{Deserialize, Serialize};

use crate::base::Location;

/// What one EncryptionConfiguration does. It never contains key material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Encryption {
    pub location: Location,
    /// Whether the release loads the file. If not, a running server keeps its old one, and a restart fails.
    pub loads: bool,
    /// One for each resource in the file, and always one for `secrets`.
    pub chains: Vec<Chain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chain {
    pub resource: String,
    /// The matching resource name or wildcard in the file. Without one, the resource is stored in plain text.
    pub rule: Option<String>,
    pub location: Option<Location>,
    /// The first provider encrypts new writes, and all of them can decrypt.
    pub providers: Vec<Provider>,
    pub writes_plain: bool,
    pub reads_plain: bool,
}

/// A provider with one of its keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provider {
    /// `aescbc`, `aesgcm`, `secretbox`, `kms v1`, `kms v2` or `identity`; `unknown` for an item that names none of them.
    pub kind: String,
    /// The name of the key or of the KMS provider. It is part of the stored data.
    pub name: Option<String>,
    pub location: Location,
    /// Distinguishes two keys with the same name. `None` if the input hides the key.
    #[serde(skip)]
    pub(crate) fingerprint: Option<u64>,
    /// Distinguishes what stands for a key that is not in the input: a placeholder, or a KMS endpoint.
    #[serde(skip)]
    pub(crate) reference: Option<u64>,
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

/// Splits a name into the resource and its API group, which is empty for the core group.
pub fn split_resource(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}
