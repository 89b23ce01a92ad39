//! What `sed`, `perl` and `yq` commands change in a file.

use std::ops::Range;

use regex_lite::{Captures, Regex, RegexBuilder};

use super::value::Value;
use super::yq::Assignment;
use crate::syntax::placeholder;
use crate::syntax::script::Command;

/// What a shell variable in a pattern may stand for, as in `s/__${name}__/a/`.
const VARIABLE: &str = "[A-Z][A-Z0-9_]+";
/// The same, where it is the whole pattern. A word such as `RBAC` is unlikely to be meant.
const LONE_VARIABLE: &str = "[A-Z0-9]*_[A-Z0-9_]+";
/// Keeps the time for one match short.
const REGEX_BYTES: usize = 16 << 10;
/// A longer replacement is taken as unknown, which keeps the result short.
const REPLACEMENT_BYTES: usize = 200;

/// One call of a program that edits text.
pub struct Editor {
    pub program: String,
    pub edits: Vec<Edit>,
    pub files: Vec<String>,
    pub is_in_place: bool,
}

pub enum Edit {
    OfLines(Substitution),
    OfTree(Assignment),
}

impl Edit {
    pub fn changes(&self, value: &Value) -> bool {
        match self {
            Self::OfLines(substitution) => substitution.changes(value),
            Self::OfTree(assignment) => assignment.changes(value),
        }
    }
}

pub struct Substitution {
    /// Selects the lines that it applies to.
    address: Option<Regex>,
    pattern: Regex,
    /// `None` if it is not known, such as the value of a variable.
    replacement: Option<String>,
}

impl Substitution {
    fn new(address: Option<&str>, pattern: &str, replacement: &str) -> Option<Self> {
        let compile = |pattern| RegexBuilder::new(pattern).size_limit(REGEX_BYTES).build().ok();
        let is_literal = replacement.len() <= REPLACEMENT_BYTES
            && !replacement.contains('$')
            && !placeholder::is_in(replacement);
        let replacement = is_literal.then(|| replacement.to_owned());
        Some(Self { address: address.and_then(compile), pattern: compile(pattern)?, replacement })
    }

    fn changes(&self, value: &Value) -> bool {
        let Value { line, part, .. } = value;
        let overlaps = |found: Range<usize>| found.start.max(part.start) < found.end.min(part.end);
        self.address.as_ref().is_none_or(|address| address.is_match(line))
            && self.pattern.find_iter(line).any(|found| overlaps(found.range()))
            && !self.replacement.as_ref().is_some_and(|text| {
                value.survives_in(&self.pattern.replace_all(line, |found: &Captures| expand(text, found)))
            })
    }
}

/// Fills in `&` and `\1` in a replacement.
fn expand(replacement: &str, found: &Captures) -> String {
    let group = |index: u32| found.get(index as usize).map_or("", |group| group.as_str());
    let (mut text, mut letters) = (String::new(), replacement.chars());
    while let Some(next) = letters.next() {
        match next {
            '&' => text += group(0),
            '\\' => match letters.next() {
                Some(letter) if let Some(index) = letter.to_digit(10) => text += group(index),
                Some('n' | 't') => text.push(' '),
                letter => text.extend(letter),
            },
            _ => text.push(next),
        }
    }
    text
}

impl Editor {
    pub fn of(command: &Command, most_edits: usize) -> Option<Self> {
        let (program, arguments) = command.runs(&["sed", "gsed", "perl", "yq"])?;
        let (mut scripts, mut files) = (Vec::new(), Vec::new());
        let (mut is_in_place, mut is_extended) = (false, program == "perl");
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            match argument.split_once('=').map_or(argument, |(name, _)| name) {
                "--in-place" | "--inplace" => is_in_place = true,
                "--regexp-extended" => is_extended = true,
                "--expression" => {
                    scripts.extend(argument.get("--expression=".len()..).or_else(|| arguments.next()))
                }
                "" | "e" | "eval" => {}
                long if long.starts_with("--") => {}
                short if short.starts_with('-') => {
                    // What follows `i` is the suffix of a backup.
                    let letters = short.split_inclusive('i').next().unwrap_or(short);
                    is_in_place |= letters.contains('i');
                    is_extended |= letters.contains(['E', 'r']);
                    if letters.ends_with('e') {
                        scripts.extend(arguments.next());
                    }
                }
                _ if scripts.is_empty() => scripts.push(argument),
                _ => files.push(argument.to_owned()),
            }
        }
        let mut edits = Vec::new();
        for script in scripts {
            let room = most_edits - edits.len();
            if program == "yq" {
                edits.extend(Assignment::all(script, room).into_iter().map(Edit::OfTree));
                continue;
            }
            for (address, pattern, replacement) in substitutions(script, is_extended).iter().take(room) {
                edits.extend(Substitution::new(address.as_deref(), pattern, replacement).map(Edit::OfLines));
            }
        }
        Some(Self { program: program.to_owned(), edits, files, is_in_place })
    }
}

/// An address, the pattern that is replaced in the lines that it selects, and the replacement.
type Patterns<'a> = Vec<(Option<String>, String, &'a str)>;

/// Reads a sed script's `s`, `c` and `d` commands.
fn substitutions(mut script: &str, is_extended: bool) -> Patterns<'_> {
    let mut found = Vec::new();
    while !script.is_empty() {
        let mut addresses = Vec::new();
        loop {
            script =
                script.trim_start_matches(|next: char| next.is_ascii_digit() || " \t\n;{},$".contains(next));
            let Some(after) = script.strip_prefix('/') else { break };
            let address;
            (address, script) = split_at_delimiter(after, '/');
            addresses.push(to_regex(address, is_extended));
        }
        // A range also covers lines that neither of its addresses matches.
        let address = addresses.pop().filter(|_| addresses.is_empty());
        let mut letters = script.chars();
        let (name, delimiter) = (letters.next(), letters.next());
        match (name, delimiter) {
            (Some('s'), Some(delimiter)) => {
                let (pattern, after) = split_at_delimiter(letters.as_str(), delimiter);
                let replacement;
                (replacement, script) = split_at_delimiter(after, delimiter);
                found.push((address, to_regex(pattern, is_extended), replacement));
            }
            (Some('c' | 'd'), _) if address.is_some() => found.push((address, ".+".to_owned(), "")),
            _ => {}
        }
        let takes_line = matches!(name, Some('a' | 'c' | 'i'));
        script =
            script.split_once(|next| next == '\n' || next == ';' && !takes_line).map_or("", |(_, rest)| rest);
    }
    found
}

fn split_at_delimiter(text: &str, delimiter: char) -> (&str, &str) {
    let mut is_escaped = false;
    let is_end = |next: char| {
        let is_end = next == delimiter && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        is_end
    };
    text.split_once(is_end).unwrap_or((text, ""))
}

/// In sed's basic syntax, `(`, `{`, `|`, `+` and `?` are special only after a backslash.
fn to_regex(pattern: &str, is_extended: bool) -> String {
    let (mut regex, mut rest) = (String::new(), pattern);
    while let Some(next) = rest.chars().next() {
        if next == '$'
            && let Some(length) = variable_length(rest)
        {
            regex += if length == pattern.len() { LONE_VARIABLE } else { VARIABLE };
            rest = &rest[length..];
            continue;
        }
        let escaped = rest[next.len_utf8()..].chars().next().filter(|_| next == '\\');
        rest = &rest[next.len_utf8() + escaped.map_or(0, char::len_utf8)..];
        let letter = escaped.unwrap_or(next);
        let is_switched = !is_extended && "(){}|+?".contains(letter);
        if escaped.is_some() != is_switched {
            regex.push('\\');
        }
        regex.push(letter);
    }
    regex
}

fn variable_length(text: &str) -> Option<usize> {
    if text.starts_with("${") {
        return placeholder::find(text).map(|found| found.end);
    }
    let name = text[1..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    (name > 0).then_some(1 + name)
}
