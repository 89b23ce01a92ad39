//! Fixes within one scalar.

use super::{Attempt, moves};
use crate::base::Span;
use crate::diagnostic::{Code, Problem, wording};
use crate::model::Site;
use crate::syntax::edit::{Departure, Text, spell};

pub fn replace(problems: &[Problem], text: Text, span: Span, from: &str, to: &str) -> Option<Vec<Attempt>> {
    let written = text.of(span);
    let is_name_part = |next: char| next.is_alphanumeric() || next == '_';
    let is_whole = |(at, _): &(usize, &str)| {
        !written[..*at].ends_with(is_name_part) && !written[at + from.len()..].starts_with(is_name_part)
    };
    if from.is_empty() {
        return None;
    }
    let start = span.start + written.match_indices(from).find(is_whole)?.0;
    let title = format!("Change {} to {}", wording::quote(from), wording::quote(to));
    // The nearest valid value may not be the one that was meant. A field's name is confirmed by its value's type.
    let is_field =
        || problems.iter().any(|problem| problem.code == Code::UnknownField && problem.span == span);
    Some(vec![Attempt {
        departures: vec![Departure::respelt(span)],
        needs_review: !from.trim().eq_ignore_ascii_case(to) && !is_field(),
        ..Attempt::new(title, vec![text.edit(start, start + from.len(), to)])
    }])
}

pub fn quote(problems: &[Problem], site: &Site, span: Span) -> Option<Vec<Attempt>> {
    let written = site.text.with_variables(site.up(0)?).filter(|text| *text == site.text.of(span))?;
    let bare = written.trim_matches(['“', '”', '‘', '’']);
    // A boolean flag rejects `yes` and `no`, even in quotes.
    let is_rejected =
        problems.iter().any(|problem| problem.code == Code::InvalidFlagValue && problem.cause == span);
    let meant = site
        .up(0)?
        .boolean()
        .filter(|_| is_rejected && !written.contains("${"))
        .map(|value| value.to_string());
    let value = spell::quoted(meant.as_deref().unwrap_or(bare));
    let title = format!("Write it as {}", wording::quote(&value));
    Some(vec![Attempt {
        departures: Vec::from_iter(meant.map(|_| Departure::respelt(span))),
        ..Attempt::new(title, vec![site.text.replace(span, &value)])
    }])
}

pub fn unquote(site: &Site, span: Span) -> Option<Vec<Attempt>> {
    Some(vec![Attempt::new("Remove the quotes", vec![site.text.replace(span, site.up(0)?.text()?)])])
}

pub fn bracket(site: &Site, span: Span) -> Option<Vec<Attempt>> {
    let value = site.up(0)?.known_text()?;
    let item = if site.text.is_hcl { spell::hcl(value) } else { spell::quoted(value) };
    Some(vec![Attempt::new("Wrap it in a list", vec![site.text.replace(span, &format!("[{item}]"))])])
}

pub fn fill(site: &Site, value: &str) -> Option<Vec<Attempt>> {
    let null = site.up(0)?;
    let edit = site.text.edit(null.key.end, site.text.end(null), &format!(": {value}"));
    Some(vec![Attempt::new(format!("Set it to `{value}`"), vec![edit])])
}

/// Removes the item and one comma from the original text, so that variables next to it are preserved.
pub fn drop_item(site: &Site, item: &str, reason: &str) -> Option<Vec<Attempt>> {
    let (node, title) = (site.up(0)?, format!("Remove {}", wording::quote(item)));
    let value = node.text()?;
    let is_whole_flag = value.starts_with("--") || site.is_in_strings();
    let value = value.split_once('=').filter(|_| is_whole_flag).map_or(value, |(_, value)| value);
    let piece = value
        .split(',')
        .find(|piece| piece.split('=').next().is_some_and(|name| name.trim() == item.trim()))?;
    if value.split(',').all(|other| other == piece || other.is_empty()) {
        return Some(moves::delete(site, &title, reason));
    }
    let (edits, departures): (Vec<_>, _) = cuts(site.text, node.span, piece.trim())
        .map(|(cut, item)| (site.text.replace(cut, ""), Departure::gone(item, reason)))
        .unzip();
    (!edits.is_empty())
        .then(|| vec![Attempt { departures, needs_review: true, ..Attempt::new(title, edits) }])
}

/// Each copy of an item in a comma-separated list: with the comma that goes with it, and without.
fn cuts(text: Text, list: Span, item: &str) -> impl Iterator<Item = (Span, Span)> {
    let is_name_part = |next: char| next.is_alphanumeric() || "-_.".contains(next);
    let mut done = list.start;
    text.of(list).match_indices(item).filter_map(move |(at, _)| {
        let (start, end) = (list.start + at, list.start + at + item.len());
        let (before, after) = (text.of(Span::new(done.min(start), start)), text.of(Span::new(end, list.end)));
        if before.ends_with(is_name_part) || after.starts_with(is_name_part) {
            return None;
        }
        let cut = match before.trim_end().strip_suffix(',') {
            Some(kept) => Span::new(done + kept.len(), end),
            None => Span::new(start, list.end - after.strip_prefix(',')?.trim_start().len()),
        };
        done = cut.end;
        Some((cut, Span::new(start, end)))
    })
}
