//! Removes the secrets from a snapshot.

use std::collections::{BTreeSet, HashMap};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::base::go::text::gzip;
use crate::secrets::{self, Secret, SecretKind, stand_in};

/// Describes a secret that was replaced, without containing it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replaced {
    /// Such as "line 12" or "variable `TOKEN`".
    pub place: String,
    /// Such as "private key".
    pub what: String,
}

/// Nested encoded files are decoded to this depth. Deeper ones are replaced entirely.
const LAYERS: usize = 3;
/// Up to this many secrets are also searched for in the rest of the text.
const MAX_KNOWN_SECRETS: usize = 200;

#[derive(Default)]
struct Redactor {
    /// A secret gets the same stand-in everywhere, so that comparing keys still works.
    numbers: HashMap<String, usize>,
    /// Secrets that are distinctive enough to be replaced wherever else they appear.
    known_secrets: BTreeSet<String>,
}

impl Snapshot {
    /// Returns a copy with each secret replaced by a stand-in, and without unused variables.
    pub fn without_secrets(&self) -> (Self, Vec<Replaced>) {
        let (mut clean, mut replaced, mut redactor) = (self.clone(), Vec::new(), Redactor::default());
        let both = format!("{}\n---\n{}", self.text, self.comparison.as_ref().map_or("", |side| &side.text));
        redactor.learn(&both);
        clean.options.variables.retain(|name, _| both.contains(name.as_str()));
        for (name, value) in &mut clean.options.variables {
            let before = value.clone();
            *value = if is_secret_variable(&both, name, value) {
                redactor.stand_in(value, false)
            } else {
                redactor.redact(value, LAYERS).0
            };
            replaced.extend((*value != before).then(|| Replaced {
                place: format!("variable {}", crate::diagnostic::wording::quote(name)),
                what: SecretKind::Value.noun().to_owned(),
            }));
        }
        let second = clean.comparison.as_mut().map(|side| (&mut side.text, " of the new config"));
        for (text, side) in [(&mut clean.text, "")].into_iter().chain(second) {
            let (new, found) = redactor.redact(text, LAYERS);
            let (mut line, mut counted) = (1, 0);
            for (index, secret) in found.iter().enumerate() {
                line += text[counted..secret.range.start].matches('\n').count();
                counted = secret.range.start;
                replaced.extend((!continues(text, &found, index)).then(|| Replaced {
                    place: format!("line {line}{side}"),
                    what: secret.kind.noun().to_owned(),
                }));
            }
            *text = new;
        }
        (clean, replaced)
    }
}

/// Whether a variable is a secret, based on its name or on where it is used.
fn is_secret_variable(text: &str, name: &str, value: &str) -> bool {
    const PROBE: &str = "kubeargsProbe";
    let is_used_as_secret = || {
        let filled = text.replace(&format!("${{{name}}}"), PROBE).replace(&format!("var.{name}"), PROBE);
        secrets::find(&filled).iter().any(|secret| filled[secret.range.clone()].contains(PROBE))
    };
    !value.is_empty() && (secrets::is_secret_name(name) || is_used_as_secret())
}

/// Whether only whitespace separates a secret from the previous one.
fn continues(text: &str, found: &[Secret], index: usize) -> bool {
    index
        .checked_sub(1)
        .is_some_and(|before| text[found[before].range.end..found[index].range.start].trim().is_empty())
}

impl Redactor {
    fn learn(&mut self, text: &str) {
        let is_distinctive = |secret: &&str| {
            secret.len() >= 8
                && secret.contains(|next: char| next.is_ascii_digit())
                && secret.contains(char::is_alphabetic)
        };
        let found = secrets::find(text);
        let distinctive = found
            .iter()
            .filter(|secret| secret.kind != SecretKind::EncodedFile)
            .map(|secret| &text[secret.range.clone()])
            .filter(is_distinctive);
        self.known_secrets.extend(distinctive.take(MAX_KNOWN_SECRETS).map(str::to_owned));
    }

    fn stand_in(&mut self, secret: &str, continues: bool) -> String {
        let next = self.numbers.len() + 1;
        stand_in::of(secret, *self.numbers.entry(secret.to_owned()).or_insert(next), continues)
    }

    fn redact(&mut self, text: &str, layers: usize) -> (String, Vec<Secret>) {
        let known_secrets = self.known_secrets.iter().flat_map(|known| text.match_indices(known.as_str()));
        let found = secrets::find_with(
            text,
            known_secrets
                .map(|(at, known)| Secret { range: at..at + known.len(), kind: SecretKind::Value })
                .collect(),
        );
        let mut new = Vec::new();
        while let Some(first) = found.get(new.len()) {
            let start = new.len();
            let is_piece = |index: &usize| {
                found[*index].kind == SecretKind::EncodedFile
                    && (*index == start || continues(text, &found, *index))
            };
            let pieces: Vec<&str> = (start..found.len())
                .take_while(is_piece)
                .map(|index| &text[found[index].range.clone()])
                .collect();
            match layers.checked_sub(1).and_then(|layers| self.redact_file(&pieces, layers)) {
                Some(encoded) => new.extend(encoded),
                None if pieces.len() > 1 => new.extend(pieces.iter().map(|piece| self.stand_in(piece, true))),
                None => new.push(self.stand_in(&text[first.range.clone()], continues(text, &found, start))),
            }
        }
        let mut new = new.into_iter();
        (secrets::replace(text, &found, |_| new.next().unwrap_or_default()), found)
    }

    /// Re-encodes the file without its secrets, in the same number of pieces, so that line numbers don't change.
    fn redact_file(&mut self, pieces: &[&str], layers: usize) -> Option<Vec<String>> {
        if pieces.is_empty() {
            return None;
        }
        let (content, is_packed) = secrets::decode_file(&pieces.concat())?;
        let clean = self.redact(&content, layers).0.into_bytes();
        let encoded = BASE64_STANDARD.encode(if is_packed { gzip(&clean) } else { clean });
        let cut = |index: usize| index * encoded.len() / pieces.len();
        Some((0..pieces.len()).map(|index| encoded[cut(index)..cut(index + 1)].to_owned()).collect())
    }
}
