//! The second net: looks for secrets in the values that are kept.

use super::flags::{self, harmless_flags};
use super::survey::Hidden;
use crate::model::Invocation;
use crate::secrets::{Secret, SecretKind, find_in, looks_plain};

/// The secrets from other places that are worth looking for.
pub fn known_secrets(hidden: &[Hidden], invocations: &[Invocation]) -> Vec<String> {
    const MOST: usize = 200;
    let is_distinctive = |secret: &&str| secret.len() >= 8 && !secret.contains('$') && !looks_plain(secret);
    let of_fields =
        hidden.iter().filter(|one| one.reason.is_secret()).map(Hidden::part).filter(is_distinctive);
    // A template can put a URL together from quoted strings, as with `printf`.
    let of_flags = harmless_flags(invocations).map(|flag| split_secrets(flag, &[]).1);
    let strings = of_flags.filter(|part| !part.is_empty()).map(|part| format!("\"{part}\""));
    of_fields.map(str::to_owned).chain(strings).take(MOST).collect()
}

/// The search knows nothing of flags, so it gets only the value of one.
pub fn search(line: &str, known: &[String]) -> Vec<Secret> {
    let value = flags::split(line).map_or(line, |(_, value)| value);
    let start = line.len() - value.len();
    let mut found = find_in(value);
    let is_missed = |secret: &String| {
        value.match_indices(secret.as_str()).any(|(at, _)| !found.iter().any(|one| one.range.contains(&at)))
    };
    if known.iter().any(is_missed) {
        found = vec![Secret { range: 0..value.len(), kind: SecretKind::Value }];
    }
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
