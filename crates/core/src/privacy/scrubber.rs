//! Keeps what a link would leave out from being quoted in a message. Messages quote between backticks.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::flags::{self, harmless_flags};
use super::reading;
use super::search::{known_secrets, search};
use super::survey::{Hidden, Survey};
use super::words::{Public, is_known_name, is_trivial, words};
use crate::base::{Order, Source, Sources, Span};
use crate::catalog;
use crate::model::{Document, Invocation, Options};
use crate::secrets::{QuoteSearch, find_in, looks_plain};

/// A shorter word is in a random text by chance.
const SHORTEST_PART: usize = 4;

pub struct Scrubber<'a> {
    input: Input<'a>,
    search: QuoteSearch<'a>,
    withheld: OnceCell<Withheld>,
    public: OnceCell<Public>,
    known: OnceCell<Vec<String>>,
}

enum Input<'a> {
    Unread(Vec<&'a [Source]>),
    Analysed(&'a Sources<'a>, Vec<&'a Document>, &'a [Invocation]),
}

#[derive(Default)]
struct Withheld {
    /// Its hidden values are in the order of the input.
    survey: Survey,
    /// The short values, and the words in any value that look random.
    texts: HashSet<String>,
}

impl<'a> Scrubber<'a> {
    /// Each input is a set of files that are read together.
    pub fn new(inputs: &[&'a [Source]]) -> Self {
        let texts = inputs.iter().copied().flatten().map(Source::text);
        Self::with(QuoteSearch::new(texts), Input::Unread(inputs.to_vec()))
    }

    /// Saves reading the input again.
    pub fn of(sources: &'a Sources<'a>, documents: Vec<&'a Document>, invocations: &'a [Invocation]) -> Self {
        let search = QuoteSearch::new(sources.files().iter().map(|file| file.source.text()));
        Self::with(search, Input::Analysed(sources, documents, invocations))
    }

    fn with(search: QuoteSearch<'a>, input: Input<'a>) -> Self {
        Self { input, search, withheld: OnceCell::new(), public: OnceCell::new(), known: OnceCell::new() }
    }

    pub fn scrub(&self, message: String) -> String {
        self.scrub_about(message, &[])
    }

    /// For a message about these places, which may quote any part of what is there.
    pub fn scrub_about(&self, message: String, places: &[Span]) -> String {
        let hides = |(index, part): &(usize, &str)| index % 2 == 1 && self.hides(part, places);
        if !message.split('`').enumerate().any(|part| hides(&part)) {
            return message;
        }
        let parts = message
            .split('`')
            .enumerate()
            .map(|part| if hides(&part) { masked(part.1) } else { part.1.to_owned() });
        parts.collect::<Vec<_>>().join("`")
    }

    /// Whether all of the text is in values that are kept.
    pub fn is_public(&self, text: &str) -> bool {
        self.public().has_all(text) && find_in(text).is_empty()
    }

    /// Whether a name is or contains a credential, although names are kept.
    pub fn has_secret(&self, name: &str) -> bool {
        // Most names are plain, which saves the survey.
        let known = || self.known.get_or_init(|| known_secrets(&self.withheld().survey.hidden, &[]));
        !search(name, if looks_plain(name) { &[] } else { known() }).is_empty()
    }

    fn hides(&self, quoted: &str, places: &[Span]) -> bool {
        let mut telling: Vec<&str> = words(quoted).filter(|word| !is_trivial(word)).collect();
        if telling.is_empty() {
            return false;
        }
        if !find_in(quoted).is_empty() {
            return true;
        }
        // Most messages quote only these, which saves the survey.
        if telling.iter().all(|word| catalog::is_flag(word) || catalog::is_gate_or_plugin(word)) {
            return false;
        }
        let is_suspect =
            |words: &[&str]| self.withheld().has(quoted, words, places) || self.search.finds(quoted);
        if !is_suspect(&telling) {
            return false;
        }
        // This comes last, because it reads the schema of every kind.
        telling.retain(|word| !is_known_name(word));
        !telling.iter().all(|word| self.public().has(word)) && is_suspect(&telling)
    }

    fn withheld(&self) -> &Withheld {
        const LONGEST_QUOTE: usize = 500;
        self.withheld.get_or_init(|| {
            let mut survey = match &self.input {
                Input::Analysed(sources, documents, _) => Survey::of(sources, documents.iter().copied(), &[]),
                Input::Unread(inputs) => inputs.iter().fold(Survey::default(), |mut all, sources| {
                    let (survey, _) = reading::survey(sources, &Options::default());
                    all.kept.extend(survey.kept);
                    all.hidden.extend(survey.hidden);
                    all
                }),
            };
            survey.hidden.order_by_key(|hidden| hidden.span);
            let mut texts = HashSet::new();
            for text in survey.hidden.iter().map(|hidden| hidden.text.trim()) {
                let value = text.split_once('=').map(|(_, value)| value);
                let wholes =
                    [Some(text), value].into_iter().flatten().filter(|_| text.len() <= LONGEST_QUOTE);
                texts.extend(wholes.chain(words(text).filter(|word| !looks_plain(word))).map(str::to_owned));
            }
            Withheld { survey, texts }
        })
    }

    fn public(&self) -> &Public {
        self.public.get_or_init(|| {
            let invocations =
                if let Input::Analysed(.., invocations) = self.input { invocations } else { &[] };
            let kept = self.withheld().survey.kept.iter().map(|kept| &*kept.text);
            let mut public = Public::default();
            for text in kept.chain(harmless_flags(invocations)).collect::<HashSet<_>>() {
                if find_in(flags::split(text).map_or(text, |(_, value)| value)).is_empty() {
                    public.add(text);
                }
            }
            public
        })
    }
}

/// The name of a flag stays.
fn masked(quoted: &str) -> String {
    let name =
        flags::split(quoted).map(|(name, _)| name).filter(|name| name.starts_with("--") && looks_plain(name));
    name.map_or("***".to_owned(), |name| format!("{name}=***"))
}

impl Withheld {
    /// `telling` are the words of the quoted text that could give something away.
    fn has(&self, quoted: &str, telling: &[&str], places: &[Span]) -> bool {
        let after_name = quoted.match_indices(['=', ':', ' ']).map(|(at, _)| &quoted[at + 1..]);
        let wholes = after_name.chain([quoted]).map(|part| part.trim_matches(['"', '\'']));
        let is_in = |hidden: &Hidden| {
            let is_part = |word: &&str| word.len() >= SHORTEST_PART && hidden.part().contains(word);
            telling.iter().any(is_part) || words(hidden.part()).any(|word| telling.contains(&word))
        };
        wholes.chain(telling.iter().copied()).any(|part| self.texts.contains(part))
            || places.iter().flat_map(|place| self.at(*place)).any(is_in)
    }

    /// The values that overlap a place, or that follow it closely, as a value follows its key.
    fn at(&self, place: Span) -> impl Iterator<Item = &Hidden> {
        const FEW: usize = 8;
        let hidden = &self.survey.hidden;
        let next = hidden.partition_point(|one| one.span.start < place.start);
        let overlaps = move |one: &&Hidden| {
            !place.is_none() && one.span.start <= place.end + 2 && place.start < one.span.end
        };
        hidden[next.saturating_sub(FEW)..].iter().take(2 * FEW).filter(overlaps)
    }
}
