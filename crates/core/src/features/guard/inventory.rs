//! The values in a text's trees, and which of them another text lacks.
//!
//! Values are compared word by word, because an edit may join two of them, split one, or turn a key into a value.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use super::Edited;
use crate::base::{Order, Source, Sources, Span};
use crate::diagnostic::Problems;
use crate::model::Options;
use crate::pipeline;
use crate::syntax::edit::Departure;
use crate::syntax::{EntryForm, Excerpt, Node, yaml};

#[derive(Default)]
pub struct Inventory {
    values: Vec<Value>,
    keys: Vec<Rc<str>>,
    seen: HashSet<u64>,
    pub is_hcl: bool,
    /// All of the text could be read.
    pub is_whole: bool,
}

struct Value {
    text: Rc<str>,
    span: Span,
    /// If this is a key that counts as a value, the place of its empty value.
    emptiness: Span,
    /// A later duplicate of its key, or of a key above it, replaces it.
    is_shadowed: bool,
}

#[derive(Clone, Copy)]
struct Within<'a> {
    /// A digest of the keys above, which the copies of a duplicate key share.
    path: u64,
    is_shadowed: bool,
    /// `None` inside an embedded file, whose own strings are not parsed again.
    sources: Option<&'a Sources<'a>>,
}

impl Within<'_> {
    /// A document or an item has a path of its own.
    fn apart(self, node: &Node) -> Self {
        Self { path: digest((self.path, node.key, node.span)), ..self }
    }
}

fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The trees of a string that is a YAML file.
fn embedded_documents(node: &Node, sources: &Sources) -> Option<Vec<Node>> {
    node.text().filter(|text| text.contains('\n') && text.contains(": "))?;
    let parsed = yaml::parse(&Excerpt::inside(node, sources), &mut Problems::default());
    (parsed.whole && parsed.documents.iter().all(|root| root.text().is_none())).then_some(parsed.documents)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|next: char| next.is_whitespace() || ",=:\"'`[]{}()\\/“”‘’".contains(next));
    parts.map(|part| part.trim_start_matches('-')).filter(|word| !word.is_empty())
}

impl Inventory {
    /// Of the first source. The others can use its values, as Terraform's files do.
    pub fn of(sources: &[Source], options: &Options) -> Self {
        let input = pipeline::read_everything(sources, options).0;
        let is_own = |span: Span| span.is_none() || span.start <= sources[0].text().len();
        let has_hcl = input.hcl.iter().any(|span| is_own(*span));
        let mut inventory = Self { is_whole: !input.unreadable, ..Self::default() };
        let sources = Sources::new(sources);
        let within = Within { path: 0, is_shadowed: false, sources: Some(&sources) };
        let mut streams = HashSet::new();
        for document in
            input.documents.iter().filter(|one| is_own(one.root.span) || has_hcl && one.kind.is_hcl())
        {
            inventory.is_hcl |= document.kind.is_hcl();
            // The whole stream, because an edit can also reach the documents that are not checked.
            match &document.stream {
                Some((roots, _)) if !streams.insert(roots.as_ptr()) => {}
                Some((roots, _)) => roots.iter().for_each(|root| inventory.add(root, within.apart(root))),
                None => inventory.add(&document.root, within.apart(&document.root)),
            }
        }
        inventory
    }

    fn add(&mut self, node: &Node, within: Within) {
        if let Some(roots) = within.sources.and_then(|sources| embedded_documents(node, sources)) {
            return roots
                .iter()
                .for_each(|root| self.add(root, Within { sources: None, ..within.apart(root) }));
        }
        if let Some(text) = node.text() {
            self.add_value(text, node.span, Span::NONE, within);
        }
        for item in node.items().iter().rev() {
            let (name, value) = (item.get("name"), item.get("value"));
            // A flag's name is a key in whichever form it is written, so two flags can become one.
            match (name.text(), item.text().and_then(|text| text.split_once('='))) {
                (Some(key), _) if item.entries().len() == 2 && value.is_written() => {
                    self.add_entry(key, name.span, value, within);
                }
                (_, Some((key, value))) if key.starts_with("--") => {
                    self.add_entry(key, item.span, &Node::string(item.span, value), within);
                }
                _ if item.text().is_some() => self.add(item, within),
                _ => self.add(item, within.apart(item)),
            }
        }
        for (index, (entry, winner)) in node.entries().iter().zip(node.winners()).enumerate().rev() {
            let is_shadowed = within.is_shadowed || index != winner && entry.form != EntryForm::Block;
            self.add_entry(&entry.name, entry.node.key, &entry.node, Within { is_shadowed, ..within });
        }
    }

    fn add_entry(&mut self, key: &str, span: Span, value: &Node, within: Within) {
        // A key without a value says something by itself, as `identity: {}` does.
        if value.children().next().is_none() && words(value.text_or("")).next().is_none() {
            self.add_value(key, span, value.span, within);
        } else {
            self.keys.push(key.into());
            self.add(value, Within { path: digest((within.path, key)), ..within });
        }
    }

    /// Of equal values at one path only the last counts, as nothing is lost with the others.
    fn add_value(&mut self, text: &str, span: Span, emptiness: Span, within: Within) {
        if self.seen.insert(digest((within.path, text))) {
            self.values.push(Value { text: text.into(), span, emptiness, is_shadowed: within.is_shadowed });
        }
    }

    /// The scalars that take up several lines, in which a `#` may be text.
    pub fn long_scalars(&self, text: &str) -> Vec<Span> {
        let is_long = |span: &Span| text.get(span.start..span.end).is_some_and(|one| one.contains('\n'));
        let mut spans: Vec<Span> = self.values.iter().map(|value| value.span).filter(is_long).collect();
        spans.order();
        spans
    }

    /// The values that are not in `after`, or that are there but no longer take effect.
    pub fn lost(&self, text: &str, after: &Self, departures: &[Departure], edited: &Edited) -> Vec<Span> {
        let mut declared: Vec<Span> = departures.iter().map(|departure| departure.span).collect();
        declared.order();
        let lost_among = |is_counted: fn(&&Value) -> bool| {
            let mut stock = after.stock(self, is_counted, &edited.files);
            let values = || self.values.iter().filter(is_counted);
            let is_touched = |value: &&Value| edited.history.touches(value.span.start..value.span.end);
            // Equal values can't be told apart, so those that no edit touches get their words first.
            let in_turn = values().filter(|value| !is_touched(value)).chain(values().filter(is_touched));
            let is_lost = |value: &&Value| {
                let mut excused = excused_words(text, value, &declared);
                let missing = words(&value.text).filter(|word| {
                    let excuse = excused.iter().position(|other| other == word);
                    excuse.map(|index| excused.swap_remove(index)).is_none() && !take(&mut stock, word)
                });
                // A Terraform variable keeps its default, even if nothing in the tree refers to it any more.
                missing.count() > 0 && (!self.is_hcl || is_touched(value))
            };
            in_turn.filter(is_lost).map(|value| value.span).collect::<Vec<_>>()
        };
        let mut lost = [lost_among(|_| true), lost_among(|value| !value.is_shadowed)].concat();
        lost.order();
        lost.dedup();
        lost
    }

    /// How often each word is in a value, in a key that `before` did not have, or in an added file.
    fn stock<'a>(
        &'a self,
        before: &Self,
        is_counted: fn(&&Value) -> bool,
        files: &'a [Source],
    ) -> HashMap<&'a str, usize> {
        let mut stock = HashMap::new();
        self.keys.iter().flat_map(|key| words(key)).for_each(|word| *stock.entry(word).or_default() += 1);
        before.keys.iter().flat_map(|key| words(key)).for_each(|word| _ = take(&mut stock, word));
        let texts = self.values.iter().filter(is_counted).map(|value| &*value.text);
        for word in texts.chain(files.iter().map(Source::text)).flat_map(words) {
            *stock.entry(word).or_default() += 1;
        }
        stock
    }
}

fn take(stock: &mut HashMap<&str, usize>, word: &str) -> bool {
    stock.get_mut(word).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

/// The words of a value that lie in one of the sorted spans.
fn excused_words<'a>(text: &'a str, value: &'a Value, declared: &[Span]) -> Vec<&'a str> {
    const MOST_NESTED: usize = 8;
    let next_after = |place: Span| declared.partition_point(|span| span.start <= place.start);
    let is_declared = |place: Span| {
        declared[..next_after(place)].iter().rev().take(MOST_NESTED).any(|span| span.contains(place))
    };
    if is_declared(value.span) || is_declared(value.emptiness) {
        return words(&value.text).collect();
    }
    // Part of a scalar, such as one item of a list, or an entry of an embedded file.
    let parts = declared[next_after(value.span).saturating_sub(1)..]
        .iter()
        .take_while(|span| span.start < value.span.end);
    let is_in_word = |next: char| next.is_alphanumeric() || "-_.".contains(next);
    let whole_words = |span: &Span| {
        let start = text.get(..span.start)?.trim_end_matches(is_in_word).len();
        text.get(start..text.len() - text.get(span.end..)?.trim_start_matches(is_in_word).len())
    };
    parts.filter(|span| span.end > value.span.start).filter_map(whole_words).flat_map(words).collect()
}
