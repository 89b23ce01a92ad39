//! Fixes that remove or move whole entries.

use std::collections::HashSet;

use super::Attempt;
use crate::base::{Order, Span};
use crate::diagnostic::{Problem, Remedy};
use crate::model::Site;
use crate::syntax::Node;
use crate::syntax::edit::{Departure, Edit, name_in, shifted};

/// Also deletes a parent that would be left empty, because some schemas reject that.
pub fn delete(site: &Site, title: &str, reason: &str) -> Vec<Attempt> {
    let own = site.flag_level();
    let is_only_child = |level: &usize| {
        site.up(*level).is_some_and(|parent| parent.children().count() == 1) && !site.text.is_hcl
    };
    // Even an empty list replaces the entries of the files before it, so its key must stay.
    if let Some(list) =
        site.up(1).filter(|list| list.items().len() == 1 && site.is_in_strings() && !site.text.is_hcl)
    {
        let departures = vec![Departure::gone(list.items()[0].span, reason)];
        let edit = site.text.rewrite(list, &Node::list(Span::NONE, Vec::new()));
        return vec![Attempt { departures, needs_review: true, ..Attempt::new(title, vec![edit]) }];
    } else if site.is_in_strings() && site.up(1).is_some_and(Node::is_map) {
        return Vec::new();
    }
    let levels = (own + 1..own + 4).take_while(is_only_child).chain([own]);
    let attempt = |level: usize| {
        let edit = site.text.delete(site.up(level + 1)?, site.up(level)?)?;
        let (parent, entry) = (site.up(own + 1)?, site.up(own)?);
        let start = if parent.is_list() { entry.span.start.min(entry.key.start) } else { entry.key.start };
        let gone = Span::new(start, site.text.end_within(parent, entry));
        let departures = vec![Departure::gone(gone, reason)];
        Some(Attempt { departures, needs_review: true, ..Attempt::new(title, vec![edit]) })
    };
    levels.filter_map(attempt).collect()
}

pub fn swap_args(problems: &[Problem], site: &Site) -> Option<Vec<Attempt>> {
    let args = site.up(0)?;
    // An alias stays an alias if its anchor has the same fault, because that fix mends both.
    let is_anchor =
        |key: Span| key != args.key && site.text.of(Span::new(key.end, args.span.start)).trim() == ":";
    let is_alias = args.span.end <= args.key.start;
    if is_alias
        && problems.iter().any(|one| matches!(one.remedy, Some(Remedy::SwapArgs(key)) if is_anchor(key)))
    {
        return None;
    }
    Some(vec![match args.is_map() {
        true => Attempt::new("Write these flags as a list", site.text.args_to_list(args, |_| true)?),
        false => Attempt::new("Write these flags as a map", site.text.args_to_map(args)?),
    }])
}

pub fn start_item(site: &Site) -> Option<Vec<Attempt>> {
    let start = site.up(0)?.key.start;
    let lead = site.text.lead(start);
    // The next item starts at the first key that repeats.
    let mut above = site.up(1)?.entries().iter().take_while(|entry| entry.node.key.start < start);
    let mut names = HashSet::new();
    (lead.len() >= 2 && lead.trim().is_empty() && above.all(|entry| names.insert(&entry.name)))
        .then(|| vec![Attempt::new("Start a new item here", vec![site.text.edit(start - 2, start, "- ")])])
}

pub fn indent(site: &Site, parents: &[&str]) -> Option<Vec<Attempt>> {
    let (text, node, owner) = (site.text, site.up(0)?, site.up(1)?);
    if text.is_hcl {
        return None;
    }
    let lines = text.block_of(node)?;
    let column = text.lead(node.key.start).len();
    let mut siblings: Vec<&Node> =
        parents.iter().map(|name| owner.get(name)).filter(|sibling| sibling.is_written()).collect();
    // The nearest sibling above is the most likely parent.
    siblings.order_by_key(|sibling| (sibling.key > node.key, sibling.key.start.abs_diff(node.key.start)));
    let (name, edits) = match (siblings.first(), parents) {
        (Some(sibling), _) => {
            let inner = sibling.items().last().unwrap_or(sibling);
            let wanted =
                inner.entries().first().map_or(column + 2, |first| text.lead(first.node.key.start).len());
            (
                name_in(owner, sibling),
                relocate(site, lines, sibling, &shifted(text.of(lines), wanted as isize - column as isize)),
            )
        }
        (None, [only]) => {
            (
                *only,
                vec![text.replace(
                    lines,
                    &format!("{}{only}:\n{}", " ".repeat(column), shifted(text.of(lines), 2)),
                )],
            )
        }
        _ => return None,
    };
    Some(vec![Attempt {
        needs_review: siblings.len() > 1,
        ..Attempt::new(format!("Move it under `{name}`"), edits)
    }])
}

pub fn outdent(site: &Site, levels: usize) -> Option<Vec<Attempt>> {
    let (text, node) = (site.text, site.up(0)?);
    if text.is_hcl {
        return None;
    }
    let lines = text.block_of(node)?;
    let (level, _) =
        site.path.iter().rev().enumerate().skip(1).filter(|(_, parent)| parent.is_map()).nth(levels)?;
    let beside = site.up(level - 1)?;
    let wanted = text.lead(beside.key.start).len();
    let moved = shifted(text.of(lines), wanted as isize - text.lead(node.key.start).len() as isize);
    let mut attempts = vec![Attempt::new("Indent it less", relocate(site, lines, beside, &moved))];
    if site.up(level + 1).is_some_and(Node::is_list) && wanted >= 2 {
        let item = format!("{}- {}", " ".repeat(wanted - 2), moved.trim_start());
        let mut edits = relocate(site, lines, site.up(level)?, &item);
        let parent = site.up(1)?;
        edits.extend(
            (parent.entries().len() == 1).then(|| text.edit(parent.key.end + 1, parent.key.end + 1, " {}")),
        );
        attempts.insert(
            usize::from(parent.entries().len() > 1),
            Attempt::new("Make it a separate list item", edits),
        );
    }
    Some(attempts)
}

/// Removes `lines`, and inserts `moved` after another node.
fn relocate(site: &Site, lines: Span, after: &Node, moved: &str) -> Vec<Edit> {
    let text = site.text;
    let end = text.block_end(text.end(after), text.lead(after.key.start).len());
    if (lines.start..=lines.end).contains(&end) {
        return vec![text.replace(lines, moved)];
    }
    vec![text.replace(lines, ""), text.insert_lines(end, &format!("{}\n", moved.trim_end()))]
}
