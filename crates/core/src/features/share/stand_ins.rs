//! Chooses the text that stands for each thing that is left out.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::base::go::text::gzip;
use crate::privacy::{self, Reason, Removal};
use crate::secrets::{self, stand_in};
use crate::syntax::edit::{Edit, apply};

const COMMENT: &str = "(comment left out)";

/// Equal texts get equal stand-ins, so that comparing keys still works.
#[derive(Default)]
pub struct StandIns {
    numbers: HashMap<String, usize>,
    /// How many encoded files it is inside.
    depth: usize,
}

impl StandIns {
    pub fn for_value(&mut self, value: &str) -> String {
        stand_in::of(value, self.number(value), false)
    }

    pub fn for_valid(&mut self, value: &str) -> String {
        stand_in::of_valid(self.number(value))
    }

    /// One for each piece.
    pub fn for_removal(&mut self, text: &str, removal: &Removal) -> Vec<String> {
        let pieces: Vec<&str> = removal.pieces.iter().map(|piece| &text[piece.clone()]).collect();
        if let Some(encoded) = self.for_encoded_file(&pieces, removal) {
            return encoded;
        }
        let stand_in = |(index, piece): (usize, &&str)| {
            let new = match removal.reason {
                Reason::Comment => COMMENT.to_owned(),
                Reason::Script | Reason::File | Reason::Unread => {
                    stand_in::of_text(piece, self.number(piece))
                }
                _ if piece.contains(' ') && !removal.reason.is_secret() => {
                    stand_in::of_text(piece, self.number(piece))
                }
                _ => stand_in::of(piece, self.number(piece), index > 0),
            };
            // A parser rejects such a character, and the recipient should see that too.
            let control = piece.chars().find(|next| next.is_control() && !next.is_whitespace());
            new.chars().chain(control).collect()
        };
        pieces.iter().enumerate().map(stand_in).collect()
    }

    fn number(&mut self, text: &str) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry(text.to_owned()).or_insert(next)
    }

    /// Encodes what may be kept of the file, in the same number of pieces, so that line numbers don't change.
    fn for_encoded_file(&mut self, pieces: &[&str], removal: &Removal) -> Option<Vec<String>> {
        const DEEPEST: usize = 3;
        let (content, path) = removal.encoded.as_ref()?;
        let whole = pieces.concat();
        let Some((file, is_packed)) = secrets::decode_file(&whole) else {
            // It is damaged or no text, and so are stand-ins of the same shape.
            return Some(pieces.iter().map(|piece| stand_in::of(piece, self.number(piece), true)).collect());
        };
        self.depth += 1;
        let clean = match privacy::review_file(&file, *content, path).filter(|_| self.depth <= DEEPEST) {
            Some(removals) => {
                apply(&file, &mut self.edits(&file, &Vec::from_iter(&removals))).unwrap_or_default()
            }
            None => stand_in::of_text("", self.number(&file)),
        };
        self.depth -= 1;
        let encoded =
            BASE64_STANDARD.encode(if is_packed { gzip(clean.as_bytes()) } else { clean.into_bytes() });
        let cut = |index: usize| (index * encoded.len()).div_ceil(pieces.len());
        Some((0..pieces.len()).map(|index| encoded[cut(index)..cut(index + 1)].to_owned()).collect())
    }

    pub fn edits(&mut self, text: &str, removals: &[&Removal]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for removal in removals {
            for (piece, text) in removal.pieces.iter().zip(self.for_removal(text, removal)) {
                edits.push(Edit { start: piece.start, end: piece.end, text });
            }
        }
        edits
    }
}
