//! Compares a configuration with the manifest or command line that is actually running.

mod container;
mod same_node;

use std::collections::HashSet;

use super::{ChangeKind, CommandChange, Risk};
use crate::base::Component;
use crate::catalog::VersionSource;
use crate::diagnostic::Severity;
use crate::diagnostic::wording::quote;
use crate::installers;
use crate::model::{Conversion, Flags, Invocation, Options, SnippetRequest, node_identity};
use crate::pipeline::Analysis;

pub use same_node::on_same_node;

/// A side that has no version uses the version of the other side.
pub fn aligned(options: &Options, own: &Analysis, other: &Analysis) -> Option<Options> {
    let named = other.targets.first().filter(|target| target.source != VersionSource::Assumed)?;
    let has_running = own.invocations.iter().chain(&other.invocations).any(|one| one.is_running);
    let is_assumed = own.targets.iter().all(|target| target.source == VersionSource::Assumed);
    (has_running && is_assumed)
        .then(|| Options { kubernetes_version: Some(named.version), ..options.clone() })
}

/// Whether the second side is the running one. `None` unless one side runs and the other is a configuration.
fn runs_after(before: &[Invocation], after: &[Invocation]) -> Option<bool> {
    let runs = |side: &[Invocation]| !side.is_empty() && side.iter().all(|one| one.is_running);
    (runs(before) != runs(after)).then(|| runs(after))
}

/// What the next upgrade may lose, although nobody edited it.
pub fn risk(before: &[Invocation], after: &[Invocation]) -> Option<Risk> {
    let (configured, running) = if runs_after(before, after)? { (before, after) } else { (after, before) };
    let warning =
        container::proxy_warning(configured, running).filter(|_| configured[0].setup.home.is_none());
    Some(Risk::new(Severity::Warning, warning?))
}

/// Finds what was edited by hand. The next upgrade loses it, because it regenerates the manifests.
pub fn hand_edits(
    before: &[Invocation],
    after: &[Invocation],
    commands: &[CommandChange],
) -> Option<Conversion> {
    let is_running_after = runs_after(before, after)?;
    let (configured, running) = if is_running_after { (before, after) } else { (after, before) };
    let config = configured.first()?;
    let mut request =
        SnippetRequest { takes_list: Some(config.takes_list), ..SnippetRequest::new(config.target.version) };
    let marks: HashSet<String> = running.iter().flat_map(node_identity::marks).collect();
    let mut notes = Vec::new();
    for command in commands {
        let only_configured = if is_running_after { ChangeKind::Removed } else { ChangeKind::Added };
        let (gone, edited): (Vec<_>, Vec<_>) =
            command.changes.iter().partition(|change| change.kind == only_configured);
        let flags: Flags = edited
            .iter()
            .map(|change| {
                (change.flag.clone(), if is_running_after { &change.after } else { &change.before }.clone())
            })
            .collect();
        let names_node = |(name, values): &(&String, &Vec<String>)| {
            let is_address = node_identity::ADDRESS_FLAGS.contains(&name.as_str());
            values.iter().any(|value| {
                is_address && node_identity::specific_hosts(value).next().is_some()
                    || marks.iter().any(|mark| node_identity::mentions(value, mark))
            })
        };
        notes.extend(flags.iter().filter(names_node).map(|(name, _)| {
            format!(
                "{} has this node's address or name in it, so keep it out of a config that other nodes share",
                quote(&format!("--{name}"))
            )
        }));
        if !flags.is_empty() {
            add_flags(&mut request, command.component, flags, &mut notes);
        }
        notes.extend(gone.iter().map(|change| {
            format!(
                "{} runs without `--{}`, and the next upgrade puts it back",
                command.component, change.flag
            )
        }));
    }
    if config.setup.home.is_none() {
        container::hand_edits(configured, running, &mut request, &mut notes);
    }
    let mut conversion = if request.is_empty() {
        Conversion::default()
    } else {
        installers::by_id(config.installer)?.snippet(&request)?
    };
    let mut seen = HashSet::new();
    conversion.notes.extend(notes.into_iter().filter(|note| seen.insert(note.clone())));
    (conversion != Conversion::default()).then_some(conversion)
}

/// Adds one node's edits to those of the others.
fn add_flags(request: &mut SnippetRequest, component: Component, flags: Flags, notes: &mut Vec<String>) {
    let Some((_, known)) = request.flags.iter_mut().find(|(own, _)| *own == component) else {
        return request.flags.push((component, flags));
    };
    for (name, values) in flags {
        let flag = quote(&format!("--{name}"));
        if *known.entry(name).or_insert_with(|| values.clone()) != values {
            notes.push(format!(
                "{flag} of {component} differs between the nodes, and only the first value is shown"
            ));
        }
    }
}
