//! Finds secrets by the name of their field, flag or variable.

use std::ops::Range;

use super::value::{Extent, value_range};
use super::{Secret, SecretKind, lines, spend};
use crate::syntax::placeholder;
use crate::syntax::scalar::{self, Scalar};

const SECRET_ENDINGS: &[&str] = &[
    "tokenkey",
    "activationkey",
    "authpass",
    "authkey",
    "sharedkey",
    "pwd",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "token",
    "privatekey",
    "certificatekey",
    "clientkey",
    "keydata",
    "accesskey",
    "secretkey",
    "apikey",
    "sshkey",
    "encryptionkey",
    "userkey",
    "credentials",
    "credential",
];
/// Names that end like a secret's, but whose value is a boolean or a reference.
const HARMLESS: &[&str] = &[
    "initialclustertoken",
    "kubeletclientkey",
    "useserviceaccountcredentials",
    "automountserviceaccounttoken",
    "imagepullsecret",
    "lockpassword",
];

pub fn find(text: &str, found: &mut Vec<Secret>, steps: &mut usize) {
    let counted = lines(text).take_while(|_| spend(steps, 1));
    let all: Vec<(usize, &str)> = counted.filter(|(_, line)| !line.is_empty()).collect();
    let mut scan = Scan { found, steps, block: None, name_above: false, in_secret_object: false };
    let names_secret = memchr::memmem::find(text.as_bytes(), b"Secret").is_some();
    for document in all.split(|(_, line)| line.trim_start().starts_with("---") && !line.contains("-----")) {
        let is_secret_kind = |line: &str| {
            line.contains("Secret")
                && line.match_indices("Secret").any(|(at, _)| {
                    let before = line[..at].trim_end_matches([' ', '"', '\'', ':', '=', '\\']);
                    before.ends_with("kind") && !line[at + 6..].starts_with(char::is_alphabetic)
                })
        };
        scan.in_secret_object = names_secret && document.iter().any(|(_, line)| is_secret_kind(line));
        scan.block = None;
        for (index, (offset, line)) in document.iter().enumerate() {
            if *scan.steps == 0 {
                return;
            }
            scan.name_above |= is_named_below(line, &document[index + 1..]);
            scan.line(*offset, line);
        }
    }
}

/// Detects a `value` that comes before its secret `name`, or a `default` before Terraform's `sensitive`.
fn is_named_below(line: &str, below: &[(usize, &str)]) -> bool {
    const NEAR: usize = 8;
    let content = line.trim_start();
    let mut lines = [line]
        .into_iter()
        .chain(below.iter().take(NEAR).map(|(_, line)| line.trim()))
        .filter(|line| !line.is_empty());
    if content.starts_with("variable ") {
        let mut block =
            lines.enumerate().take_while(|(index, line)| *index == 0 || !line.starts_with("variable "));
        return block.any(|(_, line)| {
            line.split_once("sensitive")
                .is_some_and(|(_, rest)| rest.trim_start_matches([' ', '=']).starts_with("true"))
        });
    }
    let name = |line: &str| {
        line.split_once("name:")
            .or(line.split_once("path:"))
            .is_some_and(|(_, rest)| is_secret_name(&rest[value_range(rest, Extent::Word)]))
    };
    content.starts_with("- value:") && lines.nth(1).is_some_and(name)
        || content.starts_with("- {value:") && name(content)
}

pub fn is_secret_name(name: &str) -> bool {
    let mut letters = String::with_capacity(name.len());
    letters.extend(name.chars().filter(char::is_ascii_alphanumeric));
    letters.make_ascii_lowercase();
    let letters = letters.trim_end_matches("b64").trim_end_matches("base64");
    // A single typo leaves either the first two or the last two letters unchanged.
    let is_close = |word: &str| {
        letters.len().abs_diff(word.len()) <= 1
            && (letters.starts_with(&word[..2]) || letters.ends_with(&word[word.len() - 2..]))
    };
    let is_misspelt = |word: &str| is_close(word) && strsim::osa_distance(letters, word) <= 1;
    let ends_like_one = SECRET_ENDINGS
        .iter()
        .any(|ending| ending.bytes().last() == letters.bytes().last() && letters.ends_with(ending))
        && !HARMLESS.contains(&letters);
    ends_like_one
        || matches!(letters, "auth" | "pass")
        || letters != "secrets"
            && letters.len() >= 5
            && ["secret", "password", "token", "certificatekey"].into_iter().any(is_misspelt)
}

struct Scan<'a> {
    found: &'a mut Vec<Secret>,
    steps: &'a mut usize,
    /// A secret value that continues on the following lines.
    block: Option<Block>,
    /// The line above was `name: SOMETHING_SECRET`, or opened such a variable.
    name_above: bool,
    in_secret_object: bool,
}

#[derive(Clone, Copy)]
struct Block {
    /// It ends at the first line that is not indented further than this.
    indent: usize,
    content_kind: Content,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Text,
    /// The entries of a Secret's `data`. Their keys are not secret.
    Entries,
    /// Text, unless it turns out to be a map such as `secret: {name: x}`.
    Undecided,
}

impl Scan<'_> {
    fn line(&mut self, offset: usize, line: &str) {
        let content = line.trim_start_matches([' ', '\t', '\u{a0}', '#']);
        let indent = line.len() - content.len();
        if content.is_empty() {
            return;
        }
        let block = self.block.take().filter(|block| indent > block.indent);
        let is_entry = block.is_some() && (content.contains(": ") || content.trim_end().ends_with(':'));
        match block {
            Some(Block { content_kind: Content::Entries, .. }) => {
                self.block = block;
                let key = content.split_once(':').filter(|(key, _)| is_entry && !key.contains(' '));
                return self.value(
                    offset,
                    line,
                    indent + key.map_or(0, |(key, _)| key.len() + 1),
                    SecretKind::SecretData,
                    Extent::Line,
                );
            }
            Some(Block { content_kind, .. })
                if content_kind == Content::Text || !is_entry && !content.starts_with("- ") =>
            {
                self.block = block;
                return self.add(offset, line, indent..line.trim_end().len(), SecretKind::Value);
            }
            _ => {}
        }
        self.assignments(offset, line);
    }

    /// Scans each `name: value`, `name = value`, `--name=value` and `--name value` on a line.
    fn assignments(&mut self, offset: usize, line: &str) {
        let is_name_part =
            |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.');
        if let Some(variable) = line.trim_start().strip_prefix("variable ") {
            self.name_above |= is_secret_name(variable.split('{').next().unwrap_or_default());
        }
        let mut done = 0;
        let indent = line.bytes().take_while(|&byte| byte == b' ').count();
        for at in (indent..line.len()).filter(|&at| matches!(line.as_bytes()[at], b':' | b'=' | b' ')) {
            let separator = &line[at..=at];
            if at < done || at == 0 || separator == " " && !line[..at].ends_with(is_name_part) {
                continue;
            }
            if !spend(self.steps, 1) {
                return;
            }
            let before = line[..at].trim_end_matches([' ', '"', '\'', '\\']);
            let name_start = before.trim_end_matches(is_name_part).len();
            let (name, rest) = (&before[name_start..], &line[at + 1..]);
            if name.len() < 4
                || separator == "=" && rest.starts_with("= ")
                || separator == " "
                    && (!name.starts_with("--") && name != "auth_pass" || rest.starts_with(['-', '=']))
            {
                continue;
            }
            let owns_line = line[..name_start].trim_matches([' ', '\t', '-', '#', '"', '\'']).is_empty()
                && !name.starts_with('-');
            let is_data = self.in_secret_object && matches!(name, "data" | "stringData");
            let is_value = matches!(name, "value" | "default") && std::mem::take(&mut self.name_above);
            // In a JSON patch, the `path` names the `value`.
            if matches!(name, "name" | "path") {
                self.name_above = is_secret_name(&rest[value_range(rest, Extent::Word)]);
            } else if is_data && rest.trim().len() > 1 {
                done = self.flow_entries(offset, line, at + 1);
            } else if is_data {
                self.block = Some(Block {
                    indent: name_start - usize::from(line[..name_start].ends_with('"')),
                    content_kind: Content::Entries,
                });
            } else if (is_value || is_secret_name(name)) && !line[..name_start].ends_with(':') {
                let opens = rest.trim();
                if opens.starts_with(['|', '>']) && opens.len() <= 3 || opens.starts_with("<<") {
                    self.block = Some(Block { indent: name_start, content_kind: Content::Text });
                } else if opens.is_empty() {
                    self.block = Some(Block { indent: name_start, content_kind: Content::Undecided });
                } else {
                    // In `${NAME:=default}` and `${NAME:-default}` the default is the secret.
                    let skip =
                        usize::from(line[..name_start].ends_with("${") && rest.starts_with(['=', '-']));
                    let word = if name.starts_with("--") { Extent::FlagValue } else { Extent::Word };
                    let extent = if owns_line && separator == ":" { Extent::Line } else { word };
                    self.value(offset, line, at + 1 + skip, SecretKind::Value, extent);
                    done = at + 1 + value_range(rest, word).end;
                }
            }
        }
    }

    /// Scans the values of `{a: b, c: d}`. Returns the offset after it.
    fn flow_entries(&mut self, offset: usize, line: &str, start: usize) -> usize {
        let mut at = start;
        while let Some(next) = line[at..].find([':', '}']).filter(|&next| line[at + next..].starts_with(':'))
        {
            if *self.steps == 0 {
                break;
            }
            at += next + 1;
            self.value(offset, line, at, SecretKind::SecretData, Extent::Word);
            at += value_range(&line[at..], Extent::Word).end;
        }
        at
    }

    fn value(&mut self, offset: usize, line: &str, start: usize, kind: SecretKind, extent: Extent) {
        spend(self.steps, 6);
        let range = value_range(&line[start..], extent);
        let value = &line[start..][range.clone()];
        let is_reference =
            ["var.", "local.", "data.", "file(", "module."].iter().any(|start| value.starts_with(start));
        let is_path = kind == SecretKind::Value
            && value.starts_with('/')
            && (value.contains('.') || value.starts_with("/etc/"));
        let is_syntax = value.starts_with(['{', '[', '*']) && value.len() < 3
            || value.starts_with("{ ")
            || value.starts_with(['|', '>']) && value.len() <= 3;
        if !(is_reference
            || is_path
            || is_syntax
            || matches!(scalar::resolve(value), Scalar::Bool(_))
            || scalar::is_null(value))
        {
            self.add(offset, line, start + range.start..start + range.end, kind);
        }
    }

    fn add(&mut self, offset: usize, line: &str, range: Range<usize>, kind: SecretKind) {
        let value = &line[range.clone()];
        let is_placeholder = placeholder::find(value)
            .is_some_and(|found| found.start == 0 && (found.end == value.len() || value.starts_with("${")));
        if is_placeholder
            && value.starts_with("${")
            && let Some(default) =
                [":=", ":-", "="].into_iter().find_map(|mark| Some(value.find(mark)? + mark.len()))
        {
            let end = value.rfind('}').unwrap_or(value.len()).max(default);
            let inner = value[default..end].trim_matches('"');
            let start = range.start
                + default
                + usize::from(value[default..end].starts_with('"') && !inner.is_empty());
            self.add(offset, line, start..start + if inner.contains("${") { 0 } else { inner.len() }, kind);
        } else if !is_placeholder && !value.starts_with("-----") {
            self.found.push(Secret { range: offset + range.start..offset + range.end, kind });
        }
    }
}
