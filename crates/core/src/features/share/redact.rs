//! Leaves everything out of a snapshot that is not known to be harmless.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::stand_ins::StandIns;
use super::{Snapshot, same_view};
use crate::base::{Source, Sources, Span};
use crate::diagnostic::wording::quote;
use crate::model::Options;
use crate::pipeline;
use crate::privacy::{self, Reason, Removal, Review};

/// Describes something that a link leaves out, without containing it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Replaced {
    /// Such as "line 12" or "variable `TOKEN`".
    pub place: String,
    /// Such as "private key".
    pub what: String,
    pub is_comment: bool,
    /// The variable whose value it is. Otherwise it is in a text.
    pub variable: Option<String>,
    /// It is in the second text of the comparison.
    pub is_in_comparison: bool,
    /// The bytes of the returned text that stand for it, or that hold it if it was put back.
    pub ranges: Vec<Range<usize>>,
}

struct Redactor<'a> {
    put_back: &'a [usize],
    stand_ins: StandIns,
    replaced: Vec<Replaced>,
}

impl Snapshot {
    /// Returns a copy that holds only what is known to be harmless, and lists what has a stand-in instead.
    pub fn without_secrets(&self) -> (Self, Vec<Replaced>) {
        self.without_secrets_except(&[])
    }

    /// Like `without_secrets`, but the items at these positions in its list stay as they are. The list is as long.
    pub fn without_secrets_except(&self, put_back: &[usize]) -> (Self, Vec<Replaced>) {
        let mut redactor = Redactor { put_back, stand_ins: StandIns::default(), replaced: Vec::new() };
        let second = self.comparison.as_ref().map(|side| &side.text);
        let texts: Vec<&String> = [&self.text].into_iter().chain(second).collect();
        let reviews: Vec<Review> = texts.iter().map(|text| review(text, &self.options)).collect();

        let mut clean = self.clone();
        clean.options.variables.retain(|name, _| texts.iter().any(|text| text.contains(name.as_str())));
        for (name, value) in &mut clean.options.variables {
            let mut users = texts.iter().zip(&reviews).filter(|(text, _)| text.contains(name.as_str()));
            if !value.is_empty() && !users.all(|(_, review)| review.keeps_variable(name, value)) {
                redactor.variable(name, value);
            }
        }
        let second = clean.comparison.as_mut().map(|side| &mut side.text);
        for (index, text) in [&mut clean.text].into_iter().chain(second).enumerate() {
            let first = redactor.replaced.len();
            let new_errors =
                |shared: &str| same_view::new_errors((text, &self.options), (shared, &clean.options));
            let mut shared = redactor.text(text, &reviews[index].removals, index > 0, &HashSet::new());
            let mut errors = new_errors(&shared);
            if !errors.is_empty() {
                let rejected = errors.iter().map(|(line, _)| *line).collect();
                redactor.replaced.truncate(first);
                shared = redactor.text(text, &reviews[index].removals, index > 0, &rejected);
                errors = new_errors(&shared);
            }
            let excuses = same_view::excuses(&errors, (text, &self.options), (&shared, &clean.options));
            make_room(&mut redactor.replaced[first..], &excuses);
            *text = same_view::inserted(&shared, &excuses);
        }
        (clean, redactor.replaced)
    }
}

fn review(text: &str, options: &Options) -> Review {
    let sources = [Source::new("", text)];
    let mut review =
        privacy::review(text, options, &pipeline::run_as_written(&sources, options, None).invocations);
    same_view::keep_sources_of_flags(text, options, &mut review);
    review
}

/// Moves the ranges past the text that is inserted before them.
fn make_room(replaced: &mut [Replaced], insertions: &[(usize, String)]) {
    let (mut insertions, mut added) = (insertions.iter().peekable(), 0);
    for range in replaced.iter_mut().flat_map(|one| &mut one.ranges) {
        while let Some((_, text)) = insertions.next_if(|(at, _)| *at <= range.start) {
            added += text.len();
        }
        *range = range.start + added..range.end + added;
    }
}

impl Redactor<'_> {
    fn is_next_put_back(&self) -> bool {
        self.put_back.contains(&self.replaced.len())
    }

    fn variable(&mut self, name: &str, value: &mut String) {
        let stand_in = self.stand_ins.for_value(value);
        if !self.is_next_put_back() {
            *value = stand_in;
        }
        self.replaced.push(Replaced {
            place: format!("variable {}", quote(name)),
            what: Reason::Variable.noun().to_owned(),
            variable: Some(name.to_owned()),
            ..Replaced::default()
        });
    }

    /// On the `rejected` lines, a stand-in of the value's shape causes an error, such as by missing a `pattern`.
    fn text(
        &mut self,
        text: &str,
        removals: &[Removal],
        is_in_comparison: bool,
        rejected: &HashSet<usize>,
    ) -> String {
        let file = [Source::new("", text)];
        let sources = Sources::new(&file);
        let (mut clean, mut done) = (String::with_capacity(text.len()), 0);
        for removal in removals {
            let ends = [removal.pieces[0].start, removal.pieces[removal.pieces.len() - 1].end - 1];
            let [first, last] = ends.map(|at| sources.line(Span::new(at, at)));
            let stand_ins = match &removal.pieces[..] {
                [value] if rejected.contains(&first) && removal.reason.is_for_value() => {
                    vec![self.stand_ins.for_valid(&text[value.clone()])]
                }
                _ => self.stand_ins.for_removal(text, removal),
            };
            let mut ranges = Vec::new();
            for (piece, stand_in) in removal.pieces.iter().zip(stand_ins) {
                clean += &text[done..piece.start];
                let start = clean.len();
                clean += if self.is_next_put_back() { &text[piece.clone()] } else { &stand_in };
                ranges.push(start..clean.len());
                done = piece.end;
            }
            let lines =
                if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
            self.replaced.push(Replaced {
                place: lines + if is_in_comparison { " of the new config" } else { "" },
                what: removal.reason.noun().to_owned(),
                is_comment: removal.reason == Reason::Comment,
                variable: None,
                is_in_comparison,
                ranges,
            });
        }
        clean + &text[done..]
    }
}
