//! The Talos release that a config is checked against.

use super::ID;
use super::kinds::version_of;
use crate::base::{InstallerVersion, Sources, Span};
use crate::diagnostic::{Code, Problem, Problems, UncheckedKind};
use crate::model::Options;
use crate::schema::{Consumer, Scalars};
use crate::syntax::Node;

const fn version(minor: u16, patch: u16) -> InstallerVersion {
    InstallerVersion::new(1, minor).with_patch(patch)
}

const NEWEST: u16 = 14;
const OLDEST: u16 = 9;
const FIRST_TO_CHECK_IMAGES: u16 = 11;
const FIRST_WITH_LISTS: u16 = 13;
const FIRST_WITH_KUBE_DOCUMENTS: u16 = 14;

/// One for each minor release, newest first.
pub const KNOWN: [InstallerVersion; 6] =
    [version(14, 0), version(13, 9), version(12, 11), version(11, 6), version(10, 9), version(9, 6)];
const REJECTS: [&str; 6] = [
    "Talos 1.14 will reject this config",
    "Talos 1.13 will reject this config",
    "Talos 1.12 will reject this config",
    "Talos 1.11 will reject this config",
    "Talos 1.10 will reject this config",
    "Talos 1.9 will reject this config",
];

#[derive(Clone, Copy)]
pub struct Release {
    pub version: InstallerVersion,
    /// The nearest minor release that is known.
    pub minor: u16,
    /// The install image that names it, if one does.
    span: Span,
    is_chosen: bool,
}

impl Release {
    fn new(version: InstallerVersion, span: Span, is_chosen: bool) -> Self {
        let minor = (OLDEST..=NEWEST).rfind(|minor| InstallerVersion::new(1, *minor) <= version);
        Self { version, minor: minor.unwrap_or(OLDEST), span, is_chosen }
    }

    pub fn chosen(options: &Options) -> Option<Self> {
        Some(Self::new(*options.installer_versions.get(ID.0)?, Span::NONE, true))
    }

    /// The release in the tag of a main document's install image.
    pub fn named_by(main: &Node) -> Option<Self> {
        let image = main.at("machine.install.image");
        let (_, tag) = image.text()?.split('@').next()?.rsplit_once(":v")?;
        Some(Self::new(tag.parse().ok()?, image.key, false))
    }

    /// The newest stable release, unless one of these documents is of a kind that only a later one has.
    pub fn assumed<'a>(mut roots: impl Iterator<Item = &'a Node>) -> Self {
        let is_new = |root: &Node| {
            version_of(root.get("kind").text_or("")).is_some_and(|version| version.releases.first() == NEWEST)
        };
        Self::new(KNOWN[usize::from(!roots.any(is_new))], Span::NONE, false)
    }

    pub fn checks_images(self) -> bool {
        self.minor >= FIRST_TO_CHECK_IMAGES
    }

    pub fn takes_lists(self) -> bool {
        self.minor >= FIRST_WITH_LISTS
    }

    /// The release that gave each component a document also rewrote how it reads patches and builds the components.
    pub fn has_kube_documents(self) -> bool {
        self.minor >= FIRST_WITH_KUBE_DOCUMENTS
    }

    pub fn consumer(self) -> Consumer {
        Consumer {
            strict_merges: false,
            has_fixed_schema: true,
            scalars: Scalars::AsTyped,
            how_to_repeat: if self.takes_lists() {
                "write one key, with a list of the values"
            } else {
                "keep only one of them; from Talos 1.13, the value can be a list"
            },
            ..Consumer::strict(REJECTS[usize::from(NEWEST - self.minor)])
        }
    }

    pub fn reject<'a>(self, problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
        self.consumer().reject(problems, node, reason)
    }

    /// Why this release was used, as a note for a diagnostic that depends on it.
    pub fn reason(self, sources: &Sources) -> String {
        let why = if self.is_chosen {
            "the version that you chose".to_owned()
        } else if self.span.is_none() {
            "because the input has no install image that names a version".to_owned()
        } else {
            format!(
                "the version of the install image on line {}{}",
                sources.line(self.span),
                sources.of_file(self.span)
            )
        };
        format!("checked against Talos {}, {why}", self.version)
    }

    /// A patch already names its release where it says what it leaves out.
    pub fn report_doubt(self, place: Span, is_whole: bool, problems: &mut Problems) {
        if is_whole && !self.is_chosen && self.span.is_none() {
            let what = format!("any Talos release but {}, as no install image names one", self.version);
            problems.not_checked(UncheckedKind::Release, place, what);
        }
        if !(version(OLDEST, 0)..version(NEWEST + 1, 0)).contains(&self.version) {
            let message =
                format!("there is no data for Talos {}, so 1.{} is used instead", self.version, self.minor);
            problems.add(Code::Unverified, self.span.or(place), message);
        }
    }
}
