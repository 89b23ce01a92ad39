//! The second net: looks for secrets in the values that are kept.

use super::flags::{self, harmless_flags};
use super::removal::Reason;
use super::scalar::Form;
use super::survey::{Hidden, Survey};
use crate::base::{Sources, Span};
use crate::model::Invocation;
use crate::secrets::{self, Secret, SecretKind, find_in, looks_plain};

/// How many secrets are looked for in other places.
const MOST_KNOWN: usize = 200;

/// The secrets from other places that are worth looking for.
pub fn known_secrets(hidden: &[Hidden], invocations: &[Invocation]) -> Vec<String> {
    let of_fields = hidden
        .iter()
        .filter(|one| one.reason.is_secret())
        .map(Hidden::part)
        .filter(|secret| is_distinctive(secret));
    // A template can put a URL together from quoted strings, as with `printf`.
    let of_flags = harmless_flags(invocations).map(|flag| split_secrets(flag, &[]).1);
    let strings = of_flags.filter(|part| !part.is_empty()).map(|part| format!("\"{part}\""));
    of_fields.map(str::to_owned).chain(strings).take(MOST_KNOWN).collect()
}

pub fn is_distinctive(secret: &str) -> bool {
    secret.len() >= 8 && !secret.contains('$') && !looks_plain(secret)
}

/// Adds the secrets that no tree has, such as those of a `.env` or a `.tfvars` file, so that other files don't show them.
pub fn add_unread_secrets(sources: &Sources, survey: &mut Survey) {
    let mut left = MOST_KNOWN;
    for file in sources.files() {
        for Secret { range, kind } in secrets::find(file.source.text()) {
            let place = Span::new(file.start + range.start, file.start + range.end);
            let text = sources.text(place).trim_matches(['"', '\'']);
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
