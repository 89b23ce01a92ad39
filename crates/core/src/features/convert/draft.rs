//! A text that is being converted in place. One step may copy a value and a later one delete it, so the guard
//! sees all steps as one edit.

use super::ConvertError;
use crate::base::{Source, Span};
use crate::diagnostic::wording::list;
use crate::features::guard::{Guard, Original, Refusal};
use crate::model::{Conversion, Options};
use crate::syntax::edit::{Departure, Edit, apply};

/// How many lost values a refusal names.
const NAMED: usize = 3;

pub struct Draft<'a> {
    /// The text, and then the files beside it.
    sources: &'a [Source],
    original: Original<'a>,
    /// Their spans refer to the source.
    departures: Vec<Departure>,
    pub conversion: Conversion,
}

impl<'a> Draft<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        let source = &sources[0];
        let conversion = Conversion { text: source.text().to_owned(), ..Conversion::default() };
        Self { sources, original: Original::new(source), departures: Vec::new(), conversion }
    }

    /// Edits the current text.
    pub fn edit(&mut self, mut edits: Vec<Edit>, departures: Vec<Departure>) -> Result<(), ConvertError> {
        let current = &self.conversion.text;
        let traced = |departure: Departure| {
            let text = current.get(departure.span.start..departure.span.end)?.trim_end();
            let last_line = text.rsplit('\n').next()?.trim_start();
            let end = departure.span.start + text.len();
            let [first, last] = [text.trim_start(), last_line]
                .map(|part| self.original.span(current, Span::new(end - part.len(), end)));
            Some(Departure { span: Span::new(first.start, last.end.max(first.end)), ..departure })
        };
        self.departures.extend(departures.into_iter().filter_map(traced));
        let text = apply(current, &mut edits).ok_or_else(unsupported_layout)?;
        self.original.history = self.original.history.then(current, &edits).ok_or_else(unsupported_layout)?;
        self.conversion.text = text;
        Ok(())
    }

    /// Refuses if a value would be lost, and notes each that is gone on purpose.
    pub fn finish(self, options: &Options) -> Result<Conversion, ConvertError> {
        let (unedited, text) = (Original::new(&self.sources[0]), self.sources[0].text());
        let refuse = |refusal| match refusal {
            Refusal::Loses(spans) => {
                let names = list(spans.iter().take(NAMED).map(|span| unedited.name(text, *span)), "and");
                ConvertError(format!("this input was not converted, because {names} would be lost"))
            }
            Refusal::Overlap | Refusal::Unreadable => unsupported_layout(),
        };
        let Conversion { files, mut notes, .. } = self.conversion;
        let edits = self.original.history.edits().to_vec();
        let edited =
            Guard::new(self.sources, options).apply(edits, &self.departures, files).map_err(refuse)?;
        notes.extend(unedited.notes(text, &self.departures));
        Ok(Conversion { text: edited.text, files: edited.files, notes })
    }
}

pub fn unsupported_layout() -> ConvertError {
    ConvertError(
        "this input can't be converted safely because of its layout, such as shared YAML anchors".to_owned(),
    )
}
