//! A configuration against the manifest or the command line that really runs.

use std::collections::HashSet;

use super::{ChangeKind, CommandChange};
use crate::catalog::VersionSource;
use crate::features::convert::snippet::{Flags, Snippet};
use crate::features::convert::{Conversion, ConvertTo};
use crate::model::{Invocation, Options};
use crate::pipeline::Analysis;

/// A side that names no release takes that of the other.
pub fn aligned(options: &Options, own: &Analysis, other: &Analysis) -> Option<Options> {
    let named = other.targets.first().filter(|target| target.source != VersionSource::Assumed)?;
    let has_running = own.invocations.iter().chain(&other.invocations).any(|one| one.is_running);
    let is_assumed = own.targets.iter().all(|target| target.source == VersionSource::Assumed);
    (has_running && is_assumed)
        .then(|| Options { kubernetes_version: Some(named.version), ..options.clone() })
}

/// The next upgrade writes the manifests anew from the configuration.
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
    let to = match config.installer {
        "RKE" => ConvertTo::Rke,
        "Terraform" => ConvertTo::Terraform,
        "kubeadm" => ConvertTo::Kubeadm,
        _ => ConvertTo::ClusterApi,
    };
    let (mut snippet, mut notes, mut done) =
        (Snippet::new(to, config.target.version, config.takes_list), Vec::new(), HashSet::new());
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
            snippet.add(command.component, &flags);
        }
        notes.extend(gone.iter().map(|change| {
            format!(
                "{} runs without `--{}`, and the next upgrade puts it back",
                command.component, change.flag
            )
        }));
    }
    let has_edits = commands.iter().map(|command| command.changes.len()).sum::<usize>() > notes.len();
    let mut conversion = if has_edits { snippet.finish() } else { Conversion::default() };
    conversion.notes.extend(notes);
    (conversion != Conversion::default()).then_some(conversion)
}
