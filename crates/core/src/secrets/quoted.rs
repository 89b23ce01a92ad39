//! Tells whether the text that a message quotes is one of the input's secrets.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;

use memchr::memmem;

use super::{by_shape, search};
use crate::base::limits;

/// At first, only documents that contain the quoted text are searched for secrets. Once finding those
/// documents has scanned this many bytes, the whole input is searched once instead.
const TARGETED_SEARCH_BYTES: usize = 4 << 20;

/// A document's text, and its secrets, which are found on first use.
type Document<'a> = (&'a str, OnceCell<Vec<&'a str>>);

pub struct QuoteSearch<'a> {
    texts: Vec<&'a str>,
    documents: OnceCell<Vec<Document<'a>>>,
    all: OnceCell<HashSet<&'a str>>,
    /// The secrets inside encoded files, which messages can quote although the input doesn't show them.
    encoded: OnceCell<HashSet<String>>,
    read: Cell<usize>,
    /// The remaining search budget. At zero, everything is treated as a secret.
    steps: Cell<usize>,
}

impl<'a> QuoteSearch<'a> {
    pub fn new(texts: impl Iterator<Item = &'a str>) -> Self {
        Self {
            texts: texts.collect(),
            documents: OnceCell::new(),
            all: OnceCell::new(),
            encoded: OnceCell::new(),
            read: Cell::new(0),
            steps: Cell::new(limits::SECRET_SEARCH_STEPS),
        }
    }

    pub fn finds(&self, quoted: &str) -> bool {
        let after_name = quoted.match_indices(['=', ':', ' ']).map(|(at, _)| &quoted[at + 1..]);
        after_name.chain([quoted]).any(|part| self.is_secret(part.trim_matches('"')))
            || self.steps.get() == 0
            || by_shape::is_in(quoted)
    }

    fn is_secret(&self, part: &str) -> bool {
        if self.steps.get() == 0 || self.encoded.get_or_init(|| self.encoded_secrets()).contains(part) {
            return true;
        }
        let documents = self.documents.get_or_init(|| {
            self.texts.iter().flat_map(|text| documents(text)).map(|one| (one, OnceCell::new())).collect()
        });
        if self.read.get() < TARGETED_SEARCH_BYTES {
            self.read
                .set(self.read.get() + documents.iter().map(|(text, _)| 256 + text.len()).sum::<usize>());
        }
        if self.read.get() >= TARGETED_SEARCH_BYTES {
            // Search whole files, because starting a search costs more than scanning a tiny document.
            let all =
                self.all.get_or_init(|| self.texts.iter().flat_map(|text| self.secrets_in(text)).collect());
            return all.contains(part);
        }
        let finder = memmem::Finder::new(part);
        let mut containing =
            documents.iter().filter(|(text, _)| !part.is_empty() && finder.find(text.as_bytes()).is_some());
        containing.any(|(text, found)| found.get_or_init(|| self.secrets_in(text)).contains(&part))
    }

    fn encoded_secrets(&self) -> HashSet<String> {
        let may_encode = |text: &&&str| {
            ["encoding", "!!binary"]
                .iter()
                .any(|mark| memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
        };
        let files = self.texts.iter().filter(may_encode).flat_map(|text| by_shape::encoded_files(text));
        files.flat_map(|file| Vec::from_iter(self.secrets_in(&file).into_iter().map(str::to_owned))).collect()
    }

    fn secrets_in<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut steps = self.steps.get();
        let found = search(text, &mut steps);
        self.steps.set(steps);
        found.into_iter().map(|secret| &text[secret.range]).collect()
    }
}

/// Splits at `---` lines, which no secret spans.
fn documents(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memmem::find_iter(text.as_bytes(), "\n---\n")
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}
