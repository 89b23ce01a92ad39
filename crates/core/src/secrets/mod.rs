//! Finds secrets in text. It scans lines and patterns instead of parsing, because broken files, comments and
//! misspelt fields contain secrets too.

mod by_name;
mod by_shape;
mod in_value;
mod plain;
mod quoted;
pub mod stand_in;
mod value;

use std::ops::Range;

use crate::base::Order;

pub use by_name::is_secret_name;
pub use by_shape::decode_file;
pub use in_value::find_in;
pub use plain::looks_plain;
pub use quoted::QuoteSearch;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// Never spans a line break.
    pub range: Range<usize>,
    pub kind: SecretKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretKind {
    Value,
    SecretData,
    BootstrapToken,
    CertificateKey,
    WebToken,
    PrivateKey,
    UnreadableLine,
    UrlPassword,
    UrlQuery,
    Token,
    Password,
    Key,
    EncodedFile,
}

impl SecretKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Value => "secret value",
            Self::SecretData => "Secret data",
            Self::BootstrapToken => "bootstrap token",
            Self::CertificateKey => "certificate key",
            Self::WebToken => "JSON web token",
            Self::PrivateKey => "private key",
            Self::UnreadableLine => "unreadable line",
            Self::UrlPassword => "password in a URL",
            Self::UrlQuery => "parameter of a URL",
            Self::Token => "token",
            Self::Password => "password",
            Self::Key => "key",
            Self::EncodedFile => "encoded file with a secret",
        }
    }
}

/// Returns the secrets in source order, without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let mut steps = usize::MAX;
    search(text, &mut steps)
}

/// Subtracts `cost`, and returns whether any steps are left.
fn spend(steps: &mut usize, cost: usize) -> bool {
    *steps = steps.saturating_sub(cost);
    *steps > 0
}

/// The result is incomplete if `steps` reaches zero.
fn search(text: &str, steps: &mut usize) -> Vec<Secret> {
    let (mut found, mut named) = (Vec::new(), Vec::new());
    by_name::find(text, &mut named, steps);
    if *steps == 0 {
        return found;
    }
    by_shape::find(text, &mut found, steps);
    found.extend(named);
    merge(&mut found);
    found
}

/// Puts them in order, and joins those that overlap.
pub fn merge(found: &mut Vec<Secret>) {
    found.retain(|secret| !secret.range.is_empty());
    found.order_by_key(|secret| {
        (secret.range.start, std::cmp::Reverse(secret.range.end), secret.kind == SecretKind::EncodedFile)
    });
    found.dedup_by(|later, kept| {
        let overlaps = later.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(later.range.end);
        }
        overlaps
    });
}

/// Each line with its offset, without its line break.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]).scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, &text[start..end]))
    })
}
