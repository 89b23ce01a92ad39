//! Converts a configuration in place, or writes its flags for another installer.

mod authentication;
mod draft;
mod snippet;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::compare;
use crate::base::Source;
use crate::diagnostic::Severity;
use crate::diagnostic::wording::{one_of, quote};
use crate::model::{Conversion, ConvertTo, Document, Migration, Options, Pass, header};
use crate::secrets::Scrubber;
use crate::syntax::edit::Text;
use crate::{installers, pipeline};
use draft::{Draft, unsupported_layout};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConvertError(String);

impl fmt::Display for ConvertError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ConvertError {}

pub fn convert(source: &Source, options: &Options, to: ConvertTo) -> Result<Conversion, ConvertError> {
    let sources = std::slice::from_ref(source);
    let before = pipeline::run(sources, options);
    if before.unreadable {
        return Err(ConvertError("the input can't be read; fix its syntax errors first".to_owned()));
    }
    let migration = installers::ALL
        .iter()
        .find_map(|installer| installer.about().migration.filter(|migration| migration.to == to));
    let scrubber = Scrubber::new([source.text()].into_iter());
    let mut conversion = match migration {
        Some(migration) => in_place(source, options, migration),
        None if to == ConvertTo::AuthenticationConfig => to_authentication_config(source, options, &before),
        None => snippet::of_own_flags(sources, options, &before, to),
    }
    .map_err(|error| ConvertError(scrubber.scrub(error.0)))?;
    if migration.is_some() {
        let converted = Source::new(source.name(), &conversion.text);
        let comparison = compare::compare((sources, options), (&[converted], options));
        let changed =
            comparison.commands.iter().find_map(|command| Some((command, command.changes.first()?)));
        if let Some((command, change)) = changed.filter(|_| to == ConvertTo::V1beta2) {
            return Err(ConvertError(format!(
                "the result would not have the same flags: {} of {} would be {} on {}",
                quote(&format!("--{}", change.flag)),
                command.component,
                change.kind,
                command.node
            )));
        }
        let errors = comparison.new_problems.iter().filter(|problem| problem.severity == Severity::Error);
        conversion.notes.extend(
            errors.map(|error| format!("line {} of the result: {}", error.location.line, error.message)),
        );
        for command in &comparison.commands {
            conversion.notes.extend(command.changes.iter().map(|change| {
                format!("`--{}` of {} is {} on {}", change.flag, command.component, change.kind, command.node)
            }));
        }
    }
    let mut seen = std::collections::HashSet::new();
    conversion.notes = conversion
        .notes
        .into_iter()
        .map(|note| scrubber.scrub(note))
        .filter(|note| seen.insert(note.clone()))
        .collect();
    Ok(conversion)
}

fn to_authentication_config(
    source: &Source,
    options: &Options,
    before: &pipeline::Analysis,
) -> Result<Conversion, ConvertError> {
    let rewrite = authentication::plan(source, options, before).map_err(ConvertError)?;
    let mut draft = Draft::new(source);
    (draft.conversion.files, draft.conversion.notes) = (rewrite.files, rewrite.notes);
    draft.edit(rewrite.edits, rewrite.departures)?;
    draft.finish(options)
}

fn in_place(source: &Source, options: &Options, migration: &Migration) -> Result<Conversion, ConvertError> {
    let mut draft = Draft::new(source);
    for (index, step) in migration.steps.iter().enumerate() {
        let conversion = &mut draft.conversion;
        let sources = [Source::new("", &conversion.text)];
        let all = pipeline::read_as_written(&sources, options).ok_or_else(unsupported_layout)?;
        if index == 0 {
            conversion.notes.extend(all.iter().filter_map(migration.note_on).map(str::to_owned));
        }
        let documents: Vec<Document> = all
            .into_iter()
            .filter(|document| document.is_editable && is_old(document, migration.from))
            .collect();
        if index == 0 && documents.is_empty() {
            let why = conversion.notes.first().map(|note| format!("; {note}")).unwrap_or_default();
            return Err(ConvertError(format!(
                "the input contains no {} document{why}",
                one_of(migration.from.iter().copied())
            )));
        }
        let mut pass = Pass {
            text: Text::new(&conversion.text, false),
            documents: &documents,
            edits: Vec::new(),
            departures: Vec::new(),
            notes: &mut conversion.notes,
            refusal: None,
        };
        step(&mut pass).ok_or_else(|| pass.refusal.take().map_or_else(unsupported_layout, ConvertError))?;
        let Pass { edits, departures, .. } = pass;
        draft.edit(edits, departures)?;
    }
    draft.finish(options)
}

/// A fragment has no `apiVersion`, so it is converted if its API group matches.
fn is_old(document: &Document, old: &[&str]) -> bool {
    match header(&document.root, "apiVersion").text() {
        Some(version) => old.contains(&version),
        None => old.iter().any(|version| version.split('/').next() == Some(document.kind.group)),
    }
}
