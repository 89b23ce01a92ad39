//! Completion and hover for an editor.

mod command;
mod cursor;
mod entry;
mod fields;
mod flags;
mod header;
mod names;
mod offer;
mod outline;
mod place;
mod release;
mod scope;
mod write;

use serde::{Deserialize, Serialize};

use crate::base::Source;
use crate::model::{Document, Options};
use cursor::Cursor;
use offer::Offer;
use outline::{Outline, Slot};
use place::Place;
use release::Release;

/// The completions for a position. An item that equals `word` describes what is there now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestions {
    /// The word at the position, and the column where it starts.
    pub word: String,
    pub column: usize,
    pub items: Vec<Suggestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub label: String,
    /// The type or the feature stage, followed by other details.
    pub facts: Vec<String>,
    /// The upstream reference page.
    pub link: Option<String>,
    /// What accepting it does. `None` if the item only describes `word`, which is not valid here.
    pub completion: Option<Completion>,
}

/// Replaces a part of the position's line. That part contains the position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Completion {
    /// Columns count characters from 1, and the end is exclusive.
    pub column: usize,
    pub end_column: usize,
    /// It is already indented, and its line breaks are those of the source.
    pub text: String,
    /// How many characters of `text` come before the cursor afterwards.
    pub cursor: usize,
    /// How many characters after the cursor are a placeholder. Select them, so that typing replaces them.
    pub selected: usize,
}

/// Suggests flag names, feature gates, enum values or schema fields for a position. The text does not have to
/// parse. Uses the release that the text would be checked against.
pub fn suggest(source: &Source, options: &Options, line: usize, column: usize) -> Suggestions {
    let Some(cursor) = Cursor::at(source.text(), line, column) else { return Suggestions::default() };
    let items = match offers(&cursor, source.base_name(), options) {
        Some((slot, offers)) if is_before_name(&cursor, &offers) => write::separator(&cursor, &slot, &offers)
            .and_then(|separator| in_front(&cursor, &separator, source.base_name(), options, line))
            .unwrap_or_default(),
        Some((slot, offers)) => items(&cursor, &slot, offers),
        None => Vec::new(),
    };
    Suggestions { word: cursor.word().to_owned(), column: cursor.column, items }
}

fn items(cursor: &Cursor, slot: &Slot, offers: Vec<Offer>) -> Vec<Suggestion> {
    let mut items = Vec::new();
    for Offer { label, facts, link, form } in offers {
        let completion = form.and_then(|form| write::completion(cursor, slot, label, form));
        if completion.is_some() || label == cursor.word() {
            items.push(Suggestion { label: label.to_owned(), facts, link, completion });
        }
    }
    items
}

/// Whether the word is a new one that is being typed in front of a known name.
fn is_before_name(cursor: &Cursor, offers: &[Offer]) -> bool {
    let is_next = |offer: &Offer| {
        // Only flags have a link. One dash turns a controller off.
        let dashes = if offer.link.is_some() { "--" } else { "-" };
        cursor.tail().strip_prefix(dashes).unwrap_or(cursor.tail()) == offer.label
    };
    offers.iter().any(is_next) && !offers.iter().any(|offer| offer.label == cursor.word())
}

/// Completes the text as if the separator were already after the cursor, and makes each completion add it.
fn in_front(
    cursor: &Cursor,
    separator: &str,
    file: &str,
    options: &Options,
    line: usize,
) -> Option<Vec<Suggestion>> {
    let text = [&cursor.text[..cursor.at], separator, &cursor.text[cursor.at..]].concat();
    let column = cursor.column + cursor.at - cursor.word.start;
    let cursor = Cursor::at(&text, line, column)?;
    let (slot, offers) = offers(&cursor, file, options)?;
    let mut items = items(&cursor, &slot, offers);
    for completion in items.iter_mut().filter_map(|item| item.completion.as_mut()) {
        let replaced = (completion.end_column - column).min(separator.len());
        completion.text += &separator[replaced..];
        completion.end_column -= replaced;
        if separator.starts_with('=') {
            (completion.cursor, completion.selected) = (completion.cursor + 1, "true".len());
        }
    }
    Some(items)
}

fn add_notes(offers: &mut [Offer], document: &Document, slot: &Slot, options: &Options) {
    let parents = place::parents(&document.root, slot);
    for offer in offers {
        if let Some(note) = (document.kind.hints.key_note)(&document.root, &parents, offer.label, options) {
            offer.facts.push(note.text.to_owned());
            offer.form = offer.form.filter(|_| note.is_allowed);
        }
    }
}

fn offers(cursor: &Cursor, file: &str, options: &Options) -> Option<(Slot, Vec<Offer>)> {
    if cursor.is_before_marker() {
        return None;
    }
    let outline = Outline::read(cursor.text, cursor.at);
    let root = outline.documents.iter().find(|root| place::has_cursor(root));
    let document = root.and_then(|root| scope::recognise(root, outline.is_hcl, options));
    let release = Release::choose(cursor, &outline, document.as_ref(), options);
    if cursor.continues_command()
        && let found @ Some(_) = command::in_shell(cursor, &release, options)
    {
        return found;
    }
    if let (Some(slot), Some(root)) = (&outline.slot, root)
        && cursor.is_within(&slot.token.content)
    {
        let place = Place::find(cursor, slot, root, document.as_ref(), &release, options);
        let found = header::offers(&place, file)
            .or_else(|| command::in_container(&place))
            .or_else(|| flags::offers(&place))
            .or_else(|| fields::offers(&place));
        if let Some(mut offers) = found {
            document.iter().for_each(|document| add_notes(&mut offers, document, slot, options));
            return Some((slot.clone(), offers));
        }
    }
    command::in_shell(cursor, &release, options)
}
