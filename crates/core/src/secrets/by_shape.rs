//! Finds secrets by their format, wherever they appear.

use std::ops::Range;

use super::{Secret, SecretKind, lines, spend};
use crate::base::go::text::{InflateError, decode_base64, gunzip, is_bootstrap_token};
use crate::base::limits;
use crate::syntax::placeholder;

pub fn find(text: &str, found: &mut Vec<Secret>, steps: &mut usize) {
    private_keys(text, found);
    url_passwords(text, found);
    logins(text, found);
    undecoded_lines(text, found);
    for word in runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'.', 23) {
        let trimmed = text[word.clone()].trim_end_matches('.');
        let range = word.start..word.start + trimmed.len();
        let is_digest = ["sha256:", "SHA256:"].iter().any(|mark| text[..word.start].ends_with(mark))
            || text[..word.start].ends_with('@');
        if is_bootstrap_token(trimmed) {
            found.push(Secret { range, kind: SecretKind::BootstrapToken });
        } else if trimmed.len() == 64 && trimmed.bytes().all(|byte| byte.is_ascii_hexdigit()) && !is_digest {
            found.push(Secret { range, kind: SecretKind::CertificateKey });
        }
    }
    for at in places(text, "eyJ")
        .filter(|at| !text[..*at].ends_with(|last: char| last.is_alphanumeric() || "._-".contains(last)))
    {
        let token = text[at..]
            .split(|next: char| !next.is_ascii_alphanumeric() && !"._-".contains(next))
            .next()
            .unwrap_or_default();
        found.extend(
            token
                .contains(".eyJ")
                .then(|| Secret { range: at..at + token.len(), kind: SecretKind::WebToken }),
        );
    }
    // Encoded files can expand to any size, so the limit applies to them even in an unlimited search.
    let granted = limits::SECRET_SEARCH_STEPS.min(*steps);
    let mut left = granted;
    base64(text, found, &mut left);
    *steps -= granted - left;
}

pub fn is_in(text: &str) -> bool {
    let (mut found, mut steps) = (Vec::new(), usize::MAX);
    find(text, &mut found, &mut steps);
    !found.is_empty()
}

fn is_base64_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Finds each run of at least `shortest` matching bytes.
fn runs(text: &str, fits: impl Fn(u8) -> bool, shortest: usize) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Checking backwards from the end of the shortest possible run skips most of the text.
        while let Some(mismatch) = bytes.get(at..at + shortest)?.iter().rposition(|&byte| !fits(byte)) {
            at += mismatch + 1;
        }
        let start = at;
        at += bytes[start..].iter().take_while(|&&byte| fits(byte)).count();
        Some(start..at)
    })
}

fn places<'a>(text: &'a str, mark: &'static str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), mark)
}

/// Everything that looks like base64 after a PEM header, up to the footer or the first line of other text.
fn private_keys(text: &str, found: &mut Vec<Secret>) {
    const MARK: &str = "PRIVATE KEY-----";
    for at in places(text, MARK) {
        if text[..at].rsplit("-----").next().is_some_and(|label| label.starts_with("END")) {
            continue;
        }
        let start = at + MARK.len();
        let body = text[start..].split("-----").next().unwrap_or_default();
        let is_body =
            |line: &str| !line.contains(": ") || line.contains("Proc-Type") || line.contains("DEK-Info");
        for (offset, line) in lines(body).take_while(|(offset, line)| *offset == 0 || is_body(line)) {
            for run in runs(line, is_base64_digit, 1) {
                let after_escape = usize::from(line[..run.start].ends_with('\\'));
                let range = start + offset + run.start + after_escape..start + offset + run.end;
                found.push(Secret { range, kind: SecretKind::PrivateKey });
            }
        }
    }
}

/// In UTF-16 that was decoded as UTF-8, secrets can't be distinguished from the text around them.
fn undecoded_lines(text: &str, found: &mut Vec<Secret>) {
    if text.contains('\0') {
        let undecoded = lines(text).filter(|(_, line)| line.contains('\0'));
        found.extend(
            undecoded
                .map(|(at, line)| Secret { range: at..at + line.len(), kind: SecretKind::UnreadableLine }),
        );
    }
}

fn url_passwords(text: &str, found: &mut Vec<Secret>) {
    for at in places(text, "://") {
        let authority = text[at + 3..]
            .split(|c: char| c.is_whitespace() || "/\"'".contains(c))
            .next()
            .unwrap_or_default();
        if let Some((user, password)) =
            authority.rsplit_once('@').and_then(|(login, _)| login.split_once(':'))
            && !placeholder::is_whole(password)
        {
            let start = at + 3 + user.len() + 1;
            found.push(Secret { range: start..start + password.len(), kind: SecretKind::UrlPassword });
        }
    }
}

/// Finds `user:password` after `-u` or `--user`, before `@host`, or on a line with `chpasswd`.
fn logins(text: &str, found: &mut Vec<Secret>) {
    let is_edge = |next: char| next.is_whitespace() || "\"'=".contains(next);
    let marks: Vec<&str> = ["@", "-u ", "--user", "chpasswd"]
        .into_iter()
        .filter(|mark| places(text, mark).next().is_some())
        .collect();
    if marks.is_empty() {
        return;
    }
    for (offset, line) in lines(text).filter(|(_, line)| marks.iter().any(|mark| line.contains(mark))) {
        let (mut start, mut before, sets_password) = (offset, "", line.contains("chpasswd"));
        for piece in line.split_inclusive(is_edge) {
            let word = piece.trim_end_matches(is_edge);
            let (login, host) = word
                .rsplit_once('@')
                .filter(|_| !sets_password && !matches!(before, "-u" | "--user"))
                .unwrap_or((word, ""));
            let is_login = sets_password
                || matches!(before, "-u" | "--user")
                || !host.is_empty() && !host.starts_with("sha");
            if let Some((user, password)) = login.split_once(':').filter(|(user, password)| {
                is_login
                    && !user.is_empty()
                    && !user.contains(['/', '$'])
                    && !password.starts_with("//")
                    && !placeholder::is_whole(password)
            }) {
                let from = start + user.len() + 1;
                found.push(Secret { range: from..from + password.len(), kind: SecretKind::Password });
            }
            start += piece.len();
            before = if word.is_empty() { before } else { word };
        }
    }
}

/// Finds base64 with the length of an encryption key, and encoded files that contain a secret.
fn base64(text: &str, found: &mut Vec<Secret>, steps: &mut usize) {
    let (mut done, mut room) = (0, limits::INFLATED_BYTES.min(text.len().saturating_mul(64)));
    for run in runs(text, is_base64_digit, 22) {
        if run.start < done {
            continue;
        }
        let pieces = wrapped(text, run.clone());
        done = pieces.last().map_or(run.end, |last| last.end);
        let joined: String = pieces.iter().map(|piece| &text[piece.clone()]).collect();
        let mixed = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
        let is_key = match (run.len(), joined.len()) {
            (22, 24) | (43, 44) => true,
            (32, 32) => {
                mixed.iter().all(|class| joined.bytes().any(|byte| class(&byte)))
                    && !joined.starts_with('/')
                    && !is_words(&joined)
            }
            _ => false,
        };
        if is_key {
            found.push(Secret { range: run.start..done, kind: SecretKind::Key });
        } else if may_contain_secret(&joined, &mut room, steps) {
            found.extend(pieces.into_iter().map(|range| Secret { range, kind: SecretKind::EncodedFile }));
        }
    }
}

/// Names such as `IPv6DualStackServiceAllocations1` have long stretches of lower case, and keys rarely do.
fn is_words(text: &str) -> bool {
    runs(text, |byte| byte.is_ascii_lowercase(), 4).map(|run| run.len()).sum::<usize>() > 18
}

/// A file that can't be fully decompressed is assumed to contain a secret.
fn may_contain_secret(encoded: &str, room: &mut usize, steps: &mut usize) -> bool {
    let Some(bytes) = decode_base64(encoded) else { return false };
    let content = match gunzip(&bytes, *room) {
        Ok(content) => {
            *room -= content.len();
            content
        }
        Err(InflateError::TooLarge | InflateError::Incomplete) => {
            *room = 0;
            return true;
        }
        Err(InflateError::Damaged) => bytes,
    };
    std::str::from_utf8(&content).is_ok_and(|content| {
        !spend(steps, content.len() / 16) || contains_secret(content, encoded.len(), steps) || *steps == 0
    })
}

fn contains_secret(content: &str, encoded_length: usize, steps: &mut usize) -> bool {
    // Search recursively only if the content is smaller than its encoding, so that the recursion ends.
    if content.len() < encoded_length {
        return !super::search(content, steps).is_empty();
    }
    let mut found = Vec::new();
    super::by_name::find(content, &mut found, steps);
    private_keys(content, &mut found);
    url_passwords(content, &mut found);
    !found.is_empty()
        || runs(content, |byte| is_base64_digit(byte) || byte == b'.', 22).any(|run| {
            is_bootstrap_token(&content[run.clone()])
                || content[run.end..].starts_with('=')
                || run.len() >= 64
        })
}

/// The content of each base64 file in the text, up to the limit on decompressed bytes.
pub fn encoded_files(text: &str) -> Vec<String> {
    let (mut files, mut done, mut room) = (Vec::new(), 0, limits::INFLATED_BYTES);
    for run in runs(text, is_base64_digit, 22) {
        if run.start < done {
            continue;
        }
        let pieces = wrapped(text, run.clone());
        done = pieces.last().map_or(run.end, |last| last.end);
        let Some(bytes) = decode_base64(&String::from_iter(pieces.into_iter().map(|piece| &text[piece])))
        else {
            continue;
        };
        let content = match gunzip(&bytes, room) {
            Ok(content) => content,
            Err(InflateError::TooLarge) => break,
            Err(_) => bytes,
        };
        room = room.saturating_sub(content.len());
        files.extend(String::from_utf8(content));
    }
    files
}

/// Decodes a base64 file. Also returns whether it was gzipped.
pub fn decode_file(encoded: &str) -> Option<(String, bool)> {
    let bytes = decode_base64(encoded)?;
    let unpacked = gunzip(&bytes, bytes.len().saturating_mul(64)).ok();
    let is_packed = unpacked.is_some();
    Some((String::from_utf8(unpacked.unwrap_or(bytes)).ok()?, is_packed))
}

/// A run with its padding, and with the lines that continue it.
fn wrapped(text: &str, first: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut piece = first.clone();
    loop {
        let padding = text[piece.end..].bytes().take(2).take_while(|&byte| byte == b'=').count();
        let rest = &text[piece.end + padding..];
        let is_full_line =
            padding == 0 && piece.len() == first.len() && first.len() >= 40 && rest.starts_with(['\r', '\n']);
        pieces.push(piece.start..piece.end + padding);
        let start = text.len() - rest.trim_start().len();
        piece = start..start + text[start..].bytes().take_while(|&byte| is_base64_digit(byte)).count();
        let ends_line = text[piece.end..].chars().next().is_none_or(|next| "=\r\n".contains(next));
        if !is_full_line || piece.is_empty() || !ends_line {
            return pieces;
        }
    }
}
