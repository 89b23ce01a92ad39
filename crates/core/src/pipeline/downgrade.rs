//! Downgrades errors in values that may be replaced before their consumer sees them.

use std::cell::LazyCell;
use std::collections::HashSet;

use crate::base::{Sources, Span};
use crate::diagnostic::{Code, Severity};
use crate::model::Context;

/// `defaulted` lists the spans where a variable's default was used.
pub fn apply(context: &mut Context, mut defaulted: Vec<Span>) {
    let sources = &context.sources;
    defaulted.sort();
    let in_default = |span: Span| {
        defaulted[..defaulted.partition_point(|one| one.start <= span.start)]
            .last()
            .is_some_and(|one| span.start < one.end)
    };
    let before_default = |span: Span| {
        let next = defaulted.get(defaulted.partition_point(|one| one.start < span.start));
        next.is_some_and(|next| sources.share_line(span, *next))
    };
    let rewritten = LazyCell::new(|| words_of_sed(sources));
    for problem in context.problems.all.iter_mut().filter(|problem| problem.severity == Severity::Error) {
        let is_about_value =
            matches!(problem.code, Code::WrongType | Code::InvalidValue | Code::InvalidFlagValue);
        let mut places =
            [problem.span, problem.cause].into_iter().chain(problem.related.iter().map(|(span, _)| *span));
        let value = Some(sources.text(problem.cause)).filter(|value| is_about_value && value.len() < 200);
        if value.is_some_and(|value| capital_words(value).any(|word| rewritten.contains(word))) {
            (problem.code, problem.severity) = (Code::Unresolved, Severity::Note);
            problem.message =
                "a `sed` command seems to replace part of this value on the machine, so it is not checked"
                    .to_owned();
            (problem.help, problem.remedy, problem.label) = (None, None, None);
            (problem.notes, problem.related) = Default::default();
        } else if problem.code != Code::Syntax && in_default(problem.span)
            || is_about_value && places.any(|span| in_default(span) || before_default(span))
        {
            problem.severity = Severity::Warning;
            problem.note("this applies only if the variable is unset and its default is used").remedy = None;
        }
    }
}

/// Templates put words such as `@@HOSTNAME@@` into values, and replace them at boot.
fn words_of_sed<'a>(sources: &Sources<'a>) -> HashSet<&'a str> {
    let lines = sources.files().iter().flat_map(|file| file.source.text().lines());
    lines.filter(|line| line.contains("sed ")).flat_map(capital_words).collect()
}

fn capital_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_ascii_uppercase() && next != '_').filter(|word| word.len() >= 4)
}
