//! `kubeargs convert`.

use kubeargs_core::{ConvertTo, Source};

use super::{Edited, check_result, emit, needed, open, print_text};
use crate::args::ConvertArgs;
use crate::error::{Error, Result};
use crate::{Status, output};

pub fn convert(args: &ConvertArgs) -> Result<Status> {
    let is_snippet =
        !matches!(args.to, ConvertTo::V1beta4 | ConvertTo::V1beta2 | ConvertTo::AuthenticationConfig);
    if is_snippet && (args.output.write || args.output.diff) {
        return Err(Error::SnippetInPlace);
    }
    let (original, mut options) = (open(&args.path, &args.output)?, args.analysis.options());
    let conversion = match kubeargs_core::convert(&original.source, &options, args.to) {
        Ok(conversion) => conversion,
        Err(error) => {
            output::print_error(&error);
            return Ok(Status::ProblemsFound);
        }
    };
    let notes: Vec<String> = conversion.notes.iter().map(|note| format!("note: {note}")).collect();
    if !is_snippet {
        let edited = Edited { original, text: conversion.text, files: conversion.files, notes };
        return emit(&[edited], &args.output, "", &options);
    }
    conversion.files.iter().for_each(|file| output::print_note(&needed(file)));
    print_text(&conversion.text, conversion.text.as_bytes())?;
    notes.iter().for_each(|note| output::print_note(note));
    // `--as` describes the input.
    options.read_as = None;
    Ok(check_result("", &[Source::new("", conversion.text)], &options, false))
}
