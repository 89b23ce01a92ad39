//! Kubernetes versions.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A Kubernetes 1.x release. Without a patch number, it means the newest patch of that minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version {
    pub(crate) minor: u16,
    pub(crate) patch: Option<u16>,
}

impl Version {
    /// The 34 of 1.34.3.
    pub fn minor(self) -> u16 {
        self.minor
    }

    pub(crate) fn newest_of(minor: u16) -> Self {
        Self { minor, patch: None }
    }

    pub(crate) fn has_patch(self, patch: u16) -> bool {
        self.patch.is_none_or(|own| own >= patch)
    }
}

/// Accepts `1.34`, `v1.34.3` and suffixed forms such as `v1.31.6-rancher1-1`.
impl FromStr for Version {
    type Err = ParseVersionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match numbers(text).as_deref() {
            Some(&[1, minor]) => Ok(Self { minor, patch: None }),
            Some(&[1, minor, patch]) => Ok(Self { minor, patch: Some(patch) }),
            _ => Err(ParseVersionError),
        }
    }
}

/// The dotted numbers of a version, without a leading `v` or a suffix.
pub(super) fn numbers(text: &str) -> Option<Vec<u16>> {
    let text = text.trim();
    let core = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next()?;
    core.split('.').map(|number| number.parse().ok()).collect()
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "1.{}", self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(out, ".{patch}"))
    }
}

impl TryFrom<String> for Version {
    type Error = ParseVersionError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseVersionError;

impl fmt::Display for ParseVersionError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("expected a Kubernetes version such as 1.34 or v1.34.3")
    }
}

impl std::error::Error for ParseVersionError {}
