//! Small helpers for messages.

use std::fmt::Display;

pub const UNLESS_PATCHED: &str = ", unless a patch that is not in the input changes that";

const QUOTED_CHARACTERS: usize = 120;

/// Puts the user's text in backticks, on one line. A long string is omitted rather than truncated, because
/// the scrubber would not recognise half of a secret.
pub fn quote(text: &str) -> String {
    if text.is_empty() {
        return "an empty value".into();
    }
    let length = text.chars().count();
    if length > QUOTED_CHARACTERS {
        return format!("a string of {length} characters");
    }
    let mut quoted = String::from("`");
    for character in text.chars() {
        match character {
            '`' => quoted.push('\''),
            _ if character.is_control() => quoted.extend(character.escape_default()),
            _ => quoted.push(character),
        }
    }
    quoted + "`"
}

/// "a, b or c".
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn one_of<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    list(items.into_iter().map(quote), "or")
}

/// The candidate that the user most likely meant.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (length, kinds) = outline(written);
    let allowed = match length {
        0..=2 => 0,
        3..=5 => 1,
        6..=14 => 2,
        _ => 3,
    };
    let scored = candidates.into_iter().filter(|candidate| candidate.len() + allowed >= length).filter_map(
        |candidate| {
            let (own_length, own_kinds) = outline(candidate);
            // Each edit adds at most one letter and removes at most one.
            let may_be_near = own_length.abs_diff(length) <= allowed
                && (own_kinds & !kinds).count_ones().max((kinds & !own_kinds).count_ones()) as usize
                    <= allowed;
            may_be_near.then(|| (strsim::osa_distance(&letters(written), &letters(candidate)), candidate))
        },
    );
    scored
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// The number of letters and digits in a name, and a bit set of which ones occur.
fn outline(name: &str) -> (usize, u64) {
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
    letters
        .fold((0, 0), |(length, kinds), letter| (length + 1, kinds | 1 << (letter.to_ascii_lowercase() % 64)))
}

/// Case and separators are the most common typos, so they don't count towards the distance.
fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
