//! The public entry points, and the report that they return.

mod explanations;
mod node_titles;
pub mod publish;
mod releases;
mod report;

use crate::base::{InstallerVersion, Source};
use crate::model::Options;
use crate::{installers, pipeline};

pub use releases::{ReleaseResult, releases};
pub use report::*;

/// Checks the sources as one set of documents, and renders every command line that they describe.
pub fn analyze(sources: &[Source], options: &Options) -> Report {
    publish::report(pipeline::run(sources, options))
}

/// Like `analyze`, but faster, because it leaves `commands` and `encryption` empty.
pub fn check(sources: &[Source], options: &Options) -> Report {
    publish::problems_only(pipeline::run(sources, options))
}

/// The installers whose behaviour depends on their own version, each with the versions that kubeargs
/// knows, newest first. `Options::installer_versions` overrides the default, and a version that the input names.
pub fn installer_versions() -> Vec<(&'static str, &'static [InstallerVersion])> {
    let all = installers::ALL.iter().map(|installer| installer.about());
    all.filter(|about| !about.versions.is_empty()).map(|about| (about.id.0, about.versions)).collect()
}

impl Source {
    /// Returns a copy with each secret replaced by asterisks, safe to show with a diagnostic. Lines and
    /// columns are unchanged.
    pub fn masked(&self) -> Self {
        Self::new(self.name(), crate::privacy::mask(self.text()))
    }
}
