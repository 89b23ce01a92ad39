//! The Kubernetes release that a document is checked against.

use crate::base::{Sources, Span, Version, named_enum};
use crate::syntax::Node;

/// The release that a document is checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub version: Version,
    pub source: VersionSource,
    pub span: Span,
}

named_enum! {
    VersionSource {
        /// The caller chose it.
        Option "option",
        Input "input",
        /// Nothing names a version.
        Assumed "assumed",
    }
}

named_enum! {
    /// How the data behind a result was obtained.
    Evidence {
        /// By running binaries of this minor release.
        Measured "measured",
        /// By reading source and reference pages, which leaves gaps.
        Documented "documented",
        /// Not at all: the nearest release with data is used instead.
        Unknown "unknown",
    }
}

impl Target {
    pub fn named_by(field: &Node) -> Option<Self> {
        let text = field.known_text()?;
        // It may be an image's tag, or one of kubeadm's labels such as `stable-1.33` and `ci/v1.33.4`.
        let text = text
            .split('@')
            .next()?
            .rsplit(['/', ':'])
            .next()?
            .trim_start_matches("stable-")
            .trim_start_matches("latest-")
            .trim_end_matches(".x");
        Some(Self { version: text.parse().ok()?, source: VersionSource::Input, span: field.key })
    }

    pub fn minor(self) -> u16 {
        self.version.minor
    }

    pub fn evidence(self) -> Evidence {
        super::evidence(self.minor())
    }

    /// Why this release was used, as a note for a diagnostic that depends on it.
    pub fn reason(self, sources: &Sources) -> String {
        let why = match self.source {
            VersionSource::Option => "the version that you chose".to_owned(),
            VersionSource::Input => {
                format!("the version on line {}{}", sources.line(self.span), sources.of_file(self.span))
            }
            VersionSource::Assumed => {
                "the newest release with the fewest errors, because the input names no version".to_owned()
            }
        };
        format!("checked against {}, {why}", self.version)
    }
}

impl Version {
    /// The releases that were measured, and the newest patch of every minor with any data. Newest first.
    pub fn known() -> Vec<Self> {
        let minors = (super::oldest_measured()..=super::NEWEST_DOCUMENTED).rev();
        minors
            .flat_map(|minor| [Some(Self::newest_of(minor)), super::measured_version(minor)])
            .flatten()
            .collect()
    }
}
