//! How one input fares on each Kubernetes release.

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Unchecked, check};
use crate::base::{Order, Source, Version};
use crate::catalog::{self, Evidence};
use crate::diagnostic::Code;
use crate::model::Options;

/// The result of checking an input against one release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReleaseResult {
    pub version: Version,
    pub evidence: Evidence,
    /// `analyze` uses this release, because it was chosen, named by the input, or assumed. If the input names
    /// several, this is the first, and the result has each part of the input on its own release.
    pub is_current: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: Vec<Unchecked>,
}

/// Checks the sources against every minor release that kubeargs has data for, and against their own.
/// The oldest comes first. An input that can't be checked at all gets only one result, which says why.
pub fn releases(sources: &[Source], options: &Options) -> Vec<ReleaseResult> {
    let own = check(sources, options);
    let newest = Version::newest_of(catalog::NEWEST_DOCUMENTED);
    let current =
        own.releases.first().map(|release| release.version).or(options.kubernetes_version).unwrap_or(newest);
    let is_over_limit = own.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::LimitExceeded);

    let mut versions = vec![current];
    if !own.documents.is_empty() && !is_over_limit {
        let minors = catalog::oldest_measured()..=catalog::NEWEST_DOCUMENTED;
        versions.extend(minors.filter(|minor| *minor != current.minor).map(Version::newest_of));
        versions.order_by_key(|version| version.minor);
    }
    let result = |version: Version| {
        let report = match version == current && own.releases.len() > 1 {
            true => own.clone(),
            false => check(sources, &Options { kubernetes_version: Some(version), ..options.clone() }),
        };
        ReleaseResult {
            version,
            evidence: catalog::evidence(version.minor),
            is_current: version == current,
            diagnostics: report.diagnostics,
            unchecked: report.unchecked,
        }
    };
    versions.into_iter().map(result).collect()
}
