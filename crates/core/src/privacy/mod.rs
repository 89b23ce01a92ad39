//! Decides which parts of an input a link or a message may show: only what is known to be harmless.
//!
//! `survey` walks the trees, and says of each value whether it is kept. `marks` turns that into ranges of the text,
//! and has `search` look for secrets in the kept ones. `sweep` goes through all text that has no mark, and keeps only its
//! punctuation and the words that it knows.

mod field;
mod flags;
mod hcl;
mod marks;
mod reading;
mod removal;
mod scalar;
mod scrubber;
mod search;
mod survey;
mod sweep;
mod unmarked;
mod words;

pub use flags::harmless_flags;
pub use removal::{Reason, Removal};
pub use scrubber::Scrubber;
pub use search::split_secrets;

use std::ops::Range;

use crate::base::go::text::is_bootstrap_token;
use crate::base::{Source, Sources, Span};
use crate::model::{Content, Invocation, Options};
use crate::secrets::{find_in, is_secret_name};
use marks::Marks;
use survey::{Hidden, Survey};

/// What to leave out of a set of files. Its offsets are those of spans.
pub struct Review {
    /// The files, joined.
    pub text: String,
    /// In the order of the text. Each is within one file.
    pub removals: Vec<Removal>,
    /// The parts of the text that are Terraform.
    pub hcl: Vec<Span>,
    marks: Marks,
}

/// The flags of `invocations` count as harmless wherever they come from, such as a variable. The secrets of the
/// `compared` files are left out here too.
pub fn review(
    sources: &[Source],
    options: &Options,
    invocations: &[Invocation],
    compared: &[Source],
) -> Review {
    let (mut survey, layout) = reading::survey(sources, options);
    let files = Sources::new(sources);
    let text = files.joined();
    if sources.len() > 1 {
        search::add_unread_secrets(&files, &mut survey);
    }
    if !compared.is_empty() {
        let mut other = reading::survey(compared, options).0;
        search::add_unread_secrets(&Sources::new(compared), &mut other);
        other.hidden.retain(|one| one.reason.is_secret() && search::is_distinctive(one.part()));
        survey.hidden.extend(other.hidden.into_iter().map(|one| Hidden { span: Span::NONE, ..one }));
    }
    let marks = Marks::new(&text, survey, invocations);
    Review { removals: sweep::removals(&text, &files, &marks, &layout), text, hcl: layout.hcl, marks }
}

/// For the decoded content of a file. `None` if it is of no known kind, so that all of it is left out.
pub fn review_file(text: &str, content: Content, path: &str) -> Option<Vec<Removal>> {
    let sources = [Source::new("", text)];
    let (survey, layout) = match Survey::of_file(&sources, content, path) {
        Some(survey) => (survey, reading::Layout::default()),
        None => {
            Some(reading::survey(&sources, &Options::default())).filter(|(_, layout)| layout.has_documents)?
        }
    };
    Some(sweep::removals(text, &Sources::new(&sources), &Marks::new(text, survey, &[]), &layout))
}

impl Review {
    /// Whether a field that holds a credential has this value.
    pub fn is_secret(&self, value: &str) -> bool {
        self.marks.is_secret(value)
    }

    /// The part of a file's name from a secret to its ending, which stays because it says how the file is read.
    pub fn secret_in_name(&self, name: &str) -> Option<Range<usize>> {
        const MOST_WORDS: usize = 100;
        const BOOTSTRAP_TOKEN: usize = 23;
        let before = |mark: char, longest: usize, end: usize| {
            name[..end].rfind(mark).filter(|at| end - at <= longest).unwrap_or(end)
        };
        let end = before('+', "+strategic".len(), before('.', ".tfvars".len(), name.len()));
        let has_secret = |part: &str| !find_in(part).is_empty() || self.marks.has_secret_in(part);
        // A token is only recognised at the start of a word, so each is tried as the first.
        let words = name[..end].rmatch_indices(|next: char| next.is_ascii() && !next.is_alphanumeric());
        let mut first = end;
        for start in words.map(|(at, _)| at + 1).take(MOST_WORDS).chain([0]) {
            let part = &name[start..first];
            if has_secret(part) || part.get(..BOOTSTRAP_TOKEN).is_some_and(is_bootstrap_token) {
                first = start;
            }
        }
        // What looked like an ending can be a part of the secret.
        if first == end && has_secret(name) {
            Some(0..name.len())
        } else {
            (first < end).then_some(first..end)
        }
    }

    /// Whether a value that the user gave for a variable feeds a kept value, and no secret.
    pub fn keeps_variable(&self, name: &str, value: &str) -> bool {
        let feeds_kept_value = self.marks.kept_variables.contains(name) || self.marks.public.has_all(value);
        let feeds_secret = self.marks.secret_variables.contains(name) || self.marks.is_secret(value);
        words::is_trivial(value) && !feeds_secret
            || feeds_kept_value
                && !feeds_secret
                && !is_secret_name(name)
                && value.lines().all(|line| find_in(line).is_empty())
    }
}

/// Replaces each character that is left out with an asterisk.
pub fn mask(text: &str) -> String {
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    let review = review(&[Source::new("", text)], &Options::default(), &[], &[]);
    for piece in review.removals.iter().flat_map(|removal| &removal.pieces) {
        masked += &text[done..piece.start];
        masked.extend(text[piece.clone()].chars().map(|_| '*'));
        done = piece.end;
    }
    masked + &text[done..]
}
