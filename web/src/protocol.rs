//! The requests that the page sends to its worker, and how the worker handles them.

use kubeargs_core::{
    Code, Comparison, ConvertTo, LinkError, Options, ReleaseResult, Replaced, Report, Severity, Snapshot,
    Source, Version, analyze, check, compare, convert_together, fixes_together, releases, suggest,
};
use serde::{Deserialize, Serialize};

use crate::markdown;
use crate::shared::Shared;
use crate::workspace::UNTITLED;

/// The name of the comparison's second text. No file can have it.
pub const SECOND_SIDE: &str = "/new config";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Returns a `Report`.
    Analyze,
    /// Returns `Suggestions` for a line and a column.
    Suggest(usize, usize),
    /// Returns a list of `Fix`.
    Fixes,
    /// Returns a `Conversion` or a `ConvertError`, for the file at this position.
    Convert(ConvertTo, usize),
    /// Returns a list of `Verdict`, or why there is none.
    Releases,
    /// Returns a `Compared`.
    Compare,
    /// Returns a `SharedLink`.
    Share(Included),
}

impl Task {
    /// The editor waits for each of its requests, so none may be dropped.
    pub fn is_awaited(&self) -> bool {
        matches!(self, Self::Suggest(..))
    }
}

/// How the input fares on one release.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub version: Version,
    pub is_current: bool,
    pub errors: usize,
    /// The first error, or else what the data for this release is too thin to judge.
    pub reason: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Compared {
    pub comparison: Comparison,
    /// The second text's own problems, if there is one.
    pub second_side: Option<Shared<Report>>,
}

/// What a link contains besides what is known to be harmless.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Included {
    pub everything: bool,
    /// Positions in `SharedLink::replaced`.
    pub items: Vec<usize>,
}

impl Included {
    pub fn has_all(&self, items: &[usize]) -> bool {
        items.iter().all(|item| self.items.contains(item))
    }

    /// Includes all of these items, or none if they are all included already.
    pub fn with_toggled(&self, items: &[usize]) -> Self {
        let mut new = self.clone();
        new.items.retain(|item| !items.contains(item));
        new.items.extend(if self.has_all(items) { &[] } else { items });
        new
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedLink {
    pub fragment: Result<String, LinkError>,
    pub snapshot: Snapshot,
    pub included: Included,
    pub replaced: Vec<Replaced>,
    /// For a bug report. It doesn't include the link.
    pub markdown: String,
}

pub fn respond((task, input): (Task, Snapshot)) -> String {
    let (sources, options) = (input.sources(), &input.options);
    match task {
        Task::Analyze => to_json(&analyze(&sources, options)),
        Task::Suggest(line, column) => to_json(&suggest(&sources[0], options, line, column)),
        Task::Fixes => to_json(&fixes_together(&sources, options)),
        Task::Convert(to, file) => to_json(&convert_together(&sources, file, options, to)),
        Task::Releases => to_json(&verdicts(&sources, options)),
        Task::Compare => to_json(&compared(&sources, &input)),
        Task::Share(included) => to_json(&shared_link(input, included)),
    }
}

fn verdicts(sources: &[Source], options: &Options) -> Result<Vec<Verdict>, &'static str> {
    /// More would keep the worker from the user's next request for seconds.
    const MAX_BYTES: usize = 200_000;
    if sources.iter().map(|source| source.text().len()).sum::<usize>() > MAX_BYTES {
        return Err("This is too large to check on every release at once. Choose a version above.");
    }
    let results = releases(sources, options);
    let is_unreadable =
        |result: &ReleaseResult| result.diagnostics.iter().any(|one| one.code == Code::Syntax);
    if results.len() == 1 || results.iter().all(is_unreadable) {
        return Err("Other releases are checked once there is a config that can be read.");
    }
    Ok(results.iter().map(verdict).collect())
}

fn verdict(result: &ReleaseResult) -> Verdict {
    let errors = || result.diagnostics.iter().filter(|one| one.severity == Severity::Error);
    let doubt = || result.diagnostics.iter().find(|one| one.code == Code::Unverified);
    Verdict {
        version: result.version,
        is_current: result.is_current,
        errors: errors().count(),
        reason: errors().next().or_else(doubt).map(|one| one.message.clone()),
    }
}

fn compared(sources: &[Source], input: &Snapshot) -> Compared {
    let (side, mut options) = (input.comparison.clone().unwrap_or_default(), input.options.clone());
    options.kubernetes_version = side.kubernetes_version.or(options.kubernetes_version);
    let second = (!side.text.trim().is_empty()).then(|| [Source::new(SECOND_SIDE, side.text)]);
    let after = second.as_ref().map_or(sources, |second| second);
    Compared {
        comparison: compare((sources, &input.options), (after, &options)),
        second_side: second.map(|second| Shared::new(check(&second, &options))),
    }
}

fn shared_link(mut input: Snapshot, included: Included) -> SharedLink {
    if input.name == UNTITLED && input.other_files.is_empty() {
        input.name.clear();
    }
    let (snapshot, replaced) = match included.everything {
        true => (input, Vec::new()),
        false => input.without_secrets_except(&included.items),
    };
    let (fragment, markdown) = (snapshot.to_fragment(), markdown::render(&snapshot));
    SharedLink { fragment, snapshot, included, replaced, markdown }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
