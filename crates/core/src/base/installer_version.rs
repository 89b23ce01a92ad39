//! The version of an installer itself, as opposed to that of the Kubernetes it installs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct InstallerVersion {
    major: u16,
    minor: u16,
    patch: u16,
}

impl InstallerVersion {
    pub(crate) const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor, patch: 0 }
    }

    pub(crate) const fn with_patch(self, patch: u16) -> Self {
        Self { patch, ..self }
    }
}

/// Accepts `0.32`, `v0.32.0` and suffixed forms such as `0.33.0-alpha`.
impl FromStr for InstallerVersion {
    type Err = ParseInstallerVersionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match super::version::numbers(text).as_deref() {
            Some(&[major, minor]) => Ok(Self::new(major, minor)),
            Some(&[major, minor, patch]) => Ok(Self { major, minor, patch }),
            _ => Err(ParseInstallerVersionError),
        }
    }
}

impl fmt::Display for InstallerVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

impl TryFrom<String> for InstallerVersion {
    type Error = ParseInstallerVersionError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<InstallerVersion> for String {
    fn from(version: InstallerVersion) -> Self {
        version.to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseInstallerVersionError;

impl fmt::Display for ParseInstallerVersionError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("expected a version such as 0.32 or v0.32.0")
    }
}

impl std::error::Error for ParseInstallerVersionError {}
