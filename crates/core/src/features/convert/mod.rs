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
        Some(migration) => migrate::run(source, options, migration),
        None if to == ConvertTo::AuthenticationConfig => to_authentication_config(source, options, &before),
        None => snippet::of_own_flags(sources, options, &before, to),
    }
    .map_err(|error| ConvertError(scrubber.scrub(error.0)))?;
    let mut seen = HashSet::new();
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
