//! Leaves everything out of a snapshot that is not known to be harmless.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Snapshot;
use super::same_view::{self, Line};
use super::stand_ins::StandIns;
use crate::base::{Source, Sources, Span};
use crate::diagnostic::wording::quote;
use crate::model::Options;
use crate::pipeline;
use crate::privacy::{self, Reason, Review};
use crate::syntax::edit::{Edit, History, apply_to_all};

/// Describes something that a link leaves out, without containing it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Replaced {
    /// Such as "line 12", "line 3 of main.tf" if there are several files, "the name of file 2" or "variable `TOKEN`".
    pub place: String,
    /// Such as "private key".
    pub what: String,
    pub is_comment: bool,
    /// The variable whose value it is. Otherwise it is in a text or a file's name.
    pub variable: Option<String>,
    /// It is in the second text of the comparison.
    pub is_in_comparison: bool,
    /// The index of its file in `Snapshot::sources`. It is 0 for a variable, and in the comparison.
    pub file: usize,
    /// The bytes of that returned text that stand for it, or that hold it if it was put back. None for a name.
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
        let mut files = self.sources();
        let compared = Vec::from_iter(self.comparison.as_ref().map(|side| Source::new("", &side.text)));
        let mut reviews = vec![review(&files, &self.options, &compared)];
        if !compared.is_empty() {
            reviews.push(review(&compared, &self.options, &files));
        }

        let mut clean = self.clone();
        clean.options.variables.retain(|name, _| reviews.iter().any(|one| one.text.contains(name.as_str())));
        for (name, value) in &mut clean.options.variables {
            let mut users = reviews.iter().filter(|review| review.text.contains(name.as_str()));
            if !value.is_empty() && !users.all(|review| review.keeps_variable(name, value)) {
                redactor.variable(name, value);
            }
        }
        redactor.names(&mut files, &reviews[0]);
        clean.name = files[0].name().to_owned();
        clean.other_files = redactor.files((&files, &self.options), &reviews[0], &clean.options);
        clean.text = clean.other_files.remove(0).text().to_owned();
        if let Some(side) = &mut clean.comparison {
            let first = redactor.replaced.len();
            side.text =
                redactor.files((&compared, &self.options), &reviews[1], &clean.options)[0].text().to_owned();
            for one in &mut redactor.replaced[first..] {
                one.place += " of the new config";
                one.is_in_comparison = true;
            }
        }
        (clean, redactor.replaced)
    }
}

fn review(sources: &[Source], options: &Options, compared: &[Source]) -> Review {
    let invocations = pipeline::run_as_written(sources, options, None).invocations;
    let mut review = privacy::review(sources, options, &invocations, compared);
    same_view::keep_sources_of_flags(sources, options, &mut review);
    review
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

    fn names(&mut self, files: &mut [Source], review: &Review) {
        for file in 0..files.len() {
            let mut name = files[file].name().to_owned();
            let Some(secret) = review.secret_in_name(&name) else { continue };
            name.replace_range(secret.clone(), &self.stand_ins.for_value(&name[secret.clone()]));
            while files.iter().any(|other| other.name() == name) {
                name.insert(secret.start, '_');
            }
            if !self.is_next_put_back() {
                files[file] = files[file].with_name(name);
            }
            self.replaced.push(Replaced {
                place: format!("the name of file {}", file + 1),
                what: Reason::Secret.noun().to_owned(),
                file,
                ..Replaced::default()
            });
        }
    }

    /// Returns the files as the recipient gets them, with `options`.
    fn files(&mut self, own: (&[Source], &Options), review: &Review, options: &Options) -> Vec<Source> {
        let first = self.replaced.len();
        let mut shared = self.with_stand_ins(own.0, review, &HashSet::new());
        let mut errors = same_view::new_errors(own, (&shared, options));
        if !errors.is_empty() {
            let rejected = errors.iter().map(|(line, _)| *line).collect();
            self.replaced.truncate(first);
            shared = self.with_stand_ins(own.0, review, &rejected);
            errors = same_view::new_errors(own, (&shared, options));
        }
        let excuses = History::of(same_view::excuses(&errors, own, (&shared, options)));
        let shared = apply_to_all(&shared, excuses.edits());
        let sources = Sources::new(&shared);
        for one in &mut self.replaced[first..] {
            for range in &mut one.ranges {
                let start = excuses.forward(range.start) - sources.files()[one.file].start;
                *range = start..start + range.len();
            }
        }
        shared
    }

    /// The ranges that it records are spans of the result. On the `rejected` lines, a stand-in of the value's shape
    /// causes an error, such as by missing a `pattern`.
    fn with_stand_ins(&mut self, files: &[Source], review: &Review, rejected: &HashSet<Line>) -> Vec<Source> {
        let (sources, text) = (Sources::new(files), &review.text);
        let (mut edits, mut added, mut removed) = (Vec::new(), 0, 0);
        for removal in &review.removals {
            let ends = [removal.pieces[0].start, removal.pieces[removal.pieces.len() - 1].end - 1];
            let [start, end] = ends.map(|at| Span::new(at, at));
            let (file, first, last) = (sources.index_at(start.start), sources.line(start), sources.line(end));
            let stand_ins = match &removal.pieces[..] {
                [value] if rejected.contains(&(file, first)) && removal.reason.is_for_value() => {
                    vec![self.stand_ins.for_valid(&text[value.clone()])]
                }
                _ => self.stand_ins.for_removal(text, removal),
            };
            let mut ranges = Vec::new();
            for (piece, stand_in) in removal.pieces.iter().zip(stand_ins) {
                let new = if self.is_next_put_back() { text[piece.clone()].to_owned() } else { stand_in };
                let at = piece.start + added - removed;
                ranges.push(at..at + new.len());
                (added, removed) = (added + new.len(), removed + piece.len());
                edits.push(Edit { start: piece.start, end: piece.end, text: new });
            }
            let lines =
                if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
            self.replaced.push(Replaced {
                place: lines + &sources.of_file(start),
                what: removal.reason.noun().to_owned(),
                is_comment: removal.reason == Reason::Comment,
                file,
                ranges,
                ..Replaced::default()
            });
        }
        apply_to_all(files, &edits)
    }
}
