//! Turns remedies into edits. A fix is offered only if it removes its problem and adds no new error.

mod duplicates;
mod keep_all;
mod list_value;
mod mount;
mod moved_field;
mod moves;
mod values;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::compare::{self, CommandChange};
use crate::base::{Location, Source, limits};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Remedy, Severity};
use crate::model::{Options, Plan, Site};
use crate::pipeline::{self, Analysis};
use crate::secrets::Scrubber;
use crate::syntax::edit::{Departure, Edit, Text, apply};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// The code of the diagnostic that it fixes.
    pub code: Code,
    pub location: Location,
    pub title: String,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
    /// An extra file that the fixed config needs. Its name is its path on the node.
    pub file: Option<Source>,
    /// The fix changes no flags and no encryption settings, and mounts no shared directory as writable.
    pub is_safe: bool,
    pub changes: Vec<CommandChange>,
}

impl Fix {
    /// Returns `None` if the edits don't fit, for example because they were made for different text.
    pub fn apply(&self, text: &str) -> Option<String> {
        apply(text, &mut self.edits.clone())
    }
}

/// Returns the fixes for a source. Each applies to the unchanged source. The work is limited, so a large
/// input with many problems gets only its first fixes.
pub fn fixes(source: &Source, options: &Options) -> Vec<Fix> {
    let mut budget = limits::FIX_BYTES;
    let mut found = Vec::new();
    search(source, options, &mut budget, |fix| {
        found.push(fix);
        found.len() < limits::FIXES
    });
    found
}

/// Returns the first fix that `accepts` allows. Apply it and call this again, until none is left.
pub fn next_fix(source: &Source, options: &Options, accepts: impl Fn(&Fix) -> bool) -> Option<Fix> {
    let mut found = None;
    search(source, options, &mut (limits::FIX_BYTES * 16), |fix| {
        found = Some(fix).filter(&accepts);
        found.is_none()
    });
    found
}

/// One way to fix a problem.
struct Attempt {
    title: String,
    edits: Vec<Edit>,
    departures: Vec<Departure>,
    file: Option<Source>,
    needs_review: bool,
    /// A flag, and the values that every node must then get, in order.
    expected: Option<keep_all::ExpectedValues>,
}

fn search(source: &Source, options: &Options, budget: &mut usize, mut on_fix: impl FnMut(Fix) -> bool) {
    let sources = std::slice::from_ref(source);
    let before = pipeline::run(sources, options);
    let scrubber = Scrubber::new([source.text()].into_iter());
    let mut problems = before.problems.clone();
    // A value is validated only once its type is right, so fix errors first.
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
    for (problem, remedy) in problems.iter().filter_map(|problem| Some((problem, problem.remedy.as_ref()?))) {
        for mut attempt in attempts(&before, source.text(), remedy).unwrap_or_default() {
            let Some(left) = budget.checked_sub(source.text().len()) else { return };
            *budget = left;
            let Some(text) = apply(source.text(), &mut attempt.edits) else { continue };
            let edited: Vec<Source> =
                [Source::new(source.name(), text)].into_iter().chain(attempt.file.clone()).collect();
            let after = pipeline::run_assuming(&edited, options, before.assumed_minor());
            if !is_fixed(&problems, problem, &after)
                || attempt.expected.is_some_and(|expected| !expected.is_met(&before, &after))
            {
                continue;
            }
            let changes = compare::flags(&before.invocations, &after.invocations);
            let is_safe = !attempt.needs_review
                && args_of(&before) == args_of(&after)
                && compare::same_encryption(&before.encryption, &after.encryption);
            let (location, title) = (before.sources.locate(problem.span), scrubber.scrub(attempt.title));
            if !on_fix(Fix {
                code: problem.code,
                location,
                title,
                edits: attempt.edits,
                file: attempt.file,
                is_safe,
                changes,
            }) {
                return;
            }
            break;
        }
    }
}

fn args_of<'a>(analysis: &'a Analysis) -> Vec<Vec<&'a str>> {
    analysis.invocations.iter().map(|one| one.args.iter().map(|arg| &*arg.text).collect()).collect()
}

fn is_fixed(before: &[Problem], problem: &Problem, after: &Analysis) -> bool {
    let mut balance: HashMap<(Code, &str), isize> = HashMap::new();
    for (problems, step) in [(before, 1), (&after.problems[..], -1)] {
        let counted =
            problems.iter().filter(|one| one.severity == Severity::Error || one.code == problem.code);
        counted.for_each(|one| *balance.entry((one.code, &one.message)).or_default() += step);
    }
    balance[&(problem.code, &*problem.message)] > 0 && balance.values().all(|left| *left >= 0)
}

fn attempts(analysis: &Analysis, raw: &str, remedy: &Remedy) -> Option<Vec<Attempt>> {
    let site = |span| Site::at(&analysis.checked, raw, span);
    match remedy {
        Remedy::Replace { span, from, to } => {
            values::replace(&analysis.problems, Text::new(raw, false), *span, from, to)
        }
        Remedy::Quote(span) => values::quote(&analysis.problems, &site(*span)?, *span),
        Remedy::Unquote(span) => values::unquote(&site(*span)?, *span),
        Remedy::Bracket(span) => values::bracket(&site(*span)?, *span),
        Remedy::Fill(key, value) => values::fill(&site(*key)?, value),
        Remedy::DropItem { value, item, reason } => values::drop_item(&site(*value)?, item, reason),
        Remedy::Delete(span, reason) => Some(moves::delete(
            &site(*span)?,
            &format!("Delete {}", quote(Text::new(raw, false).of(*span).trim_matches('"'))),
            reason,
        )),
        Remedy::Merge(key) => duplicates::merge(&site(*key)?),
        Remedy::Flatten { key, component, minor, lists_in } => {
            list_value::attempts(&site(*key)?, *component, *minor, *lists_in)
        }
        Remedy::StartItem(key) => moves::start_item(&site(*key)?),
        Remedy::SwapArgs(key) => moves::swap_args(&site(*key)?),
        Remedy::Indent(key, parents) => moves::indent(&site(*key)?, parents),
        Remedy::Outdent(key, levels) => moves::outdent(&site(*key)?, *levels),
        Remedy::Move(key) => moved_field::attempts(&site(*key)?),
        Remedy::KeepAll(name) => keep_all::attempts(analysis, &site(*name)?, *name, &[]),
        Remedy::Restore { name, items } => keep_all::attempts(analysis, &site(*name)?, *name, items),
        Remedy::Mount { name, path, is_folder, is_output } => {
            mount::attempts(analysis, &site(*name)?, *name, path, *is_folder, *is_output)
        }
    }
}

impl Attempt {
    fn planned(title: String, plan: Plan) -> Self {
        Self {
            departures: plan.departures,
            file: plan.file,
            needs_review: plan.needs_review,
            ..Self::new(title, plan.edits)
        }
    }

    fn new(title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            edits,
            departures: Vec::new(),
            file: None,
            needs_review: false,
            expected: None,
        }
    }
}
