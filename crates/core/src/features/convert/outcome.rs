//! Compares the result of a migration with its input.

use super::ConvertError;
use crate::api::Diagnostic;
use crate::base::{Source, Span};
use crate::diagnostic::Severity;
use crate::diagnostic::wording::quote;
use crate::features::compare::{Change, CommandChange, compare};
use crate::model::{Migration, Options};
use crate::pipeline::{self, Analysis};

/// Notes on the new errors and the changed flags. It refuses if a patch no longer works, or if a flag differs that must not.
pub fn judge(
    input: &[Source],
    result: &[Source],
    options: &Options,
    migration: &Migration,
) -> Result<Vec<String>, ConvertError> {
    let comparison = compare((input, options), (result, options));
    let errors: Vec<&Diagnostic> =
        comparison.new_problems.iter().filter(|problem| problem.severity == Severity::Error).collect();
    let changes: Vec<(&CommandChange, &Change)> = comparison
        .commands
        .iter()
        .flat_map(|command| command.changes.iter().map(move |change| (command, change)))
        .collect();
    let forbidden = changes.first().filter(|_| migration.keeps_flags);
    if forbidden.is_some() || !errors.is_empty() {
        let [before, after] = [input, result].map(|sources| Side::new(sources, options, migration));
        if let Some((patch, error)) = broken_patch(&errors, &before, &after) {
            return Err(refusal(Some(patch), &format!("in the result, {}", error.message)));
        }
        if let Some((command, change)) = forbidden {
            let patch =
                after.patch_setting(command, change).or_else(|| before.patch_setting(command, change));
            return Err(refusal(patch, &describe(command, change, "would be")));
        }
    }
    let errors = errors.iter().map(|Diagnostic { location, message, .. }| {
        let file = if location.file == result[0].name() { "the result" } else { &location.file };
        format!("line {} of {file}: {message}", location.line)
    });
    Ok(errors.chain(changes.iter().map(|(command, change)| describe(command, change, "is"))).collect())
}

fn describe(command: &CommandChange, change: &Change, verb: &str) -> String {
    let flag = quote(&format!("--{}", change.flag));
    format!("{flag} of {} {verb} {} on {}", command.component, change.kind, command.node)
}

fn refusal(patch: Option<&str>, reason: &str) -> ConvertError {
    ConvertError(match patch {
        Some(name) => format!("the patch {} can't be converted: {reason}", quote(name)),
        None => format!("the result would not have the same flags: {reason}"),
    })
}

/// The first patch that has one of the new errors, and that had no error before.
fn broken_patch<'a>(
    new_errors: &[&'a Diagnostic],
    before: &Side,
    after: &'a Side,
) -> Option<(&'a str, &'a Diagnostic)> {
    let faulty: Vec<&str> = before.errors_in_patches().map(|(patch, _)| patch).collect();
    after.errors_in_patches().filter(|(patch, _)| !faulty.contains(patch)).find_map(|(patch, span)| {
        let location = after.analysis.sources.locate(span);
        Some((patch, *new_errors.iter().find(|error| error.location == location)?))
    })
}

/// The input or the result.
struct Side<'a> {
    analysis: Analysis<'a>,
    /// The name and the place of each patch.
    patches: Vec<(String, Span)>,
}

impl<'a> Side<'a> {
    fn new(sources: &'a [Source], options: &'a Options, migration: &Migration) -> Self {
        let (documents, _) = pipeline::readable_as_written(sources, options);
        let patches = documents.iter().flat_map(migration.patches);
        Self {
            analysis: pipeline::run(sources, options),
            patches: patches.map(|patch| (patch.get("name").text_or("").to_owned(), patch.span)).collect(),
        }
    }

    fn patch_at(&self, span: Span) -> Option<&str> {
        self.patches.iter().find(|(_, place)| place.contains(span)).map(|(name, _)| name.as_str())
    }

    fn errors_in_patches(&self) -> impl Iterator<Item = (&str, Span)> {
        let errors = self.analysis.problems.iter().filter(|problem| problem.severity == Severity::Error);
        errors.filter_map(|error| Some((self.patch_at(error.span)?, error.span)))
    }

    fn patch_setting(&self, command: &CommandChange, change: &Change) -> Option<&str> {
        let invocations = self.analysis.invocations.iter().filter(|one| {
            (one.program.component, one.node, &one.group) == (command.component, command.node, &command.group)
        });
        let mut args = invocations.flat_map(|one| &one.args).filter(|arg| arg.name() == change.flag);
        args.find_map(|arg| self.patch_at(arg.name_span).or_else(|| self.patch_at(arg.value_span)))
    }
}
