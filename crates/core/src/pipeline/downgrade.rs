//! Downgrades errors in values that may be replaced before their consumer sees them.

use super::rewrites::Rewrites;
use crate::base::{Order, Span};
use crate::diagnostic::{Code, Severity, UncheckedKind};
use crate::model::{Checked, Context};

/// `defaulted` lists the spans where a variable's default was used.
pub fn apply(context: &mut Context, checked: &[Checked], mut defaulted: Vec<Span>) {
    let sources = &context.sources;
    defaulted.order();
    let in_default = |span: Span| {
        defaulted[..defaulted.partition_point(|one| one.start <= span.start)]
            .last()
            .is_some_and(|one| span.start < one.end)
    };
    let before_default = |span: Span| {
        let next = defaulted.get(defaulted.partition_point(|one| one.start < span.start));
        next.is_some_and(|next| sources.share_line(span, *next))
    };
    let mut rewrites = None;
    for problem in context.problems.all.iter_mut().filter(|problem| problem.severity == Severity::Error) {
        let is_about_value =
            matches!(problem.code, Code::WrongType | Code::InvalidValue | Code::InvalidFlagValue);
        // Only a variable that starts a value can change its type.
        let is_about_type = problem.code == Code::WrongType;
        let has_default = |span: Span| in_default(span) || !is_about_type && before_default(span);
        let mut places =
            [problem.span, problem.cause].into_iter().chain(problem.related.iter().map(|(span, _)| *span));
        if is_about_value
            && !problem.is_before_boot
            && let Some(program) =
                rewrites.get_or_insert_with(|| Rewrites::find(sources, checked)).editor_of(problem, sources)
        {
            (problem.code, problem.severity) = (Code::Unresolved, Severity::Note);
            problem.message = format!(
                "a `{program}` command replaces part of this value on the node, so it is not checked"
            );
            (problem.help, problem.remedy, problem.label) = (None, None, None);
            (problem.notes, problem.related) = Default::default();
            problem.hides(UncheckedKind::Value, format!("a value that `{program}` replaces on the node"));
        } else if problem.code != Code::Syntax && in_default(problem.span)
            || is_about_value && places.any(has_default)
        {
            problem.severity = Severity::Warning;
            problem.note("this applies only if the variable is unset and its default is used").remedy = None;
        }
    }
}
