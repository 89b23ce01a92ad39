//! The second net: looks for secrets in the values that are kept.

use super::flags::{self, harmless_flags};
use super::removal::Reason;
use super::scalar::Form;
use super::survey::{Hidden, Survey};
use super::words::is_known_name;
use crate::base::{Sources, Span};
use crate::model::Invocation;
use crate::secrets::{self, Secret, SecretKind, find_in, looks_plain};

/// How many secrets are looked for in other places.
const MOST_KNOWN: usize = 200;

/// The secrets from other places that are worth looking for.
pub fn known_secrets(hidden: &[Hidden], invocations: &[Invocation]) -> Vec<String> {
    let mut known = Vec::new();
    for secret in hidden.iter().filter(|one| one.reason.is_secret()).map(Hidden::part) {
        if known.len() >= MOST_KNOWN {
            break;
        }
        let decoded = secrets::decode_file(secret).map(|(text, _)| text).unwrap_or_default();
        let mut parts = vec![secret, decoded.trim()];
        parts.extend(secrets::find(&decoded).into_iter().map(|inner| &decoded[inner.range]));
        parts.extend(secret.lines().chain(decoded.lines()).filter_map(token_of_row));
        known.extend(parts.into_iter().filter(|part| is_distinctive(part)).map(str::to_owned));
    }
    // A template can put a URL together from quoted strings, as with `printf`.
    let of_flags = harmless_flags(invocations).map(|flag| split_secrets(flag, &[]).1);
    let strings = of_flags.filter(|part| !part.is_empty()).map(|part| format!("\"{part}\""));
    known.into_iter().chain(strings).take(MOST_KNOWN).collect()
}

/// A row of the API server's token file is `token,user,uid`.
fn token_of_row(line: &str) -> Option<&str> {
    let (token, rest) = line.split_once(',')?;
    rest.contains(',').then(|| token.trim_matches([' ', '"']))
}

/// Whether it is unlikely to be in a harmless value by chance, as `kubernetes` or `cluster-ca` would be.
pub fn is_distinctive(secret: &str) -> bool {
    const LONG_WORD: usize = 12;
    let has = |class: fn(&u8) -> bool| secret.as_bytes().iter().any(class);
    let is_rare_word = || {
        !has(u8::is_ascii_punctuation)
            && (secret.len() >= LONG_WORD || has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase))
            && !is_known_name(secret)
    };
    secret.len() >= 8 && !secret.contains('$') && (!looks_plain(secret) || is_rare_word())
}

/// Adds the secrets that no tree has, such as those of a `.env` or a `.tfvars` file, so that other files don't show them.
pub fn add_unread_secrets(sources: &Sources, survey: &mut Survey) {
    let mut left = MOST_KNOWN;
    for file in sources.files() {
        let mut found = secrets::find(file.source.text());
        if file.source.name().ends_with(".csv") {
            let mut start = 0;
            for row in file.source.text().split_inclusive('\n') {
                let end = start + token_of_row(row).and(row.find(',')).unwrap_or(0);
                found.push(Secret { range: start..end, kind: SecretKind::Token });
                start += row.len();
            }
        }
        for Secret { range, kind } in found {
            let place = Span::new(file.start + range.start, file.start + range.end);
            let text = sources.text(place).trim_matches(['"', '\'', ' ', '\u{feff}']);
            if left == 0 || !is_distinctive(text) {
                continue;
            }
            left -= 1;
            if !survey.kept.iter().any(|kept| kept.span.start < place.end && place.start < kept.span.end) {
                survey.hidden.push(Hidden {
                    span: Span::NONE,
                    text: text.into(),
                    reason: Reason::Found(kind),
                    form: Form::Whole,
                    group: Span::NONE,
                    encoded: None,
                });
            }
        }
    }
}

/// The search knows nothing of flags, so it gets only the value of one.
pub fn search(line: &str, known: &[String]) -> Vec<Secret> {
    let value = flags::split(line).map_or(line, |(_, value)| value);
    let start = line.len() - value.len();
    let mut found = find_in(value);
    // A URL stays valid if it keeps its other parts.
    let host = value.find("://").filter(|_| !value.contains(' ')).map_or(value.len(), |at| at + 3);
    for (at, secret) in known.iter().flat_map(|secret| value.match_indices(secret.as_str())) {
        let range = if at < host { 0..value.len() } else { at..at + secret.len() };
        found.push(Secret { range, kind: SecretKind::Value });
    }
    secrets::merge(&mut found);
    found
        .into_iter()
        .map(|one| Secret { range: start + one.range.start..start + one.range.end, ..one })
        .collect()
}

/// Takes what the search finds out of a flag or a value. Returns the rest, and those parts.
pub fn split_secrets(text: &str, known: &[String]) -> (String, String) {
    let (mut rest, mut found) = (text.to_owned(), String::new());
    search(text, known).into_iter().rev().for_each(|secret| found.extend(rest.drain(secret.range)));
    (rest, found)
}

/// Those that stand where the search would find a value, such as the password of a URL.
pub fn variables_in_secret_places(text: &str) -> impl Iterator<Item = String> {
    const MOST: usize = 20;
    const PROBE: &str = "Probe1234";
    let is_secret = |(start, _): &(usize, &str)| {
        let end = text[*start..].find('}').map_or(text.len(), |at| start + at + 1);
        let probed = [&text[..*start], PROBE, &text[end..]].concat();
        search(&probed, &[]).iter().any(|secret| secret.range.contains(start))
    };
    let secret: Vec<_> = text.match_indices("${").take(MOST).filter(is_secret).collect();
    secret.into_iter().filter_map(|(start, _)| variables_in(&text[start..]).next())
}

pub fn variables_in(text: &str) -> impl Iterator<Item = String> {
    let names = text.split("${").skip(1).filter_map(|rest| {
        rest.trim_start_matches(['#', ' ']).split(|next: char| !next.is_alphanumeric() && next != '_').next()
    });
    names.map(str::to_owned)
}
