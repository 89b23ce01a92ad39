//! What a caller hands in.

use serde::{Deserialize, Serialize};

use crate::version::Version;

/// A named text. The name is only shown: content decides the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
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
}

impl Options {
    pub(crate) fn ip(&self) -> &str {
        self.node_ip.as_deref().unwrap_or("<node-ip>")
    }

    pub(crate) fn host_name(&self) -> String {
        self.node_name.as_deref().map_or("<node-name>".into(), |name| name.trim().to_lowercase())
    }
}
