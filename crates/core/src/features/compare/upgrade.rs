//! A cluster goes through every minor release on the way, so a config must work on each of them.

use std::collections::{HashMap, HashSet};

use super::pairing::{Pair, matched};
use super::{Comparison, Risk, Side, identity, retain_new};
use crate::base::{Span, Version};
use crate::catalog::{self, Target, VersionSource};
use crate::diagnostic::wording::list;
use crate::diagnostic::{Problem, Severity};
use crate::model::{Arg, Options};
use crate::pipeline::{self, Analysis};

#[derive(Default)]
pub struct Way {
    /// The minor releases between the old one and the new one.
    minors: Vec<u16>,
    failures: Vec<Failure>,
    downgrades: Vec<Risk>,
    /// Why some releases on the way were not checked.
    gap: Option<&'static str>,
}

/// An error that the old config gets on the way.
struct Failure {
    problem: Problem,
    line: usize,
    minors: Vec<u16>,
    /// The new config has this error too. If not, it has another one.
    is_shared: bool,
}

/// The move of one command from a release to another.
struct Step<'a> {
    from: Target,
    to: Target,
    args: &'a [Arg],
}

impl Way {
    pub fn walk((before, old): (Side, &Analysis), (after, new): (Side, &Analysis), pairs: &[Pair]) -> Self {
        let mut steps: Vec<Step> = matched(pairs)
            .map(|(old, new)| Step { from: old.target, to: new.target, args: &old.args })
            .collect();
        if let ([], Some(&from), Some(&to)) = (&steps[..], old.targets.first(), new.targets.first()) {
            steps.push(Step { from, to, args: &[] });
        }
        steps.retain(|step| step.to.source != VersionSource::Assumed);
        let mut way = Self { downgrades: steps.iter().filter_map(downgrade).collect(), ..Self::default() };
        way.gap = steps.iter().find_map(gap);
        let mut places = HashMap::new();
        for minor in catalog::oldest_measured()..=catalog::NEWEST_DOCUMENTED {
            let passes = |step: &&Step| step.from.minor() < minor && minor < step.to.minor();
            if !steps.iter().any(|step| passes(&step)) {
                continue;
            }
            way.minors.push(minor);
            let mut errors = new_errors(before, minor, old);
            if !steps.iter().all(|step| passes(&step)) {
                // Some clusters never run this release, so only the flags of the others count.
                let flags: HashSet<Span> =
                    steps.iter().filter(passes).flat_map(|step| step.args).map(|arg| arg.name_span).collect();
                errors.retain(|error| flags.contains(&error.span));
            }
            if errors.is_empty() {
                continue;
            }
            // Either config may be the one that runs on this release.
            let of_new: HashSet<_> = new_errors(after, minor, old).iter().map(identity).collect();
            if of_new.is_empty() {
                continue;
            }
            for problem in errors {
                let is_shared = of_new.contains(&identity(&problem));
                let index = *places.entry((problem.span, identity(&problem))).or_insert(way.failures.len());
                if index == way.failures.len() {
                    let line = old.sources.line(problem.span);
                    way.failures.push(Failure { problem, line, minors: Vec::new(), is_shared });
                }
                way.failures[index].minors.push(minor);
            }
        }
        way
    }

    /// An error that lasts is among `new_problems`, and gets a note. The others become risks.
    pub fn report(mut self, new_problems: &mut [Problem], comparison: &mut Comparison) {
        comparison.risks.append(&mut self.downgrades);
        comparison.not_compared.extend(self.gap.map(str::to_owned));
        if self.minors.is_empty() {
            return;
        }
        comparison.compared.push(format!("the config on each release on the way: {}", names(&self.minors)));
        let shared = self.failures.iter().rev().filter(|failure| failure.is_shared);
        let starts: HashMap<_, u16> = shared.map(|one| (identity(&one.problem), one.minors[0])).collect();
        let mut lasting = HashSet::new();
        for problem in new_problems.iter_mut().filter(|problem| problem.severity == Severity::Error) {
            if let Some(minor) = starts.get(&identity(problem)) {
                problem.note(format!("this first breaks on the way, at Kubernetes 1.{minor}"));
            }
            lasting.insert(identity(problem));
        }
        for Failure { problem, line, minors, is_shared } in self.failures {
            let (releases, message) = (names(&minors), &problem.message);
            if !is_shared {
                let message = format!(
                    "neither config works on Kubernetes {releases}, which the upgrade goes through; in the old one, {message} (line {line})"
                );
                comparison.risks.push(Risk::new(Severity::Warning, message));
            } else if !lasting.contains(&identity(&problem)) {
                let message = format!(
                    "on the way, at Kubernetes {releases}, {message} (line {line} of the old config)"
                );
                comparison.risks.push(Risk::new(Severity::Error, message));
            }
        }
    }
}

/// The errors that a config has on this release, and that the old config does not have today.
fn new_errors((sources, options): Side, minor: u16, old: &Analysis) -> Vec<Problem> {
    let options = Options { kubernetes_version: Some(Version::newest_of(minor)), ..options.clone() };
    let mut problems = pipeline::run(sources, &options).problems;
    problems.retain(|problem| problem.severity == Severity::Error);
    retain_new(&mut problems, &old.problems);
    problems
}

fn gap(Step { from, to, .. }: &Step) -> Option<&'static str> {
    let mut between = from.minor().saturating_add(1)..to.minor();
    if from.source == VersionSource::Assumed {
        Some("the releases since the one that you run, because the old input names no version")
    } else if between.any(|minor| catalog::nearest_known(minor) != minor) {
        Some("the releases on the way for which kubeargs has no data")
    } else {
        None
    }
}

fn downgrade(Step { from, to, .. }: &Step) -> Option<Risk> {
    let is_earlier_patch = from.version.patch.zip(to.version.patch).is_some_and(|(from, to)| to < from);
    let (severity, consequence) = if from.source == VersionSource::Assumed {
        return None;
    } else if to.minor() < from.minor() {
        (
            Severity::Warning,
            ", which Kubernetes does not support: the earlier release may not read what the later one stored",
        )
    } else if to.minor() == from.minor() && is_earlier_patch {
        (Severity::Note, "")
    } else {
        return None;
    };
    Some(Risk::new(
        severity,
        format!("this is a downgrade from {} to {}{consequence}", from.version, to.version),
    ))
}

fn names(minors: &[u16]) -> String {
    list(minors.iter().map(|minor| format!("1.{minor}")), "and")
}
