//! Offers for `--flag=value`, in a container's `command` or `args`, or in a shell command or the output of `ps`.

use std::collections::HashSet;
use std::ops::Range;

use super::cursor::Cursor;
use super::entry::Entry;
use super::names::{self, FlagValue};
use super::offer::{Form, Offer};
use super::outline::{CURSOR, Layout, Role, Slot, Token};
use super::place::Place;
use super::release::Release;
use crate::base::{Component, Version};
use crate::catalog::{FlagFacts, Program};
use crate::model::{CommandOption, Format, Options, ReadAs};
use crate::pipeline::formats;
use crate::schema::Shape;

/// A command is not searched further than this from the cursor.
const LONGEST_COMMAND: usize = 32 << 10;

/// A command's words, split at the one that has the cursor.
struct Command<'a> {
    program: Program,
    earlier: Vec<&'a str>,
    own: Range<usize>,
    later: Vec<&'a str>,
}

pub fn in_container(place: &Place) -> Option<Vec<Offer>> {
    let (list, container) = (place.step(1), place.step(2).node);
    let own = place.slot.token.content.clone();
    if !matches!(list.name, "command" | "args")
        || !list.node.is_list()
        || place.cursor.text[own.clone()].contains(' ')
    {
        return None;
    }
    let (mut earlier, mut later, mut is_past) = (Vec::new(), Vec::new(), false);
    for item in container.get("command").items().iter().chain(container.get("args").items()) {
        match item.span == CURSOR {
            true => is_past = true,
            false if is_past => later.push(item.text_or("")),
            false => earlier.push(item.text_or("")),
        }
    }
    let image = container.get("image").text_or("").rsplit('/').next()?.split([':', '@']).next()?;
    let entry_point = Component::run_by(image).filter(|_| container.get("command").is_null());
    let component = earlier.iter().find_map(|word| Component::run_by(word)).or(entry_point)?;
    Some(Command { program: place.release.program(component), earlier, own, later }.offers(place.cursor))
}

pub fn in_shell(cursor: &Cursor, release: &Release, options: &Options) -> Option<(Slot, Vec<Offer>)> {
    let (head, tail) = cursor.around(&command_range(cursor));
    let is_break = |letter: char| letter.is_whitespace() || letter == '\\';
    let (head, typed) = head.split_at(head.trim_end_matches(|letter| !is_break(letter)).len());
    let (rest, tail) =
        tail.split_at(tail.find(|letter| is_break(letter) || "\"';".contains(letter)).unwrap_or(tail.len()));
    let (mut component, mut earlier) = (None, Vec::new());
    for word in head.split(is_break).filter(|word| !word.is_empty()) {
        if word.starts_with('#') {
            return None;
        }
        if matches!(word, "|" | "||" | "&&") || word.ends_with(';') {
            (component, earlier) = (None, Vec::new());
            continue;
        }
        component = component.or(program_in(word));
        earlier.push(word);
    }
    let own = cursor.word.start - typed.len()..cursor.word.end + rest.len();
    if let Some(entry) = installer_entry(cursor, earlier.last().copied(), own.clone(), release) {
        return Some((
            Slot::new(Token::plain(entry.own.clone()), Role::Value, Layout::Shell),
            entry.offers(cursor),
        ));
    }
    if let Some(offers) =
        installer_options(cursor, &Vec::from_iter(head.split(is_break)), typed, release, options)
    {
        return Some((Slot::new(Token::plain(cursor.word.clone()), Role::Value, Layout::Shell), offers));
    }
    // The first flag of a variable follows its name, as in `KUBELET_EXTRA_ARGS="--v=2"`.
    let start = typed.find("--").unwrap_or(0);
    let has_flags = typed.contains("--") || earlier.iter().any(|word| word.starts_with("--"));
    let chosen = options.read_as.and_then(ReadAs::component).filter(|_| has_flags);
    let component = component.or(program_in(&typed[..start])).or(chosen)?;
    // Without a flag, this may be a line of YAML or prose that only mentions the component.
    if typed.starts_with('#') || !has_flags && (earlier.len() > 1 || !typed.trim_matches('-').is_empty()) {
        return None;
    }
    let own = own.start + start..own.end;
    let slot = Slot::new(Token::plain(own.clone()), Role::Value, Layout::Shell);
    let later = tail.split(is_break).collect();
    Some((slot, Command { program: release.program(component), earlier, own, later }.offers(cursor)))
}

/// The names of an installer's own options, as in `k3s server --…`. `typed` is what the cursor's word follows directly.
fn installer_options(
    cursor: &Cursor,
    earlier: &[&str],
    typed: &str,
    release: &Release,
    options: &Options,
) -> Option<Vec<Offer>> {
    let (start, last) = typed.split_at(typed.rfind(['=', '"', '\'']).map_or(0, |at| at + 1));
    if last != "--" || start.starts_with('-') {
        return None;
    }
    let is_over = |word: &&str| matches!(*word, "||" | "&&") || word.ends_with(';');
    let own = earlier.rsplit(is_over).next()?.iter().chain([&start]).filter(|word| !word.is_empty());
    let words: Vec<&str> = own.copied().collect();
    let version = options.kubernetes_version.unwrap_or(Version::newest_of(release.minor));
    let rest = cursor.text[cursor.word.end..cursor.line.end].trim_start();
    let has_value = !rest.is_empty() && !rest.starts_with(['-', '\\', '"', '\'', '#']);
    let offer = |CommandOption { name, of }| {
        let single = if let Shape::List(item) = &of.shape { item } else { of };
        // A word after a switch would end the options, and another option's value may not suit this one.
        let takes_any_value = matches!(single.shape, Shape::String) && single.choices().is_empty();
        let is_valid = !has_value || name == cursor.word() || takes_any_value;
        let suffix = match of.shape {
            _ if has_value => "",
            Shape::Bool => "",
            Shape::Integer(..) => "=\u{0}0",
            Shape::Duration => "=\u{0}5m",
            _ => "=",
        };
        let form = Form::Word { prefix: "", suffix };
        Offer { facts: vec![of.shape.noun().replace('`', "")], ..Offer::new(name, is_valid.then_some(form)) }
    };
    let all = formats::kinds().flat_map(|kind| (kind.hints.command_options)(&words, version));
    Some(all.map(offer).collect()).filter(|offers: &Vec<Offer>| !offers.is_empty())
}

/// The entry in `--kubelet-arg=name=value` or `--kubelet-arg name=value`.
fn installer_entry<'a>(
    cursor: &Cursor,
    previous: Option<&str>,
    word: Range<usize>,
    release: &Release,
) -> Option<Entry<'a>> {
    let field_of = |option: &str| {
        let name = option.trim_matches(['"', '\'']).rsplit(['"', '\'']).next()?.strip_prefix("--")?;
        let mut kinds = formats::kinds().filter(|kind| matches!(kind.format, Format::Commands(_)));
        kinds.find_map(|kind| Some((kind, (kind.args_at)("", name)?.component)))
    };
    let typed = &cursor.text[word.start..cursor.word.start];
    let joined = typed
        .match_indices('=')
        .take(2)
        .find_map(|(at, _)| Some((field_of(&typed[..at])?, &typed[at + 1..])));
    let ((kind, component), entry) = joined.or_else(|| Some((field_of(previous?)?, typed)))?;
    let own = cursor.word.start - entry.trim_start_matches(['"', '\'']).len()..word.end;
    Some(Entry { kind, program: release.program(component), own, others: Vec::new() })
}

fn program_in(word: &str) -> Option<Component> {
    let word =
        word.trim_start_matches("Environment=").trim_start_matches("ExecStart=").trim_matches(['"', '\'']);
    if word.starts_with("KUBELET_") { Some(Component::Kubelet) } else { Component::run_by(word) }
}

/// The cursor's line, with those that a backslash or a leading flag joins to it.
fn command_range(cursor: &Cursor) -> Range<usize> {
    let text = cursor.text;
    let first = text.ceil_char_boundary(cursor.word.start.saturating_sub(LONGEST_COMMAND));
    let last = text.floor_char_boundary(cursor.word.end + LONGEST_COMMAND);
    let joins = |at: usize| {
        text[..at].trim_end_matches([' ', '\r']).ends_with('\\')
            || text[at + 1..].trim_start_matches([' ', '\t']).starts_with("--")
    };
    let start =
        text[first..cursor.word.start].rmatch_indices('\n').map(|(at, _)| first + at).find(|at| !joins(*at));
    let end = text[cursor.word.end..last]
        .match_indices('\n')
        .map(|(at, _)| cursor.word.end + at)
        .find(|at| !joins(*at));
    start.map_or(first, |at| at + 1)..end.unwrap_or(last)
}

impl Command<'_> {
    fn offers(&self, cursor: &Cursor) -> Vec<Offer> {
        let (program, word) = (self.program, cursor.word());
        let (before, after) = cursor.around(&self.own);
        let inline = before.strip_prefix("--").and_then(|flag| flag.split_once('='));
        if let Some((flag, before)) = inline.or(self.waiting_flag().map(|flag| (flag, before))) {
            return FlagValue { program, flag, before: before.trim_start_matches(['"', '\'']), word, after }
                .offers();
        }
        let Some(prefix) = "--".strip_prefix(before) else { return Vec::new() };
        // The value may be the next word.
        let next = self.later.iter().find(|word| !word.is_empty());
        let has_value = !after.is_empty()
            || before == "--"
                && next.is_some_and(|next| !next.starts_with(['-', '#', '|', '&', '>', '"', '\'']));
        let mut present = HashSet::new();
        for word in self.earlier.iter().chain(&self.later) {
            present
                .insert(word.strip_prefix("--").and_then(|flag| flag.split('=').next()).unwrap_or_default());
        }
        let form = |flag: &FlagFacts| {
            let suffix = if has_value || !flag.takes_value() { "" } else { "=" };
            let loses_value = has_value && after.is_empty() && !flag.takes_value();
            let is_valid = (after.is_empty() || after.starts_with('='))
                && !loses_value
                && (names::adds_up(flag) || !present.contains(flag.name));
            is_valid.then_some(Form::Word { prefix, suffix })
        };
        names::of_flags(program, word, &form)
    }

    /// The flag in the word before, if the cursor's word is its value.
    fn waiting_flag(&self) -> Option<&str> {
        let name = self.earlier.last()?.strip_prefix("--")?;
        self.program.flag(name).is_ok_and(FlagFacts::takes_value).then_some(name)
    }
}
