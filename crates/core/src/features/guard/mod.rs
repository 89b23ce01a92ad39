//! The one way to apply an edit: every value and comment of the input is in the output, or the edit has said
//! which is gone and why, or it is refused.

mod comments;
mod inventory;
mod outline;
mod output;

use crate::base::{Source, Sources, Span};
use crate::diagnostic::wording::quote;
use crate::model::Options;
use crate::syntax::edit::{Departure, Edit, History, Text, apply};
use inventory::Inventory;

/// Knows what a text contains, and holds edits of it against that.
pub struct Guard<'a> {
    /// The text, and then the files beside it.
    sources: &'a [Source],
    options: &'a Options,
    before: Inventory,
}

/// The result of edits that lose nothing in silence.
pub struct Edited {
    pub text: String,
    /// The given edits, and those that keep each comment with its entry.
    pub history: History,
    pub files: Vec<Source>,
}

pub enum Refusal {
    /// The edits overlap, which shared YAML anchors can cause.
    Overlap,
    Unreadable,
    /// The places of the values that would be lost.
    Loses(Vec<Span>),
}

impl<'a> Guard<'a> {
    pub fn new(sources: &'a [Source], options: &'a Options) -> Self {
        Self { sources, options, before: Inventory::of(sources, options) }
    }

    /// `files` are the files that the edits add. Values and comments may move into them.
    pub fn apply(
        &self,
        mut edits: Vec<Edit>,
        departures: &[Departure],
        files: Vec<Source>,
    ) -> Result<Edited, Refusal> {
        let original = self.sources[0].text();
        let text = apply(original, &mut edits).ok_or(Refusal::Overlap)?;
        let edited = Edited { text, history: History::of(edits), files };
        let edited = comments::carry(original, &self.before, departures, edited).ok_or(Refusal::Overlap)?;
        let after = Inventory::of(&Source::with_first_text(self.sources, &edited.text), self.options);
        if self.before.is_whole && !after.is_whole {
            return Err(Refusal::Unreadable);
        }
        let lost = self.before.lost(original, &after, departures, &edited);
        if lost.is_empty() { Ok(edited) } else { Err(Refusal::Loses(lost)) }
    }
}

/// The text before any edit, whose lines are the ones that messages name.
pub struct Original<'a> {
    pub sources: Sources<'a>,
    source: &'a Source,
    /// Leads from it to the text that is being edited now.
    pub history: History,
}

impl<'a> Original<'a> {
    pub fn new(source: &'a Source) -> Self {
        let sources = Sources::new(std::slice::from_ref(source));
        Self { sources, source, history: History::default() }
    }

    /// The same, once `current` has been edited.
    pub fn after(&self, current: &str, edited: &Edited) -> Option<Self> {
        Some(Self { history: self.history.then(current, edited.history.edits())?, ..Self::new(self.source) })
    }

    /// Where a span of the current text came from.
    pub fn span(&self, current: &str, span: Span) -> Span {
        self.history.origin(self.source.text(), current, span)
    }

    /// What to tell the user about the values that an edit of the current text takes out.
    pub fn notes(&self, current: &str, departures: &[Departure]) -> Vec<String> {
        let note = |departure: &Departure| {
            let reason = departure.reason.as_ref()?;
            inventory::words(current.get(departure.span.start..departure.span.end)?).next()?;
            Some(format!("{} is gone, because {reason}", self.name(current, departure.span)))
        };
        departures.iter().filter_map(note).collect()
    }

    /// Names a part of the current text by its first line, and a value together with its key.
    pub fn name(&self, current: &str, span: Span) -> String {
        let text = Text::new(current, false);
        let lead = text.lead(span.start).trim_end().strip_suffix([':', '=']).unwrap_or_default();
        let key = lead.trim_end().rsplit([' ', '{', ',']).next().unwrap_or_default();
        let start = if key.is_empty() {
            span.start
        } else {
            text.line_start(span.start) + lead.trim_end().len() - key.len()
        };
        let mut lines = outline::code_lines(text.of(Span::new(start, span.end)));
        let first = quote(lines.next().unwrap_or_default().trim_start_matches("- "));
        let rest = if lines.next().is_some() { ", with the lines that belong to it," } else { "" };
        format!("{first} on line {}{rest}", self.sources.line(self.span(current, span)))
    }
}
