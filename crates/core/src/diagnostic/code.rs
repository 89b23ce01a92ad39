//! The kinds of diagnostic.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    Syntax "syntax" Error,
    DuplicateKey "duplicate-key" Error,
    UnknownField "unknown-field" Error,
    WrongType "wrong-type" Error,
    InvalidValue "invalid-value" Error,
    UnsupportedVersion "unsupported-version" Error,
    UnknownFlag "unknown-flag" Error,
    InvalidFlagValue "invalid-flag-value" Error,
    LimitExceeded "limit-exceeded" Error,
    NothingRecognised "nothing-recognised" Error,
    DeprecatedFlag "deprecated-flag" Warning,
    FlagReordered "flag-reordered" Warning,
    FlagOverridden "flag-overridden" Warning,
    DefaultReplaced "default-replaced" Warning,
    DefaultKept "default-kept" Warning,
    UnreleasedField "unreleased-field" Warning,
    UnmountedPath "unmounted-path" Warning,
    SuspiciousValue "suspicious-value" Warning,
    PlaintextProvider "plaintext-provider" Warning,
    NeedsFeatureGate "needs-feature-gate" Warning,
    UnusedFile "unused-file" Warning,
    StandIn "stand-in" Warning,
    ValueCoerced "value-coerced" Warning,
    Fragment "fragment" Warning,
    Unverified "unverified" Warning,
    IgnoredField "ignored-field" Warning,
    Unresolved "unresolved" Note,
    LockOut "lock-out" Warning,
    LaterRelease "later-release" Warning,
}

impl Code {
    /// False for the codes that mean part of the input was not checked.
    pub fn can_be_ignored(self) -> bool {
        !matches!(self, Self::Syntax | Self::LimitExceeded | Self::NothingRecognised)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl std::str::FromStr for Code {
    type Err = ParseCodeError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let names = || Self::ALL.iter().map(|code| code.as_str());
        let found = Self::ALL.iter().copied().find(|code| code.as_str() == name);
        found.ok_or_else(|| ParseCodeError { near: crate::diagnostic::wording::nearest(name, names()) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseCodeError {
    near: Option<&'static str>,
}

impl fmt::Display for ParseCodeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("there is no such diagnostic code")?;
        self.near.map_or(Ok(()), |near| write!(out, "; did you mean `{near}`?"))
    }
}

impl std::error::Error for ParseCodeError {}
