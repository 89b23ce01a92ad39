//! Applies every fix of an input.
//!
//! Each trial takes all fixes that don't overlap, and is kept only if all of them work. If not, each group of
//! documents that went wrong tries half as many, down to the one fix that is at fault. So the number of trials
//! depends on the faults of one cluster, and not on the number of clusters.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::groups::Groups;
use super::trial::{Bench, Candidate, Group, Outcome, candidates};
use super::{Attempt, uncovered_note};
use crate::base::{Location, Order, Source, limits};
use crate::diagnostic::{Code, Problem, Severity};
use crate::features::guard::Original;
use crate::model::Options;
use crate::privacy::Scrubber;
use crate::syntax::edit::Edit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fixed {
    pub text: String,
    /// Extra files that the fixed config needs. Their names are their paths on the node.
    pub files: Vec<Source>,
    pub applied: Vec<FixSummary>,
    /// The fixes that work, but are not safe.
    pub withheld: Vec<FixSummary>,
    /// False if the limit on work was reached. Fixing the result goes on from there.
    pub is_finished: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FixSummary {
    pub code: Code,
    /// In the text as it was before any fix.
    pub location: Location,
    pub title: String,
    /// Which values are gone and why, and which errors the fix uncovers.
    pub notes: Vec<String>,
}

/// Applies all safe fixes, and the others too if `includes_unsafe`.
pub fn fix_all(source: &Source, options: &Options, includes_unsafe: bool) -> Fixed {
    let mut sources = vec![source.clone()];
    let mut run = Run {
        original: Original::new(source),
        includes_unsafe,
        groups: None,
        progress: Progress::default(),
        applied: Vec::new(),
        withheld: Vec::new(),
        uncovered: Vec::new(),
        budget: Some(limits::FIX_ALL_BYTES),
    };
    while let Some((text, files)) = run.next_pass(&Bench::new(&sources, options)) {
        sources[0] = Source::new(source.name(), text);
        sources.extend(files);
    }
    run.uncovered.into_iter().for_each(|one| run.applied[one.fix].notes.push(one.note));
    let scrubber = Scrubber::new(&[std::slice::from_ref(source)]);
    let scrub = |summary: FixSummary| FixSummary {
        title: scrubber.scrub(summary.title),
        notes: summary.notes.into_iter().map(|note| scrubber.scrub(note)).collect(),
        ..summary
    };
    Fixed {
        files: sources.split_off(1),
        text: sources[0].text().to_owned(),
        applied: run.applied.into_iter().map(scrub).collect(),
        withheld: run.withheld.into_iter().map(|(_, summary)| scrub(summary)).collect(),
        is_finished: run.budget.is_some(),
    }
}

/// Identifies a problem from one pass to the next, by its place in the original text.
type Key = (usize, Code, String);

fn key_of(problem: &Problem, original: &Original, text: &str) -> Key {
    (original.span(text, problem.span).start, problem.code, problem.message.clone())
}

struct Run<'a> {
    original: Original<'a>,
    includes_unsafe: bool,
    groups: Option<Groups>,
    progress: Progress,
    applied: Vec<FixSummary>,
    withheld: Vec<(Key, FixSummary)>,
    /// The uncovered errors that no later fix has mended.
    uncovered: Vec<Uncovered>,
    /// How many more bytes may be checked. `None` once that was not enough.
    budget: Option<usize>,
}

struct Uncovered {
    /// Without its place, which a fix beside it may change.
    error: (Group, Code, String),
    /// The index of the fix that uncovered it.
    fix: usize,
    note: String,
}

#[derive(Default)]
struct Progress {
    /// Fixed or withheld. No problem is fixed twice, so the run always ends.
    settled: HashSet<Key>,
    /// How many of a problem's candidates have failed.
    failures: HashMap<Key, usize>,
    /// A fix was applied since the failures were last tried.
    may_retry: bool,
    most_fixes: HashMap<Group, usize>,
    /// Set after a failure that no group could be blamed for.
    most_groups: Option<usize>,
}

struct Task<'a> {
    key: Key,
    group: Group,
    problem: &'a Problem,
    attempts: Vec<Attempt>,
}

type Picks<'a> = HashMap<Group, Vec<(&'a Key, Candidate<'a>)>>;

impl Run<'_> {
    /// Returns the text after the next trial that succeeds, and the files that it adds.
    fn next_pass(&mut self, bench: &Bench) -> Option<(String, Vec<Source>)> {
        self.groups.get_or_insert_with(|| Groups::of(&bench.before));
        self.forget_mended(bench);
        let tasks = self.tasks(bench);
        loop {
            let (picks, in_order) = self.progress.pick(&tasks);
            if picks.is_empty() {
                if !std::mem::take(&mut self.progress.may_retry) || self.progress.failures.is_empty() {
                    return None;
                }
                self.progress.failures.clear();
                continue;
            }
            self.budget = self.budget?.checked_sub(bench.text().len().max(limits::FIX_LEAST_BYTES));
            self.budget?;
            let outcome = match bench.run(&in_order, &|offset| self.group_at(offset)) {
                Ok(outcome) => outcome,
                Err(failed) => {
                    for (key, _) in self.progress.narrow_down(&picks, failed) {
                        *self.progress.failures.entry(key.clone()).or_default() += 1;
                    }
                    continue;
                }
            };
            let needs_review = in_order.iter().filter(|one| one.attempt.needs_review);
            let mut risky = outcome.changed.clone();
            risky.extend(needs_review.map(|one| self.group_at(one.problem.span.start)));
            if self.includes_unsafe || risky.is_empty() {
                return self.keep(&picks, &in_order, outcome, bench.text());
            }
            for (key, candidate) in self.progress.narrow_down(&picks, risky) {
                self.progress.settled.insert(key.clone());
                self.withheld.push((key.clone(), self.summary(&candidate, bench.text())));
            }
        }
    }

    fn group_at(&self, offset: usize) -> Group {
        self.groups.as_ref().map_or(0, |groups| groups.at(self.original.history.back(offset)))
    }

    /// One fix can also mend problems that it was not made for. The summary must not name those as open.
    fn forget_mended(&mut self, bench: &Bench) {
        let fixable: HashSet<Key> =
            bench.fixable().map(|one| key_of(one, &self.original, bench.text())).collect();
        self.withheld.retain(|(key, _)| fixable.contains(key));
        let identity = |one: &Problem| (self.group_at(one.span.start), one.code, one.message.clone());
        let present: HashSet<_> = bench.before.problems.iter().map(identity).collect();
        // A doubt turns into an error with another message if the fix makes an earlier release the assumed one.
        let errors = bench.before.problems.iter().filter(|one| one.severity == Severity::Error);
        let faulty: HashSet<Group> = errors.map(|one| self.group_at(one.span.start)).collect();
        self.uncovered.retain(|Uncovered { error: error @ (group, code, _), .. }| {
            present.contains(error) || *code == Code::Unverified && faulty.contains(group)
        });
    }

    fn tasks<'a>(&self, bench: &'a Bench) -> Vec<Task<'a>> {
        let key = |problem: &Problem| key_of(problem, &self.original, bench.text());
        let task = |problem: &'a Problem| {
            let key = Some(key(problem)).filter(|key| !self.progress.settled.contains(key))?;
            Some(Task {
                key,
                group: self.group_at(problem.span.start),
                problem,
                attempts: bench.attempts(problem),
            })
        };
        bench.fixable().filter_map(task).collect()
    }

    fn summary(&self, candidate: &Candidate, text: &str) -> FixSummary {
        FixSummary {
            code: candidate.problem.code,
            location: self.original.sources.locate(self.original.span(text, candidate.problem.span)),
            title: candidate.attempt.title.clone(),
            notes: self.original.notes(text, &candidate.attempt.departures),
        }
    }

    fn keep(
        &mut self,
        picks: &Picks,
        in_order: &[Candidate],
        outcome: Outcome,
        text: &str,
    ) -> Option<(String, Vec<Source>)> {
        let after = self.original.after(text, &outcome.edited)?;
        let mut fix_of_group = HashMap::new();
        for candidate in in_order {
            fix_of_group.insert(self.group_at(candidate.problem.span.start), self.applied.len());
            self.applied.push(self.summary(candidate, text));
        }
        for (group, error) in outcome.uncovered {
            let note = uncovered_note(&after, &outcome.edited.text, &error);
            let error = (group, error.code, error.message);
            self.uncovered.push(Uncovered { error, fix: fix_of_group[&group], note });
        }
        self.progress.succeed(picks);
        self.original = after;
        Some((outcome.edited.text, outcome.edited.files))
    }
}

impl Progress {
    /// The next trial, by group and in the order of the tasks.
    fn pick<'a>(&self, tasks: &'a [Task]) -> (Picks<'a>, Vec<Candidate<'a>>) {
        let (mut picks, mut in_order) = (Picks::new(), Vec::new());
        for task in tasks.iter().filter(|task| !self.settled.contains(&task.key)) {
            let failures = self.failures.get(&task.key).copied().unwrap_or(0);
            let Some(&candidate) = candidates(task.problem, &task.attempts).get(failures) else { continue };
            let has_room = match picks.get(&task.group) {
                None => self.most_groups.is_none_or(|most| picks.len() < most),
                Some(others) => {
                    self.most_fixes.get(&task.group).is_none_or(|most| others.len() < *most)
                        && others.iter().all(|(_, other)| go_together(other, &candidate))
                }
            };
            if has_room {
                picks.entry(task.group).or_default().push((&task.key, candidate));
                in_order.push(candidate);
            }
        }
        (picks, in_order)
    }

    /// Makes the next trial smaller. Returns the candidates that are now known to be at fault.
    fn narrow_down<'a>(
        &mut self,
        picks: &Picks<'a>,
        blamed: HashSet<Group>,
    ) -> Vec<(&'a Key, Candidate<'a>)> {
        let mut suspects: Vec<Group> =
            picks.keys().copied().filter(|group| picks.len() == 1 || blamed.contains(group)).collect();
        suspects.order();
        if suspects.is_empty() {
            self.most_groups = Some(picks.len() / 2);
        }
        let narrow = |group: Group| match picks[&group][..] {
            [only] => Some(only),
            ref several => {
                self.most_fixes.insert(group, several.len() / 2);
                None
            }
        };
        suspects.into_iter().filter_map(narrow).collect()
    }

    fn succeed(&mut self, picks: &Picks) {
        self.settled.extend(picks.values().flatten().map(|(key, _)| (*key).clone()));
        for most in self.most_fixes.values_mut().chain(&mut self.most_groups) {
            *most = most.saturating_mul(2);
        }
        self.may_retry = true;
    }
}

/// Warnings wait until the errors near them are fixed, because those can hide what a warning's fix must know.
fn go_together(one: &Candidate, other: &Candidate) -> bool {
    let is_error = |candidate: &Candidate| candidate.problem.severity == Severity::Error;
    let is_apart = |a: &Edit, b: &Edit| match a.start == a.end || b.start == b.end {
        true => a.end < b.start || b.end < a.start,
        false => a.end <= b.start || b.end <= a.start,
    };
    is_error(one) == is_error(other)
        && one.attempt.edits.iter().all(|a| other.attempt.edits.iter().all(|b| is_apart(a, b)))
}
