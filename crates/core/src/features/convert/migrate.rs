//! Runs the steps of a migration to a newer API version.

use super::draft::{Draft, unsupported_layout};
use super::{ConvertError, outcome};
use crate::base::{Source, Sources};
use crate::diagnostic::wording::one_of;
use crate::installers;
use crate::model::{Checked, Conversion, Document, Migration, Options, Pass, header};
use crate::pipeline::{self, Analysis};
use crate::syntax::edit::Text;

/// Converts the first of the files.
pub fn run(files: &[Source], options: &Options, migration: &Migration) -> Result<Conversion, ConvertError> {
    let mut draft = Draft::new(files);
    for (index, step) in migration.steps.iter().enumerate() {
        let conversion = &mut draft.conversion;
        let sources = [Source::new("", &conversion.text)];
        let mut documents = pipeline::read_as_written(&sources, options).ok_or_else(unsupported_layout)?;
        if index == 0 {
            conversion.notes = left_as_they_are(&documents, &Sources::new(&sources), migration);
            if !documents.iter().any(|document| document.is_editable && is_old(document, migration)) {
                return Err(nothing_to_convert(migration, &conversion.notes));
            }
        }
        documents.retain(|one| one.is_editable && (is_old(one, migration) || (migration.also_edits)(one)));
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
    let mut conversion = draft.finish(options)?;
    let result = Source::with_first_text(files, &conversion.text);
    if files.len() > 1 {
        refuse_second_node(files, &result, options)?;
    }
    conversion.notes.extend(outcome::judge(files, &result, options, migration)?);
    Ok(conversion)
}

/// A migration may add a document to hold a field that has moved. It must not if another file has that document.
fn refuse_second_node(input: &[Source], result: &[Source], options: &Options) -> Result<(), ConvertError> {
    let [before, after] = [input, result].map(|sources| pipeline::run(sources, options));
    let count = |side: &Analysis, kind| side.checked.iter().filter(|one| one.document.is(kind)).count();
    let mut elsewhere =
        before.checked.iter().filter(|one| one.document.place().start > input[0].text().len());
    let is_doubled = |one: &&Checked| count(&after, one.document.kind) > count(&before, one.document.kind);
    match elsewhere.find(|one| after.invocations.len() > before.invocations.len() && is_doubled(one)) {
        Some(Checked { document, .. }) => Err(ConvertError(format!(
            "a field has to move to the {}{}; put both documents in one file",
            document.kind.name,
            before.sources.of_file(document.place())
        ))),
        None => Ok(()),
    }
}

/// Other providers share Cluster API's groups, but change their fields in other ways.
fn is_old(document: &Document, migration: &Migration) -> bool {
    let mut all = installers::ALL.iter().map(|installer| installer.about());
    let owner = all.find(|about| about.migration.is_some_and(|own| own.to == migration.to));
    has_old_version(document, migration) && owner.is_some_and(|about| about.kinds.contains(&document.kind))
}

/// A fragment has no `apiVersion`, so it is converted if its API group matches.
fn has_old_version(document: &Document, migration: &Migration) -> bool {
    match header(&document.root, "apiVersion").text() {
        Some(version) => migration.from.contains(&version),
        None => migration.from.iter().any(|version| version.split('/').next() == Some(document.kind.group)),
    }
}

fn left_as_they_are(documents: &[Document], sources: &Sources, migration: &Migration) -> Vec<String> {
    let note = |document: &Document| {
        let reason = match is_old(document, migration) {
            true if !document.is_editable => "it is not written as plain YAML",
            false if has_old_version(document, migration) => "it belongs to another provider",
            _ => return (migration.note_on)(document).map(str::to_owned),
        };
        Some(format!(
            "the {} on line {} is not converted, because {reason}",
            document.kind.name,
            sources.line(document.place())
        ))
    };
    documents.iter().filter_map(note).collect()
}

fn nothing_to_convert(migration: &Migration, notes: &[String]) -> ConvertError {
    let versions = one_of(migration.from.iter().copied());
    let why = notes.first().map(|note| format!("; {note}")).unwrap_or_default();
    ConvertError(format!("the input contains no {versions} document to convert{why}"))
}
