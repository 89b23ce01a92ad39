//! Compares a configuration with the manifest or command line that is actually running.

use std::collections::HashSet;

use super::{ChangeKind, CommandChange};
use crate::catalog::VersionSource;
use crate::installers;
use crate::model::{Conversion, Flags, Invocation, Options, SnippetRequest};
use crate::pipeline::Analysis;

/// A side that has no version uses the version of the other side.
pub fn aligned(options: &Options, own: &Analysis, other: &Analysis) -> Option<Options> {
    let named = other.targets.first().filter(|target| target.source != VersionSource::Assumed)?;
    let has_running = own.invocations.iter().chain(&other.invocations).any(|one| one.is_running);
    let is_assumed = own.targets.iter().all(|target| target.source == VersionSource::Assumed);
    (has_running && is_assumed)
        .then(|| Options { kubernetes_version: Some(named.version), ..options.clone() })
}

/// Finds flags that were edited by hand. The next upgrade loses them, because it regenerates the manifests.
pub fn hand_edits(
    before: &[Invocation],
    after: &[Invocation],
    commands: &[CommandChange],
) -> Option<Conversion> {
    let runs = |side: &[Invocation]| !side.is_empty() && side.iter().all(|one| one.is_running);
    let (config, is_running_after) = match (runs(before), runs(after)) {
        (false, true) => (before.first()?, true),
        (true, false) => (after.first()?, false),
        _ => return None,
    };
    let mut request = SnippetRequest {
        version: config.target.version,
        takes_list: Some(config.takes_list),
        flags: Vec::new(),
    };
    let (mut notes, mut done) = (Vec::new(), HashSet::new());
    for command in commands.iter().filter(|command| done.insert(command.component)) {
        let only_configured = if is_running_after { ChangeKind::Removed } else { ChangeKind::Added };
        let (gone, edited): (Vec<_>, Vec<_>) =
            command.changes.iter().partition(|change| change.kind == only_configured);
        let flags: Flags = edited
            .iter()
            .map(|change| {
                (change.flag.clone(), if is_running_after { &change.after } else { &change.before }.clone())
            })
            .collect();
        if !flags.is_empty() {
            request.flags.push((command.component, flags));
        }
        notes.extend(gone.iter().map(|change| {
            format!(
                "{} runs without `--{}`, and the next upgrade puts it back",
                command.component, change.flag
            )
        }));
    }
    let mut conversion = if request.flags.is_empty() {
        Conversion::default()
    } else {
        installers::by_id(config.installer)?.snippet(&request)?
    };
    conversion.notes.extend(notes);
    (conversion != Conversion::default()).then_some(conversion)
}
