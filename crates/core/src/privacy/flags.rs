//! Which flags are harmless.

use std::collections::HashSet;

use crate::catalog;
use crate::diagnostic::wording::nearest;
use crate::model::{Arg, Content, Invocation};
use crate::secrets::{is_secret_name, looks_plain};

/// The flags of the components that take a credential. The URL of etcd's `discovery` ends in a token.
const SECRET: [&str; 4] = ["discovery", "discovery-password", "discovery-token", "manifest-url-header"];
/// Despite their names, these take a setting such as `simple` and the name of a cluster.
const NAMED_LIKE_SECRETS: [&str; 2] = ["auth-token", "initial-cluster-token"];
/// An unknown flag whose name has one of these is treated as a secret.
const SUSPECT_WORDS: [&str; 4] = ["cred", "pass", "pw", "secret"];
/// Many harmless flags have these too, so they count only in the name's last word.
const SUSPECT_LAST_WORDS: [&str; 6] = ["auth", "header", "key", "login", "token", "user"];

pub fn content_of(written: &str) -> Content {
    let name = written.trim().trim_start_matches('-').trim_end_matches(['+', '-']).replace('_', "-");
    match &*name {
        name if SECRET.contains(&name) => Content::Secret,
        name if NAMED_LIKE_SECRETS.contains(&name) => Content::IfPlain,
        name if catalog::is_flag(name) => Content::Harmless,
        name if is_secret_name(name) || nearest(name, SECRET).is_some() => Content::Secret,
        name if is_suspect(&name.to_lowercase()) => Content::Secret,
        _ => Content::IfPlain,
    }
}

fn is_suspect(name: &str) -> bool {
    let last = name.rsplit('-').next().unwrap_or_default();
    let is_setting = ["file", "path", "dir", "config", "mode"].iter().any(|end| last.ends_with(end));
    !is_setting
        && (SUSPECT_WORDS.iter().any(|word| name.contains(word))
            || SUSPECT_LAST_WORDS.iter().any(|word| last.contains(word)))
}

/// Whether the text is a harmless flag and its value, with a space between them by mistake.
pub fn is_spaced_pair(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(name, value)| {
        matches!(content_of(name), Content::Harmless) && looks_plain(value.trim_matches([' ', '=']))
    })
}

/// The name and the value in `--name=value`.
pub fn split(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| name.starts_with(['-', '–', '—']) && !name.contains(' '))
}

pub fn harmless_flags(invocations: &[Invocation]) -> impl Iterator<Item = &str> {
    let args = invocations.iter().flat_map(|one| {
        one.args.iter().chain(&one.file_settings).chain(one.dropped.iter().map(|dropped| &dropped.arg))
    });
    let mut seen = HashSet::new();
    let is_harmless = |arg: &Arg| match content_of(arg.name()) {
        Content::Harmless => true,
        // A word without a name may be the value of the flag before it.
        Content::IfPlain => arg.text.contains('=') && looks_plain(arg.value()),
        _ => false,
    };
    args.filter(move |arg| seen.insert(&*arg.text) && is_harmless(arg)).map(|arg| &*arg.text)
}
