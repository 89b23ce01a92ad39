//! Chooses the release for an input that names none, and warns of what later releases refuse.

use std::collections::HashSet;

use indoc::indoc;

use super::{Pass, ignore};
use crate::base::Span;
use crate::catalog::{self, VersionSource};
use crate::diagnostic::{Code, Explanation, Problem, Severity, UncheckedKind};
use crate::model::{Document, header};

/// Returns the pass over the newest release with the fewest errors. `check` assumes the given minor release.
pub(super) fn choose<'a>(check: impl Fn(u16) -> Pass<'a>) -> Pass<'a> {
    let mut best = check(catalog::NEWEST_DOCUMENTED);
    let is_assumed = best.targets.iter().any(|target| target.source == VersionSource::Assumed);
    if !is_assumed || Faults::of(&best) == Faults::NONE {
        return best;
    }
    if !best.context.problems.budget.allows_repeats() {
        let what = "earlier releases, because the input is too large to try each; choose a version";
        best.context.problems.not_checked(UncheckedKind::Release, Span::NONE, what);
        return best;
    }
    // From the newest release to the oldest.
    let (mut later, mut tried) = (Vec::new(), Vec::new());
    for minor in (catalog::oldest_measured()..catalog::NEWEST_DOCUMENTED).rev() {
        let pass = check(minor);
        if Faults::of(&pass) < Faults::of(&best) {
            later.push(Rejected::from(std::mem::replace(&mut best, pass)));
            later.append(&mut tried);
        } else {
            tried.push(Rejected::from(pass));
        }
        if Faults::of(&best) == Faults::NONE {
            break;
        }
    }
    warn_of_later(&mut best, later);
    best
}

/// Ranks a release: less is better, and the fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Faults {
    /// A release that can't read a document finds no other error in it, and so would look better than it is.
    unreadable_documents: usize,
    errors_or_doubts: usize,
    /// A typo must not pass because the data for the newest release is too thin to tell.
    doubts: usize,
}

impl Faults {
    const NONE: Self = Self { unreadable_documents: 0, errors_or_doubts: 0, doubts: 0 };

    fn of(pass: &Pass) -> Self {
        // A value that reaches several nodes is still one fault.
        let count = |counts: fn(&Problem) -> bool| {
            let problems = pass.context.problems.all.iter().filter(|problem| counts(problem));
            problems.map(identity).collect::<HashSet<_>>().len()
        };
        let doubts = count(|problem| problem.code == Code::Unverified);
        Self {
            unreadable_documents: count(|problem| problem.code == Code::UnsupportedVersion),
            errors_or_doubts: count(|problem| problem.severity == Severity::Error) + doubts,
            doubts,
        }
    }
}

/// The same in every release that has this problem.
fn identity(problem: &Problem) -> (Code, Span, Option<String>) {
    (problem.code, problem.span, problem.subject.clone())
}

/// What is kept of the pass over a release that was not chosen.
struct Rejected {
    minor: u16,
    errors: Vec<Problem>,
    doubts: Vec<Span>,
}

impl From<Pass<'_>> for Rejected {
    fn from(Pass { context, targets, rendered }: Pass) -> Self {
        let minor = context.assumed_minor();
        let mut errors = context.problems.all;
        let doubts = errors.iter().filter(|one| one.code == Code::Unverified).map(|one| one.span).collect();
        // The `apiVersion` of a document that has none, or only a placeholder, is only a guess.
        let documents = rendered.checked.iter().map(|one| &one.document);
        let guessed: HashSet<Span> = documents
            .filter(|one| header(&one.root, "apiVersion").known_text().is_none())
            .map(Document::place)
            .collect();
        let is_about_guess =
            |one: &Problem| one.code == Code::UnsupportedVersion && guessed.contains(&one.span);
        errors.retain(|one| one.severity == Severity::Error && !is_about_guess(one));

        let reasons: Vec<String> = targets.iter().map(|target| target.reason(&context.sources)).collect();
        errors.iter_mut().for_each(|error| error.notes.retain(|note| !reasons.contains(note)));
        Self { minor, errors, doubts }
    }
}

/// Reports each error of a later release once, for the first release that has it. `later` starts with the newest.
fn warn_of_later(chosen: &mut Pass, later: Vec<Rejected>) {
    let chosen_minor = chosen.context.assumed_minor();
    let problems = &mut chosen.context.problems;
    let errors = || problems.all.iter().filter(|problem| problem.severity == Severity::Error);
    let faulty: HashSet<Span> = errors().map(|error| error.span).collect();
    // A subject tells apart the items of one flag. Without one, the whole flag is at fault.
    let mut reported: HashSet<_> = errors().map(|error| (error.span, error.subject.clone())).collect();
    // The deprecation warning on a flag already names the release that removes it.
    let deprecations = problems.all.iter().filter(|problem| problem.code == Code::DeprecatedFlag);
    let deprecated: HashSet<Span> = deprecations.map(|problem| problem.span).collect();

    // A release that is unsure about a typo reports what follows from it, which is no news.
    let later = later.into_iter().rev().filter(|one| !one.doubts.iter().any(|span| faulty.contains(span)));
    for Rejected { minor, errors, .. } in later {
        for error in errors {
            let is_known = reported.contains(&(error.span, None))
                || error.code == Code::UnknownFlag && deprecated.contains(&error.span);
            if is_known || !reported.insert((error.span, error.subject.clone())) {
                continue;
            }
            let message = format!("after an upgrade to Kubernetes 1.{minor}, {}", error.message);
            let warning = problems.add(Code::LaterRelease, error.span, message);
            (warning.label, warning.related, warning.help) = (error.label, error.related, error.help);
            (warning.subject, warning.notes) = (error.subject, error.notes);
            warning.note(format!(
                "the input names no version, so it is checked against 1.{chosen_minor}, the newest release \
                 with the fewest errors"
            ));
        }
    }
    ignore::apply(&mut chosen.context);
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The input names no Kubernetes version, so it is checked against the newest release that gives \
        the fewest errors. A later release rejects this part of it. Choose the version that you run to \
        make this an error, or to make it go away.",
    bad: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta3
        kind: ClusterConfiguration
    "#},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "#},
};
