//! Completion and hover for an editor.

mod command;
mod cursor;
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
use crate::model::Options;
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
}

/// Suggests flag names, feature gates, enum values or schema fields for a position. The text does not have to
/// parse. Uses the release that the text would be checked against.
pub fn suggest(source: &Source, options: &Options, line: usize, column: usize) -> Suggestions {
    let Some(cursor) = Cursor::at(source.text(), line, column) else { return Suggestions::default() };
    let mut items = Vec::new();
    if let Some((slot, offers)) = offers(&cursor, options) {
        for offer in offers {
            let completion = offer.form.and_then(|form| write::completion(&cursor, &slot, offer.label, form));
            if completion.is_some() || offer.label == cursor.word() {
                let Offer { label, facts, link, .. } = offer;
                items.push(Suggestion { label: label.to_owned(), facts, link, completion });
            }
        }
    }
    Suggestions { word: cursor.word().to_owned(), column: cursor.column, items }
}

fn offers(cursor: &Cursor, options: &Options) -> Option<(Slot, Vec<Offer>)> {
    let outline = Outline::read(cursor.text, cursor.at);
    let root = outline.documents.iter().find(|root| place::has_cursor(root));
    let document = root.and_then(|root| scope::recognise(root, outline.is_hcl, options));
    let release = Release::choose(cursor, &outline, document.as_ref(), options);
    if let (Some(slot), Some(root)) = (&outline.slot, root)
        && cursor.is_within(&slot.token.content)
    {
        let place = Place::find(cursor, slot, root, document.as_ref(), &release, options);
        let found = header::offers(&place)
            .or_else(|| command::in_container(&place))
            .or_else(|| flags::offers(&place))
            .or_else(|| fields::offers(&place));
        if let Some(offers) = found {
            return Some((slot.clone(), offers));
        }
    }
    command::in_shell(cursor, &release, options)
}
