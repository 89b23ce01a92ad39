//! What changes from one input or release to another.

mod commands;
mod files_as_flags;
mod pairing;
mod risks;
mod running;
mod scope;
mod upgrade;

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::api::{Diagnostic, Release, Unchecked, publish};
use crate::base::{Component, NodeRole, Source, named_enum};
use crate::diagnostic::{Code, Problem, Severity};
use crate::model::{Conversion, Options};
use crate::pipeline::{self, Analysis};
use crate::privacy::Scrubber;

pub use commands::flags;
pub use risks::same_encryption;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The first release that each side was checked against.
    pub before: Option<Release>,
    pub after: Option<Release>,
    /// Only the commands that differ.
    pub commands: Vec<CommandChange>,
    /// The problems of the new config that the old one does not have.
    pub new_problems: Vec<Diagnostic>,
    /// Risks of the change itself, even if both configs are valid.
    pub risks: Vec<Risk>,
    /// Flags that a running command has but its configuration doesn't, as a snippet to paste.
    pub hand_edits: Option<Conversion>,
    /// What could not be checked in the new config.
    #[serde(default)]
    pub unchecked: Vec<Unchecked>,
    /// What was compared: components, files, and the releases on the way. Each is a noun phrase.
    #[serde(default)]
    pub compared: Vec<String>,
    /// What could not be compared, and why. Each is a noun phrase.
    #[serde(default)]
    pub not_compared: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CommandChange {
    pub component: Component,
    pub node: NodeRole,
    pub group: Option<String>,
    pub changes: Vec<Change>,
    /// Different flags changed order, which makes no difference to the component.
    pub is_shuffled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Without dashes.
    pub flag: String,
    pub kind: ChangeKind,
    /// One value for each use of the flag.
    pub before: Vec<String>,
    pub after: Vec<String>,
}

named_enum! {
    ChangeKind {
        Added "added",
        Removed "removed",
        Changed "changed",
        Reordered "reordered",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Risk {
    pub severity: Severity,
    pub message: String,
}

impl Risk {
    fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into() }
    }
}

impl Comparison {
    /// Removes secrets, and what was found once for each node.
    fn tidy(&mut self, scrubber: &Scrubber) {
        let mut seen = HashSet::new();
        let mut is_first = |text: &mut String| {
            *text = scrubber.scrub(std::mem::take(text));
            seen.insert(text.clone())
        };
        self.risks.retain_mut(|risk| is_first(&mut risk.message));
        self.compared.retain_mut(&mut is_first);
        self.not_compared.retain_mut(&mut is_first);
    }
}

/// Each side is a set of sources with its options. Either may be a running Pod or command line.
pub fn compare(before: (&[Source], &Options), after: (&[Source], &Options)) -> Comparison {
    let (mut old, mut new) = (pipeline::run(before.0, before.1), pipeline::run(after.0, after.1));
    let (old_options, new_options) =
        (running::aligned(before.1, &old, &new), running::aligned(after.1, &new, &old));
    old = old_options.as_ref().map_or(old, |options| pipeline::run(before.0, options));
    new = new_options.as_ref().map_or(new, |options| pipeline::run(after.0, options));
    on_same_release(&mut old, before, &mut new, after);

    let mut comparison = Comparison::default();
    files_as_flags::expand(&mut old.invocations, &mut new.invocations, &mut comparison);
    running::on_same_node(&mut old.invocations, &mut new.invocations);
    let pairs = pairing::pairs(&old.invocations, &new.invocations);
    let obstacle = scope::obstacle(&old, &new, &pairs);
    if scope::are_readable(&old, &new) {
        comparison.commands = flags(&old.invocations, &new.invocations);
        comparison.risks.extend(running::risk(&old.invocations, &new.invocations));
        comparison.hand_edits = running::hand_edits(&old.invocations, &new.invocations, &comparison.commands);
    }
    let mut on_the_way = upgrade::Way::default();
    if let Some(reason) = obstacle {
        comparison.risks.push(Risk::new(Severity::Error, format!("nothing was compared, because {reason}")));
    } else {
        scope::describe(&old, &new, &pairs, &mut comparison);
        files_as_flags::name_other_settings(&pairs, &mut comparison);
        risks::find(&old, &new, &pairs, &mut comparison);
        on_the_way = upgrade::Way::walk((before, &old), (after, &new), &pairs);
    }
    retain_new(&mut new.problems, &old.problems);
    on_the_way.report(&mut new.problems, &mut comparison);
    comparison.tidy(&Scrubber::new(&[before.0, after.0]));
    old.problems.clear();
    let (old, new) = (publish::report(old), publish::report(new));
    (comparison.new_problems, comparison.unchecked) = (new.diagnostics, new.unchecked);
    Comparison {
        before: old.releases.into_iter().next(),
        after: new.releases.into_iter().next(),
        ..comparison
    }
}

type Side<'a> = (&'a [Source], &'a Options);

/// Two inputs without a version are compared on the earlier of their assumed releases, so that no
/// change comes from the guess. They stay apart only if that release gives the other one more errors.
fn on_same_release<'a>(old: &mut Analysis<'a>, before: Side<'a>, new: &mut Analysis<'a>, after: Side<'a>) {
    let (Some(old_minor), Some(new_minor)) = (old.assumed_minor(), new.assumed_minor()) else { return };
    let (later, (sources, options)) = match old_minor.cmp(&new_minor) {
        Ordering::Less => (new, after),
        Ordering::Greater => (old, before),
        Ordering::Equal => return,
    };
    let errors =
        |analysis: &Analysis| analysis.problems.iter().filter(|one| one.severity == Severity::Error).count();
    let mut earlier = pipeline::run_assuming(sources, options, Some(old_minor.min(new_minor)));
    if errors(&earlier) <= errors(later) {
        earlier.problems.extend(later.problems.drain(..).filter(|one| one.code == Code::LaterRelease));
        *later = earlier;
    }
}

/// Keeps the problems that `old` does not have.
fn retain_new(problems: &mut Vec<Problem>, old: &[Problem]) {
    let mut known: HashMap<_, usize> = HashMap::new();
    old.iter().for_each(|problem| *known.entry(identity(problem)).or_default() += 1);
    problems.retain(|problem| match known.get_mut(&identity(problem)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    });
}

/// Identifies a problem regardless of its line and of the release.
fn identity(problem: &Problem) -> (Code, Severity, String) {
    let is_release = |word: &&str| word.starts_with("1.") || word.starts_with("3.");
    let without_releases = || problem.message.split(' ').filter(|word| !is_release(word)).collect();
    (problem.code, problem.severity, problem.subject.clone().unwrap_or_else(without_releases))
}
