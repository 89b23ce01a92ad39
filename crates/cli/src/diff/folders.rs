//! Compares each cluster of a folder with itself on another release, or with its other version in a second folder.

use std::path::Path;

use kubeargs_core::{
    Code, Comparison, Diagnostic, Options, Severity, Source, Unchecked, UncheckedKind, compare,
};
use serde::Serialize;

use super::pairing::{self, Pair};
use super::{has_error, kustomize};
use crate::args::{DataFormat, DiffArgs};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::repository::{Findings, Fleet, Input, Repository};
use crate::{Status, input, output, parallel};

#[derive(Serialize)]
pub struct FleetChange {
    pub clusters: Vec<ClusterChange>,
    /// Those of all clusters, each once, and a note for each template that was not checked.
    pub new_problems: Vec<Diagnostic>,
    /// What may change a cluster in a way that kubeargs can't see. Each is a noun phrase.
    pub not_compared: Vec<String>,
}

#[derive(Serialize)]
pub struct ClusterChange {
    pub name: String,
    pub file: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub comparison: Comparison,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It has a new error, or a risk of that severity.
    Breaks,
    /// It has errors, but no new one.
    AlreadyBroken,
    NotKnown,
    Changed,
    Added,
    Removed,
    Unchanged,
}

pub fn run(args: &DiffArgs, options: &[Options; 2]) -> Result<Status> {
    let project = &args.analysis.project;
    let folders = [&*args.before, args.after.as_deref().unwrap_or(&args.before)];
    let real = folders.map(input::real_folder);
    // One folder is often another checkout, so files are judged by their places in the one that is in the project.
    let in_project = &real[usize::from(project.contains(&real[1]))];
    let load = |age: usize, options| {
        let (own, other) = (&real[age], &real[1 - age]);
        let is_excluded = |file: &Path| {
            let is_in_other = other != own && other.starts_with(own) && file.starts_with(other);
            is_in_other || project.excludes(&in_project.join(file.strip_prefix(own).unwrap_or(file)))
        };
        Repository::of_folders(&[folders[age].into()], options, &is_excluded)
    };
    let new = load(1, &options[usize::from(args.after.is_some())]);
    let old = args.after.as_ref().map(|_| load(0, &options[0]));
    let (new_inputs, old_inputs) = (new.inputs(), old.as_ref().map(Repository::inputs));
    let fleet = Fleet::of(&new_inputs, &options[usize::from(old.is_some())]);
    let pairs = match &old_inputs {
        Some(old) => pairing::pairs([&Fleet::of(old, &options[0]).clusters, &fleet.clusters], folders),
        None => fleet.clusters.iter().map(|input| [Some(*input); 2]).collect(),
    };
    if pairs.is_empty() && fleet.templates.is_empty() && new.errors.is_empty() {
        return Err(Error::NothingInFolder(folders[1].into()));
    }

    let mut clusters: Vec<ClusterChange> =
        parallel::map("Compared", &pairs, |pair| compare_pair(*pair, options, project))
            .into_iter()
            .flatten()
            .collect();
    for cluster in clusters.iter_mut().filter(|cluster| cluster.verdict == Verdict::Removed) {
        let moved = Path::new(&cluster.file).strip_prefix(folders[0]).map(|file| folders[1].join(file));
        if fleet.templates.iter().any(|note| moved.as_deref() == Ok(Path::new(&note.location.file))) {
            cluster.verdict = Verdict::NotKnown;
        }
    }
    let mut findings = Findings::default();
    for cluster in &clusters {
        let is_named = |place: &kubeargs_core::Location| place.file != cluster.name;
        findings.add_for(&cluster.name, is_named, cluster.comparison.new_problems.iter().cloned());
    }
    let not_compared = old.iter().flat_map(|old| kustomize::changed_patches([old, &new], folders)).collect();
    let change = FleetChange {
        clusters,
        not_compared,
        new_problems: [findings.into_diagnostics(), fleet.templates].concat(),
    };
    output::print(&match args.format {
        DataFormat::Text => {
            let sources: Vec<&Source> = new.sources().map(|(source, _)| source).collect();
            output::fleet::change(&change, &sources, &output::settings(project))
        }
        DataFormat::Json => output::json(&change)?,
        DataFormat::Yaml => output::yaml(&change)?,
        DataFormat::Markdown => output::markdown::fleet_change(&change),
    })?;
    let breaks = change.clusters.iter().any(|cluster| cluster.verdict == Verdict::Breaks);
    Ok(Status::of(breaks, &new.errors).max(Status::of(false, old.as_ref().map_or(&[], |old| &old.errors))))
}

fn compare_pair(pair: Pair, options: &[Options; 2], project: &Project) -> Option<ClusterChange> {
    let own = pair[1].or(pair[0])?;
    let problems_of = |input: &Input, options| {
        let mut problems = input.set.check(options).diagnostics;
        problems.retain(|problem| !project.ignores(problem.code));
        problems
    };
    let mut comparison = Comparison::default();
    let verdict = match pair {
        [Some(old), Some(new)] => {
            let [before, after] = [old, new].map(|input| input.set.sources());
            if options[0] == options[1] && before.iter().map(identity).eq(after.iter().map(identity)) {
                let is_broken =
                    problems_of(new, &options[1]).iter().any(|one| one.severity == Severity::Error);
                if is_broken { Verdict::AlreadyBroken } else { Verdict::Unchanged }
            } else {
                comparison = compare((&before, &options[0]), (&after, &options[1]));
                new.set.add_ambiguities(&mut comparison.new_problems);
                comparison.new_problems.retain(|problem| !project.ignores(problem.code));
                // A control plane that kubeargs could never read must not block every change.
                let side = (&*before, &options[0]);
                if comparison.compared.is_empty() && compare(side, side).compared.is_empty() {
                    comparison.risks.iter_mut().for_each(|risk| risk.severity = Severity::Warning);
                }
                comparison.not_compared.extend(changed_unchecked_patches(&comparison, &before, &after));
                judge(&comparison, || problems_of(new, &options[1]))
            }
        }
        [None, _] => {
            comparison.new_problems = problems_of(own, &options[1]);
            if has_error(&comparison) { Verdict::Breaks } else { Verdict::Added }
        }
        [_, None] => Verdict::Removed,
    };
    Some(ClusterChange { name: own.set.name().to_owned(), file: own.file.to_owned(), verdict, comparison })
}

/// Names the patch files that have changed, although what they give is not known.
fn changed_unchecked_patches(comparison: &Comparison, before: &[Source], after: &[Source]) -> Vec<String> {
    let is_changed_file = |gap: &&Unchecked| {
        let mut files = after.iter().skip(1).filter(|source| source.name() == gap.location.file);
        let is_new = |source: &Source| before.iter().all(|old| identity(old) != identity(source));
        gap.kind == UncheckedKind::Patch
            && (gap.location.line, gap.location.column) == (1, 1)
            && files.any(is_new)
    };
    comparison
        .unchecked
        .iter()
        .filter(is_changed_file)
        .map(|gap| format!("the change to {}", gap.what))
        .collect()
}

/// The name of a patch or a drop-in decides what it does.
fn identity(source: &Source) -> (Option<&std::ffi::OsStr>, &str) {
    (Path::new(source.name()).file_name(), source.text())
}

fn judge(comparison: &Comparison, all_problems: impl FnOnce() -> Vec<Diagnostic>) -> Verdict {
    let is_compared = !comparison.compared.is_empty();
    if has_error(comparison) {
        Verdict::Breaks
    } else if all_problems().iter().any(|problem| problem.severity == Severity::Error) {
        Verdict::AlreadyBroken
    } else if !is_compared || comparison.new_problems.iter().any(|problem| problem.code == Code::Unverified) {
        Verdict::NotKnown
    } else if comparison.commands.is_empty()
        && comparison.risks.is_empty()
        && comparison.new_problems.is_empty()
    {
        if comparison.not_compared.is_empty() { Verdict::Unchanged } else { Verdict::NotKnown }
    } else {
        Verdict::Changed
    }
}
