//! Applies attempts to a copy of the text, checks the result, and says which clusters they fail in.

use std::collections::{HashMap, HashSet};

use super::Attempt;
use crate::base::{Source, Span};
use crate::diagnostic::{Code, Problem, Remedy, Severity};
use crate::features::compare;
use crate::features::guard::{Edited, Guard, Refusal};
use crate::model::{Encryption, Invocation, Options};
use crate::pipeline::{self, Analysis};
use crate::syntax::edit::{Edit, Text, apply};
use crate::syntax::lines::lines;

/// Identifies documents that affect each other. Attempts in different groups are judged apart.
pub type Group = usize;

/// The group of what has no place in the text.
const NOWHERE: Group = usize::MAX;

/// A text that is about to be fixed.
pub struct Bench<'a> {
    /// The text, and then the files beside it, such as those that earlier fixes have added.
    pub sources: &'a [Source],
    options: &'a Options,
    pub before: Analysis<'a>,
    guard: Guard<'a>,
}

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub problem: &'a Problem,
    pub attempt: &'a Attempt,
    may_uncover: bool,
}

pub struct Outcome {
    pub edited: Edited,
    pub other_edits: Vec<(String, Vec<Edit>)>,
    /// The errors that the fixed problems had hidden. Their spans refer to the edited text.
    pub uncovered: Vec<(Group, Problem)>,
    /// The groups whose flags or encryption have changed.
    pub changed: HashSet<Group>,
    pub invocations: Vec<Invocation>,
}

/// The ways to fix a problem, best first. One that uncovers an error is taken only if no other works.
pub fn candidates<'a>(problem: &'a Problem, attempts: &'a [Attempt]) -> Vec<Candidate<'a>> {
    let all = |may_uncover| attempts.iter().map(move |attempt| Candidate { problem, attempt, may_uncover });
    match (can_hide_errors(problem), attempts) {
        (false, _) => all(false).collect(),
        (true, [_]) => all(true).collect(),
        (true, _) => all(false).chain(all(true)).collect(),
    }
}

/// What is misspelt, misplaced or of the wrong type is not checked any further. After any other fix, a new
/// error is the fix's own doing.
pub fn can_hide_errors(problem: &Problem) -> bool {
    use Remedy::{Delete, DropItem, KeepAll, Mount, Restore};
    let changes_settings = matches!(
        problem.remedy,
        None | Some(Delete(..) | DropItem { .. } | KeepAll(_) | Restore { .. } | Mount { .. })
    );
    // A document of a misspelt kind gets only a warning.
    let is_ignored =
        problem.code == Code::IgnoredField && matches!(problem.remedy, Some(Remedy::Replace { .. }));
    (problem.severity == Severity::Error || is_ignored) && !changes_settings
}

impl<'a> Bench<'a> {
    pub fn new(sources: &'a [Source], options: &'a Options) -> Self {
        Self {
            sources,
            options,
            before: pipeline::run(sources, options),
            guard: Guard::new(sources, options),
        }
    }

    pub fn text(&self) -> &'a str {
        self.sources[0].text()
    }

    /// How many bytes a trial checks.
    pub fn size(&self) -> usize {
        self.sources.iter().map(|source| source.text().len()).sum()
    }

    pub fn sources_after(&self, edited: &Edited) -> Vec<Source> {
        [Source::with_first_text(self.sources, &edited.text), edited.files.clone()].concat()
    }

    /// Errors come first, because a value is validated only once its type is right.
    pub fn fixable(&self) -> impl Iterator<Item = &Problem> {
        let own = || {
            self.before
                .problems
                .iter()
                .filter(|one| one.remedy.is_some() && one.span.start <= self.text().len())
        };
        own().filter(|one| is_error(one)).chain(own().filter(|one| !is_error(one)))
    }

    pub fn attempts(&self, problem: &Problem) -> Vec<Attempt> {
        let attempts =
            problem.remedy.as_ref().and_then(|remedy| super::attempts(&self.before, self.text(), remedy));
        let mut attempts = attempts.unwrap_or_default();
        for attempt in &mut attempts {
            attempt.file = attempt.file.take().map(|file| self.with_free_name(&file));
        }
        attempts
    }

    /// Gives a patch a name that no file with another text has.
    fn with_free_name(&self, file: &Source) -> Source {
        let (stem, ending) = file.name().split_at(file.name().rfind('+').unwrap_or(file.name().len()));
        let (mut named, mut number) = (file.clone(), 1);
        while self.namesake(&named).is_some_and(|other| other.text() != file.text()) {
            number += 1;
            named = Source::new(format!("{stem}-{number}{ending}"), file.text());
        }
        named
    }

    fn namesake(&self, file: &Source) -> Option<&Source> {
        self.sources.iter().find(|other| other.base_name() == file.base_name())
    }

    /// `group_at` takes an offset of the text. The error has the groups that went wrong, as far as that is known.
    pub fn run(
        &self,
        all: &[Candidate],
        group_at: &dyn Fn(usize) -> Group,
    ) -> Result<Outcome, HashSet<Group>> {
        let group_of = |candidate: &Candidate| group_at(candidate.problem.span.start);
        let edits = all.iter().flat_map(|one| one.attempt.edits.clone()).collect();
        let departures: Vec<_> = all.iter().flat_map(|one| one.attempt.departures.clone()).collect();
        let files = all.iter().filter_map(|one| one.attempt.file.clone()).collect();
        let mut edited = self.guard.apply(edits, &departures, files).map_err(|refusal| match refusal {
            Refusal::Loses(spans) => spans.iter().map(|span| group_at(span.start)).collect(),
            Refusal::Overlap | Refusal::Unreadable => HashSet::new(),
        })?;

        // The file is there already if this fix was undone.
        edited.files.retain(|file| self.namesake(file).is_none_or(|other| other.text() != file.text()));
        let mut sources = self.sources_after(&edited);
        let other_edits = self.edit_others(all, &mut sources).ok_or_else(HashSet::new)?;
        let is_new =
            |file: &Source| sources.iter().filter(|other| other.base_name() == file.base_name()).count() == 1;
        if !edited.files.iter().all(is_new) {
            return Err(all.iter().filter(|one| one.attempt.file.is_some()).map(group_of).collect());
        }
        let after = pipeline::run_assuming(&sources, self.options, self.before.assumed_minor());
        let old = Side { analysis: &self.before, text: self.text(), group_at };
        let new =
            Side { analysis: &after, text: &edited.text, group_at: &|at| group_at(edited.history.back(at)) };

        let mut failed = HashSet::new();
        let mut remaining = old.count_problems();
        for candidate in all {
            let count = remaining.entry(old.identity(candidate.problem)).or_default();
            *count = count.saturating_sub(1);
            let expected = candidate.attempt.expected.as_ref();
            if expected.is_some_and(|values| !values.is_met(&self.before, &after, &edited.history)) {
                failed.insert(group_of(candidate));
            }
        }
        let mut of_group: HashMap<Group, Vec<&Candidate>> = HashMap::new();
        all.iter().for_each(|one| of_group.entry(group_of(one)).or_default().push(one));
        let mut uncovered = Vec::new();
        for problem in &after.problems {
            let identity @ (group, ..) = new.identity(problem);
            let suspects = of_group.get(&group).map_or(&[][..], Vec::as_slice);
            if remaining.get_mut(&identity).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
                || !may_be_error(problem, &after)
                    && suspects.iter().all(|one| one.problem.code != problem.code)
            {
                continue;
            }
            match suspects {
                [only] if only.uncovers(problem, &self.before, &after) => {
                    uncovered.push((group, problem.clone()))
                }
                _ => _ = failed.insert(group),
            }
        }
        if !failed.is_empty() {
            return Err(failed);
        }
        let changed = changed_groups(&old, &new);
        Ok(Outcome { uncovered, changed, invocations: after.invocations, edited, other_edits })
    }

    /// These edits only add fields, so they need no guard.
    fn edit_others(&self, all: &[Candidate], sources: &mut [Source]) -> Option<Vec<(String, Vec<Edit>)>> {
        let mut other_edits = Vec::new();
        for (file, source) in self.before.sources.files().iter().zip(sources).skip(1) {
            let (place, mut edits) = (Span::new(file.start, file.end()), Vec::new());
            let additions = all.iter().flat_map(|one| &one.attempt.elsewhere);
            for (map, fields) in additions.filter(|(map, _)| place.contains(map.span)) {
                for edit in Text::in_joined(&self.before.sources.joined(), place).add(map, fields)? {
                    edits.push(Edit { start: edit.start - file.start, end: edit.end - file.start, ..edit });
                }
            }
            if !edits.is_empty() {
                *source = source.with_text(&apply(source.text(), &mut edits)?);
                other_edits.push((source.name().to_owned(), edits));
            }
        }
        Some(other_edits)
    }
}

fn is_error(problem: &Problem) -> bool {
    problem.severity == Severity::Error
}

/// Without a version, a new doubt can make an earlier release the assumed one, where it is an error.
fn may_be_error(problem: &Problem, analysis: &Analysis) -> bool {
    is_error(problem) || problem.code == Code::Unverified && analysis.assumed_minor().is_some()
}

impl Candidate<'_> {
    fn uncovers(&self, error: &Problem, before: &Analysis, after: &Analysis) -> bool {
        let is_unchanged = (error.code, &error.message) == (self.problem.code, &self.problem.message);
        // A field that is unknown in its new place too was not mended, unless a second fix finishes the job.
        let is_still_astray =
            matches!(error.code, Code::UnknownField | Code::UnknownFlag | Code::DuplicateKey)
                && error.remedy.is_none()
                && after.sources.text(error.span) == before.sources.text(self.problem.span);
        self.may_uncover
            && may_be_error(error, after)
            && error.code.can_be_ignored()
            && !is_unchanged
            && !is_still_astray
    }
}

/// An analysis from before or after the edits.
struct Side<'a> {
    analysis: &'a Analysis<'a>,
    text: &'a str,
    group_at: &'a dyn Fn(usize) -> Group,
}

type Identity<'a> = (Group, Code, &'a str);

impl<'a> Side<'a> {
    fn group_of(&self, span: Span) -> Group {
        if span.start <= self.text.len() { (self.group_at)(span.start) } else { NOWHERE }
    }

    fn identity(&self, problem: &'a Problem) -> Identity<'a> {
        (self.group_of(problem.span), problem.code, &problem.message)
    }

    fn count_problems(&self) -> HashMap<Identity<'a>, usize> {
        let mut counts = HashMap::new();
        self.analysis.problems.iter().for_each(|one| *counts.entry(self.identity(one)).or_default() += 1);
        counts
    }

    fn effects(&self) -> HashMap<Group, Effects<'a>> {
        let mut effects: HashMap<Group, Effects> = HashMap::new();
        for invocation in &self.analysis.invocations {
            let place = written_spans(invocation).find(|span| span.start <= self.text.len());
            let flags = invocation.args.iter().map(|arg| &*arg.text).collect();
            effects.entry(self.group_of(place.unwrap_or(Span::NONE))).or_default().flags.push(flags);
        }
        let line_ends: Vec<usize> = lines(self.text).map(|line| line.end() - 1).collect();
        for file in &self.analysis.encryption {
            let group = line_ends.get(file.location.line - 1).map_or(NOWHERE, |end| (self.group_at)(*end));
            effects.entry(group).or_default().encryption.push(file.clone());
        }
        effects
    }
}

#[derive(Default)]
struct Effects<'a> {
    flags: Vec<Vec<&'a str>>,
    encryption: Vec<Encryption>,
}

fn changed_groups(old: &Side, new: &Side) -> HashSet<Group> {
    let (old, new, none) = (old.effects(), new.effects(), Effects::default());
    let has_changed = |group: &Group| {
        let [old, new] = [&old, &new].map(|side| side.get(group).unwrap_or(&none));
        old.flags != new.flags || !compare::same_encryption(&old.encryption, &new.encryption)
    };
    old.keys().chain(new.keys()).copied().filter(has_changed).collect()
}

/// The places in the input that a command's flags come from.
pub fn written_spans(invocation: &Invocation) -> impl Iterator<Item = Span> {
    let args = invocation.args.iter().chain(invocation.dropped.iter().map(|dropped| &dropped.arg));
    args.flat_map(|arg| [arg.name_span, arg.value_span]).filter(|span| !span.is_none())
}
