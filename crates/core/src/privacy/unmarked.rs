//! Text that no tree accounts for: comments, broken documents, and what surrounds a pasted config.

use std::ops::Range;

use super::flags;
use super::removal::Reason;
use super::sweep::Sweep;
use super::words::{self, is_separator};
use crate::base::{Component, Span};
use crate::diagnostic::Code;
use crate::model::Content;
use crate::pipeline::formats;
use crate::secrets::{find_in, is_secret_name, looks_plain};
use crate::syntax::lines::is_omission_comment;
use crate::syntax::paste::log;
use crate::syntax::{placeholder, scalar};

/// How much of the text on each side of a word is looked at.
const NEARBY: usize = 200;
/// Comments that a program reads.
const DIRECTIVES: [&str; 5] =
    ["#cloud-config", "## template: jinja", "#!/bin/bash", "#!/bin/sh", "#!/usr/bin/env bash"];

#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// It is inside `{{ … }}`, or `${…}` in Terraform.
    is_in_action: bool,
    /// It is inside a string in such an action.
    is_in_literal: bool,
    /// It follows a name such as `password` on its line.
    follows_secret_name: bool,
}

pub fn sweep(sweep: &mut Sweep, range: Range<usize>, mut setting: Setting) {
    let (text, mut at) = (sweep.text, range.start);
    let mut hidden: Option<Range<usize>> = None;
    while let Some(next) = text[at..range.end].chars().next() {
        let (before, rest) = (line_before(text, at), &text[at..range.end]);
        if next == '#' && !setting.is_in_action && starts_comment(before, rest) {
            flush(sweep, &mut hidden);
            at = comment(sweep, at..range.end);
            continue;
        }
        if setting.is_in_action && !setting.is_in_literal && rest.starts_with("/*") {
            flush(sweep, &mut hidden);
            let end = at + 2 + rest[2..].find("*/").unwrap_or(rest.len() - 2);
            sweep.remove_lines(at + 2..end, Reason::Comment, Span::NONE);
            at = end;
            continue;
        }
        if is_separator(next) {
            setting.follow(before, rest);
            at +=
                if matches!(rest.as_bytes(), [b'\\', b'n' | b'r' | b't', ..]) { 2 } else { next.len_utf8() };
            continue;
        }
        let flag = harmless_flag(rest).filter(|length| !sweep.marks.has_secret_in(&rest[..*length]));
        let end = at + flag.or(rest.find(is_separator)).unwrap_or(rest.len());
        let word = text[at..end].trim_start_matches(['-', '–', '—']);
        let start = end - word.len();
        let after = text[end..text.floor_char_boundary(end + NEARBY)].trim_start_matches(['"', '\'', '\\']);
        let context =
            Context { before: line_before(text, start), word, after, is_broken: sweep.is_broken_at(start) };
        if !context.is_harmless(sweep, setting) || sweep.marks.has_secret_in(word) {
            match &mut hidden {
                Some(run) if text[run.end..start].trim_matches(' ').is_empty() => run.end = end,
                _ => {
                    flush(sweep, &mut hidden);
                    hidden = Some(start..end);
                }
            }
        }
        setting.follows_secret_name |= !setting.is_in_action && !word.contains('=') && is_secret_name(word);
        at = end;
    }
    flush(sweep, &mut hidden);
}

fn flush(sweep: &mut Sweep, hidden: &mut Option<Range<usize>>) {
    let Some(run) = hidden.take() else { return };
    let line = run.start - line_before(sweep.text, run.start).len();
    let (reason, group) = match sweep.mixed_at(run.start) {
        Some((range, reason)) if *reason != Reason::Unread => (*reason, Span::new(range.start, range.end)),
        _ => (Reason::Unread, Span::new(line, line)),
    };
    sweep.remove(run, reason, group);
}

fn line_before(text: &str, offset: usize) -> &str {
    let near = &text[text.floor_char_boundary(offset.saturating_sub(NEARBY))..offset];
    near.rsplit('\n').next().unwrap_or_default()
}

impl Setting {
    /// `rest` starts with a separator.
    fn follow(&mut self, before: &str, rest: &str) {
        let is_reference =
            ["{var.", "{local.", "{each.", "{module.", "{data."].iter().any(|start| rest.starts_with(start));
        match rest.as_bytes() {
            [b'\n', ..] | [b'\\', b'n', ..] if !self.is_in_literal || rest.starts_with('\n') => {
                *self = Self::default()
            }
            [b'{', b'{', ..] => self.is_in_action = true,
            [b'{', ..] if before.ends_with('$') && is_reference => self.is_in_action = true,
            [b'}', ..] if !self.is_in_literal => self.is_in_action = false,
            [b'"' | b'`' | b'\'', ..] if self.is_in_action => self.is_in_literal ^= true,
            _ => {}
        }
    }
}

/// The length of a component's harmless `--name=value` at the start of the text.
fn harmless_flag(text: &str) -> Option<usize> {
    let name = text.strip_prefix("--")?.split(is_separator).next()?;
    let word = text[name.len() + 2..].strip_prefix('=')?;
    let value = word.split(|next: char| next.is_whitespace() || "\"'`\\;|&()".contains(next)).next()?;
    (matches!(flags::content_of(name), Content::Harmless) && find_in(value).is_empty())
        .then_some(name.len() + 3 + value.len())
}

/// A word, with the text before it on its line, and the text after it and any closing quote.
struct Context<'a> {
    before: &'a str,
    word: &'a str,
    after: &'a str,
    is_broken: bool,
}

impl Context<'_> {
    fn is_harmless(&self, sweep: &Sweep, setting: Setting) -> bool {
        let Self { before, word, after, .. } = *self;
        if words::words(word).next().is_none() || before.ends_with("--") && word.contains('=') {
            return true;
        }
        if setting.is_in_action && !setting.is_in_literal || before.ends_with("${") {
            return looks_plain(word);
        }
        let is_key = after.trim_start_matches(' ').starts_with([':', '=', '{']);
        let is_flag = before.ends_with('-') && words::are_short_options(word)
            || before.ends_with("--") && looks_plain(word);
        if is_flag
            || is_key && (words::is_known_name(word) || is_environment_name(word) && after.starts_with('='))
        {
            return true;
        }
        if setting.follows_secret_name || sweep.marks.is_secret(word) {
            return scalar::is_null(word) || matches!(word, "true" | "false");
        }
        let is_version = word.contains('.')
            && word.trim_start_matches('v').chars().all(|next| next.is_ascii_digit() || next == '.');
        words::is_structure(word)
            || words::is_trivial(word)
            || is_version
            || log::is_klog_date(word)
            || before.trim_start_matches([' ', '-']).is_empty() && words::is_known_name(word)
            || sweep.delimiters.contains(word)
            || word.starts_with('%') && word.len() == 2
            || sweep.marks.public.has(word)
            || looks_plain(word.trim_matches('#')) && self.is_syntax()
    }

    /// Whether its place makes it a name that the reader of the text needs.
    fn is_syntax(&self) -> bool {
        let Self { before, word, after, is_broken } = *self;
        let key = before.trim_end_matches([' ', '"', '\'', '\\']).strip_suffix(':').unwrap_or_default();
        let is_header =
            ["kind", "apiVersion"].iter().any(|name| key.trim_end_matches(['"', '\\']).ends_with(name));
        let starts_value =
            |lead: &str| lead.trim_end().chars().next_back().is_none_or(|last| ":-,[{".contains(last));
        let is_anchor = !is_broken
            && before
                .strip_suffix(['&', '*'])
                .is_some_and(|lead| lead.ends_with([' ', '[', ',']) && starts_value(lead));
        let is_variable =
            before.ends_with('$') && is_environment_name(word) || placeholder::starts_like_comment(word);
        let is_here_document =
            before.contains("<<") || after.lines().next().is_some_and(|rest| rest.contains("<<"));
        let is_path = word.contains('/')
            && (Component::run_by(word).is_some() || is_here_document && word.starts_with('/'));
        let is_file_name = [".env", ".go", ".json", ".yaml", ".yml"].iter().any(|end| word.ends_with(end))
            && !word.contains("//");
        let is_field_of_template = word.starts_with('.') && before.trim_end().ends_with("{{");
        let is_yq_path = before.contains("yq ")
            && word.split('.').all(|step| step.is_empty() || words::is_known_name(step));
        is_header || is_anchor || is_variable || is_path || is_file_name || is_field_of_template || is_yq_path
    }
}

fn is_environment_name(word: &str) -> bool {
    word.contains('_') && looks_plain(word) && !word.contains(char::is_lowercase)
}

/// A root's prompt before a here-document is no comment.
fn starts_comment(before: &str, rest: &str) -> bool {
    let is_prompt = rest.starts_with("# cat ") && rest.lines().next().is_some_and(|line| line.contains("<<"));
    let starts_word =
        before.chars().next_back().is_none_or(|last| last.is_whitespace() || last == '\u{feff}');
    (starts_word || before.ends_with("\\n")) && !is_prompt && !placeholder::starts_like_comment(rest)
}

/// Leaves out the comment that starts the range, and returns its end.
pub fn comment(sweep: &mut Sweep, range: Range<usize>) -> usize {
    let text = sweep.text;
    let mut line = text[range.clone()].split(['\n', '\r']).next().unwrap_or_default();
    if let Some((string, _)) =
        sweep.mixed_at(range.start).filter(|(string, _)| text[string.start..].starts_with(['"', '\'']))
    {
        line = &line[..line.len().min((string.end - 1).saturating_sub(range.start)).max(1)];
        line = line.split("\\n").next().unwrap_or_default();
    }
    let is_read = DIRECTIVES.contains(&line.trim_end()) || is_omission_comment(line);
    if !is_read {
        let start = ignore_rule(line).unwrap_or(line.len() - line.trim_start_matches(['#', '/']).len());
        let end = file_label(line).unwrap_or(line.len()).max(start);
        sweep.remove_lines(range.start + start..range.start + end, Reason::Comment, Span::NONE);
    }
    range.start + line.len()
}

/// Where the path in `# /etc/rancher/k3s/config.yaml` starts. It says which file the lines below are.
fn file_label(comment: &str) -> Option<usize> {
    let (lead, path) = comment.trim_end().rsplit_once(' ')?;
    let is_plain = path.split(['/', '.']).all(|part| part.is_empty() || looks_plain(part));
    let names_kind = || formats::kinds().any(|kind| kind.name.contains('.') && path.contains(kind.name));
    (is_plain && path.contains('.') && names_kind()).then_some(lead.len())
}

/// The length of `# kubeargs: ignore CODE`, which the recipient needs to see the same problems.
fn ignore_rule(comment: &str) -> Option<usize> {
    let rest = comment.trim_start_matches(['#', '/', ' ']).strip_prefix("kubeargs: ignore")?;
    let is_part = |word: &&str| matches!(word.trim_matches([' ', ',']), name if name.is_empty() || name.parse::<Code>().is_ok());
    let codes: usize = rest.split_inclusive([' ', ',']).take_while(is_part).map(str::len).sum();
    let reason = if rest[codes..].starts_with("-- ") { "-- ".len() } else { 0 };
    Some(comment.len() - rest.len() + codes + reason)
}
