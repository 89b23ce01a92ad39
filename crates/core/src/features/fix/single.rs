//! Finds one fix for each problem, for a user who picks among them.

use super::trial::{Bench, Outcome, can_hide_errors, candidates};
use super::{Attempt, Fix, uncovered_note};
use crate::base::Source;
use crate::diagnostic::Problem;
use crate::features::compare;
use crate::features::guard::Original;
use crate::model::Options;
use crate::privacy::Scrubber;

/// How many more faults in the same place one fix mends.
const FOLLOW_UPS: usize = 3;

/// Stops when `on_fix` returns false, or when `budget` bytes have been checked again.
pub fn search(sources: &[Source], options: &Options, mut budget: usize, on_fix: &mut dyn FnMut(Fix) -> bool) {
    let scrubber = Scrubber::new(&[sources]);
    let mut has_remedy = vec![false; sources.len()];
    for index in 0..sources.len() {
        if index > 0 && !has_remedy[index] {
            continue;
        }
        let sources = Source::with_first(sources, index);
        let bench = Bench::new(&sources, options);
        if index == 0 {
            for problem in bench.before.problems.iter().filter(|problem| problem.remedy.is_some()) {
                has_remedy[bench.before.sources.index_at(problem.span.start)] = true;
            }
        } else {
            budget = budget.saturating_sub(bench.size());
        }
        for problem in bench.fixable() {
            if budget < bench.size() {
                return;
            }
            let Some(mut fix) = fix_for(problem, &bench, options, &mut budget) else { continue };
            fix.title = scrubber.scrub(fix.title);
            fix.notes = fix.notes.into_iter().map(|note| scrubber.scrub(note)).collect();
            if !on_fix(fix) {
                return;
            }
        }
    }
}

fn fix_for(problem: &Problem, bench: &Bench, options: &Options, budget: &mut usize) -> Option<Fix> {
    let source = &bench.sources[0];
    let (attempt, mut outcome) = first_that_works(problem, bench, budget)?;
    let mut original = Original::new(source);
    let mut notes = original.notes(source.text(), &attempt.departures);
    let (mut title, mut is_safe) = (attempt.title, !attempt.needs_review && outcome.changed.is_empty());
    let mut uncovered = take_uncovered(&mut outcome, &original, source.text())?;
    original.history = outcome.edited.history.clone();

    // A follow-up would not see the edits of other files.
    for _ in 0..if outcome.other_edits.is_empty() { FOLLOW_UPS } else { 0 } {
        let Some(index) = uncovered.iter().position(|(error, _)| can_hide_errors(error)) else { break };
        let sources = bench.sources_after(&outcome.edited);
        let bench = Bench::new(&sources, options);
        let is_it = |one: &&Problem| {
            (one.code, &one.message) == (uncovered[index].0.code, &uncovered[index].0.message)
        };
        let next = bench.fixable().find(is_it).and_then(|error| first_that_works(error, &bench, budget));
        let Some((attempt, mut next)) = next.filter(|(attempt, _)| attempt.file.is_none()) else { break };
        uncovered.remove(index);
        uncovered.extend(take_uncovered(&mut next, &original, bench.text())?);
        notes.extend(original.notes(bench.text(), &attempt.departures));
        original.history = original.history.then(bench.text(), next.edited.history.edits())?;
        title += &format!(", and {}{}", attempt.title[..1].to_lowercase(), &attempt.title[1..]);
        is_safe &= !attempt.needs_review && next.changed.is_empty();
        next.edited.files = outcome.edited.files;
        outcome = next;
    }
    // Two fixes that undo each other would never settle.
    if uncovered.iter().any(|(error, _)| (error.code, &error.message) == (problem.code, &problem.message)) {
        return None;
    }
    notes.extend(uncovered.into_iter().map(|(_, note)| note));
    Some(Fix {
        code: problem.code,
        location: original.sources.locate(problem.span),
        title,
        edits: original.history.edits().to_vec(),
        other_edits: outcome.other_edits,
        file: outcome.edited.files.pop(),
        is_safe,
        changes: compare::flags(&bench.before.invocations, &outcome.invocations),
        notes,
    })
}

fn first_that_works(problem: &Problem, bench: &Bench, budget: &mut usize) -> Option<(Attempt, Outcome)> {
    let mut attempts = bench.attempts(problem);
    let (index, outcome) =
        candidates(problem, &attempts).into_iter().enumerate().find_map(|(index, one)| {
            *budget = budget.checked_sub(bench.size())?;
            Some((index, bench.run(&[one], &|_| 0).ok()?))
        })?;
    Some((attempts.swap_remove(index % attempts.len()), outcome))
}

/// Each uncovered error, with the note that announces it. `text` is what the outcome's edits were applied to.
fn take_uncovered(outcome: &mut Outcome, original: &Original, text: &str) -> Option<Vec<(Problem, String)>> {
    let after = original.after(text, &outcome.edited)?;
    let with_note = |(_, error): (_, Problem)| {
        let note = uncovered_note(&after, &outcome.edited.text, &error);
        (error, note)
    };
    Some(outcome.uncovered.drain(..).map(with_note).collect())
}
