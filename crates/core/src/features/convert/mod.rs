//! Converts a configuration in place, or writes its flags for another installer.

mod authentication;
mod draft;
mod migrate;
mod outcome;
mod snippet;

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::Source;
use crate::diagnostic::wording::quote;
use crate::model::{Conversion, ConvertTo, Options};
use crate::privacy::Scrubber;
use crate::{installers, pipeline};
use draft::Draft;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConvertError(String);

impl fmt::Display for ConvertError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ConvertError {}

pub fn convert(source: &Source, options: &Options, to: ConvertTo) -> Result<Conversion, ConvertError> {
    convert_together(std::slice::from_ref(source), 0, options, to)
}

/// Like [`convert`], for sources that are checked together. A conversion in place rewrites only the one at `index`,
/// and a snippet has the flags of all of them.
pub fn convert_together(
    sources: &[Source],
    index: usize,
    options: &Options,
    to: ConvertTo,
) -> Result<Conversion, ConvertError> {
    if index >= sources.len() {
        return Err(ConvertError("there is no such file".to_owned()));
    }
    let migration = installers::ALL
        .iter()
        .find_map(|installer| installer.about().migration.filter(|migration| migration.to == to));
    let is_in_place = migration.is_some() || to == ConvertTo::AuthenticationConfig;
    let sources = &Source::with_first(sources, if is_in_place { index } else { 0 });
    let before = pipeline::run(sources, options);
    if before.unreadable && (!is_in_place || is_unreadable(&sources[0], options)) {
        let broken = sources.iter().find(|source| sources.len() > 1 && is_unreadable(source, options));
        let what = broken.map_or("the input".to_owned(), |source| quote(source.name()));
        return Err(ConvertError(format!("{what} can't be read; fix its syntax errors first")));
    }
    let scrubber = Scrubber::new(&[sources]);
    let mut conversion = match migration {
        Some(migration) => migrate::run(sources, options, migration),
        None if is_in_place => to_authentication_config(sources, options, &before),
        None => snippet::of_own_flags(sources, options, &before, to),
    }
    .map_err(|error| ConvertError(scrubber.scrub(error.0)))?;
    if before.unreadable {
        conversion
            .notes
            .push("another file can't be read, so the result was not checked against it".to_owned());
    }
    let mut seen = HashSet::new();
    conversion.notes = conversion
        .notes
        .into_iter()
        .map(|note| scrubber.scrub(note))
        .filter(|note| seen.insert(note.clone()))
        .collect();
    Ok(conversion)
}

fn is_unreadable(source: &Source, options: &Options) -> bool {
    pipeline::run(std::slice::from_ref(source), options).unreadable
}

fn to_authentication_config(
    sources: &[Source],
    options: &Options,
    before: &pipeline::Analysis,
) -> Result<Conversion, ConvertError> {
    let rewrite = authentication::plan(sources, options, before).map_err(ConvertError)?;
    let mut draft = Draft::new(sources);
    (draft.conversion.files, draft.conversion.notes) = (rewrite.files, rewrite.notes);
    draft.edit(rewrite.edits, rewrite.departures)?;
    draft.finish(options)
}
