//! Terraform's expressions are kept. Only its strings, long numbers and comments can hold a secret.

use std::collections::HashSet;
use std::ops::Range;

use super::removal::Reason;
use super::scalar;
use super::sweep::Sweep;
use super::unmarked;
use super::words::{is_trivial, words};
use crate::base::{Span, limits};
use crate::secrets::{is_secret_name, looks_plain};

/// A name by itself is a value only if it is one of these. Any other is a string without its quotes.
const CONSTANTS: [&str; 8] = ["true", "false", "null", "string", "number", "bool", "any", "list"];

struct Reader<'s, 'a> {
    sweep: &'s mut Sweep<'a>,
    at: usize,
    end: usize,
    /// The names so far. A string that repeats one is a key, as in `lookup(var.a, "name")`.
    names: HashSet<&'a str>,
    /// Why a string of the current block is left out, unless a mark says otherwise.
    reason: Reason,
    /// The end of a string that lacks its quotes. Its punctuation stays, and with it the syntax error.
    hidden_until: usize,
    /// A `?` came last, so a string before a colon is no key.
    follows_condition: bool,
}

pub fn sweep(sweep: &mut Sweep, range: Range<usize>) {
    let code = &sweep.text[range.clone()];
    let keys = code.lines().filter_map(|line| Some(line.split_once(" =")?.0.trim().trim_matches('"')));
    let names = keys.filter(|name| looks_plain(name)).collect();
    Reader {
        sweep,
        at: range.start,
        end: range.end,
        names,
        reason: Reason::Field,
        hidden_until: 0,
        follows_condition: false,
    }
    .code(0);
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, '_' | '-')
        || character.is_control() && !character.is_whitespace()
}

impl<'a> Reader<'_, 'a> {
    fn rest(&self) -> &'a str {
        &self.sweep.text[self.at..self.end]
    }

    fn line_before(&self) -> &'a str {
        let text = self.sweep.text;
        text[text.floor_char_boundary(self.at.saturating_sub(200))..self.at]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
    }

    /// Reads up to the brace that closes an interpolation, if `depth` is above zero.
    fn code(&mut self, depth: usize) {
        let mut braces = 0;
        while let Some(next) = self.rest().chars().next() {
            match self.rest().as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => self.at = unmarked::comment(self.sweep, self.at..self.end),
                [b'/', b'*', ..] => {
                    let length = self.rest()[2..].find("*/").unwrap_or(self.rest().len() - 2);
                    self.sweep.remove_lines(self.at + 2..self.at + 2 + length, Reason::Comment, Span::NONE);
                    self.at += 2 + length;
                }
                [b'"', ..] => self.string(depth, 1, |rest| {
                    rest.starts_with(['"', '\n']).then(|| usize::from(rest.starts_with('"')))
                }),
                [b'<', b'<', ..] => self.here_document(depth),
                [b'\n', ..] if depth > 0 && self.sweep.is_broken_at(self.at) => return,
                [b'}', ..] if depth > 0 && braces == 0 => return,
                _ if is_name_part(next) => self.name(),
                _ if "'“‘`".contains(next) => self.hide_rest_of_line(next.len_utf8()),
                _ => {
                    braces += i32::from(next == '{') - i32::from(next == '}');
                    self.follows_condition = next == '?' || self.follows_condition && next.is_whitespace();
                    self.at += next.len_utf8();
                }
            }
        }
    }

    fn hide_rest_of_line(&mut self, skipped: usize) {
        let end = self.at + self.rest().find('\n').unwrap_or(self.rest().len());
        self.sweep.remove_lines(self.at + skipped..end, Reason::Unread, Span::new(end, end));
        self.at = end;
    }

    fn name(&mut self) {
        let rest = self.rest();
        let (name, after) = rest.split_at(rest.find(|next| !is_name_part(next)).unwrap_or(rest.len()));
        let (before, range) = (self.line_before(), self.at..self.at + name.len());
        if before.is_empty() {
            self.reason = match name {
                "variable" if after.split('"').nth(1).is_some_and(is_secret_name) => Reason::Secret,
                "variable" | "locals" => Reason::Variable,
                _ => Reason::Field,
            };
        }
        let mark = self.sweep.marks_in(range.clone()).first();
        let is_value = is_bare_value(before, name, after);
        let is_kept = match mark {
            _ if self.at < self.hidden_until => false,
            _ if CONSTANTS.contains(&name) => true,
            Some(mark) if mark.hidden.is_none() => true,
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
                let is_secret = mark.and_then(|mark| mark.hidden.as_ref()).is_some_and(|one| {
                    one.reason.is_secret() && mark.is_some_and(|mark| mark.range == range)
                });
                !is_secret && (is_trivial(name) || self.sweep.marks.public.has(name))
            }
            _ => looks_plain(name) && (!is_value || self.names.contains(name)),
        };
        if is_kept {
            self.names.insert(name);
        } else {
            if self.at >= self.hidden_until {
                self.hidden_until = self.at
                    + rest
                        .find(|next: char| next.is_whitespace() || ",()[]{}".contains(next))
                        .unwrap_or(rest.len());
            }
            self.sweep.remove(range.clone(), self.reason, Span::new(self.hidden_until, self.hidden_until));
        }
        self.at = range.end;
    }

    fn here_document(&mut self, depth: usize) {
        let header = self.rest().split_inclusive('\n').next().unwrap_or_default();
        let closer = header.trim_start_matches(['<', '-']).trim();
        if closer.is_empty() || !closer.chars().all(is_name_part) || !looks_plain(closer) {
            return self.hide_rest_of_line(2);
        }
        let ends = |rest: &str| {
            let line = rest.strip_prefix('\n')?.lines().next()?;
            (line.trim() == closer).then_some(1 + line.len())
        };
        self.string(depth, header.trim_end_matches('\n').len(), ends);
    }

    /// `ends` gives the length of the closing mark, if the text starts with it.
    fn string(&mut self, depth: usize, opening: usize, ends: impl Fn(&str) -> Option<usize>) {
        let (start, before) = (self.at, self.line_before());
        let follows_condition = std::mem::take(&mut self.follows_condition);
        self.at += opening;
        let (texts, closing) = self.texts(&ends, opening == 1);
        let (body, whole) = (start + opening..self.at, start..self.at + closing);
        let marks = self.sweep.marks_in(body.clone());
        let is_mixed =
            self.sweep.mixed_at(body.start).is_some_and(|(range, _)| range.start >= start) || marks.len() > 1;
        let hidden = marks.first().and_then(|mark| mark.hidden.as_ref());
        if is_mixed
            || marks
                .first()
                .is_some_and(|mark| body.contains(&mark.range.start) && mark.range.end <= whole.end)
                && opening == 1
        {
            self.sweep.over(body);
        } else if hidden.is_some_and(|one| one.form == scalar::Form::After('=')) && texts.len() == 1 {
            self.sweep.over(whole.clone());
        } else {
            self.at = whole.end;
            let is_key = !follows_condition
                && looks_plain(&self.sweep.text[body.clone()])
                && is_name(before, self.rest());
            let is_kept =
                marks.first().is_some_and(|mark| mark.hidden.is_none() && mark.range.start <= body.start + 1);
            let reason = hidden.map_or(self.reason, |one| one.reason);
            for (index, range) in texts.iter().enumerate() {
                let text = &self.sweep.text[range.clone()];
                let is_known = |word: &str| {
                    self.sweep.marks.public.has(word) || self.names.contains(word) || word.len() <= 2
                };
                let is_public = !reason.is_secret()
                    && !self.sweep.marks.is_secret(text.trim())
                    && words(text).all(is_known);
                if !(is_key || is_kept || is_public) {
                    self.sweep.remove_lines(range.clone(), reason, Span::new(whole.start, whole.end));
                }
                if let Some(next) = texts.get(index + 1) {
                    self.interpolation(range.end..next.start, depth);
                }
            }
        }
        self.at = whole.end;
    }

    /// Moves to the end of a string. Returns the ranges between its interpolations, and the length of its closing mark.
    fn texts(
        &mut self,
        ends: &impl Fn(&str) -> Option<usize>,
        has_escapes: bool,
    ) -> (Vec<Range<usize>>, usize) {
        let (mut texts, mut start) = (Vec::new(), self.at);
        let closing = loop {
            let rest = self.rest();
            let Some(next) = rest.chars().next() else { break 0 };
            match (ends(rest), rest.as_bytes()) {
                (Some(closing), _) => break closing,
                (_, [b'\\', b'"' | b'\\', ..]) if has_escapes => self.at += 2,
                (_, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => self.at += 3,
                (_, [b'$' | b'%', b'{', ..]) if let Some(length) = interpolation_length(rest) => {
                    texts.push(start..self.at);
                    self.at += length;
                    start = self.at;
                }
                _ => self.at += next.len_utf8(),
            }
        };
        texts.push(start..self.at);
        (texts, closing)
    }

    fn interpolation(&mut self, range: Range<usize>, depth: usize) {
        let inner = range.start + 2..range.end - 1;
        if depth >= limits::HCL_NESTING {
            return self.sweep.remove_lines(inner, Reason::Unread, Span::NONE);
        }
        let outer = (self.at, self.end);
        (self.at, self.end) = (inner.start, inner.end);
        self.code(depth + 1);
        self.sweep.remove_lines(self.at..self.end, Reason::Unread, Span::NONE);
        (self.at, self.end) = outer;
    }
}

/// Whether a string is the key of an object or the label of a block.
fn is_name(before: &str, after: &str) -> bool {
    let (before, after) = (before.trim(), after.trim_start_matches(' '));
    let is_key = (before.is_empty() || before.ends_with(['{', ',']))
        && after.starts_with(['=', ':'])
        && !after.starts_with("==");
    is_key || !before.is_empty() && !before.contains(['=', '(', '[', ':']) && after.starts_with(['{', '"'])
}

/// Whether a name stands where only a string makes sense: its quotes are missing, or it is a shell variable's default.
fn is_bare_value(before: &str, name: &str, after: &str) -> bool {
    const ROOTS: [&str; 9] = ["count", "data", "each", "local", "module", "path", "self", "terraform", "var"];
    // Resources have an underscore in their type, and a dynamic block has a key and a value.
    let is_reference = ROOTS.contains(&name)
        || name.contains('_')
        || after.starts_with(".key")
        || after.starts_with(".value");
    let continues = match after.trim_start_matches(' ').as_bytes() {
        [b'.', ..] => is_reference,
        [b'#', ..] | [b'/', b'/' | b'*', ..] | [b'\r' | b'\n', ..] | [] => false,
        _ => after.starts_with(['(', '[', ' ']),
    };
    before.trim_end().ends_with('=') && !continues
        || before.trim().is_empty() && after.starts_with(['\r', '\n'])
        || before.ends_with(':') && name.starts_with('-')
}

/// `None` if it is not closed soon.
fn interpolation_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 2000;
    let mut depth = 0;
    let is_end = |byte: u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().skip(1).take(LONGEST).position(is_end).map(|at| at + 2)
}
