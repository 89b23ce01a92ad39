//! Turns a list or a map into text, where it is written in place of a flag or its value.

use super::{Attempt, keep_all};
use crate::base::{Component, Span};
use crate::catalog::{Program, Repeat};
use crate::installers;
use crate::model::{Arg, Repeats, Site};
use crate::pipeline::Analysis;
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, string};
use crate::syntax::edit::{Departure, Edit, Text, name_in, pair};

/// `lists_in` is the installer's field for a flag with several values, if it has one.
pub fn attempts(
    analysis: &Analysis,
    site: &Site,
    component: Component,
    minor: u16,
    lists_in: Option<&str>,
) -> Option<Vec<Attempt>> {
    let (text, value, parent) = (site.text, site.up(0)?, site.up(1)?);
    let name = match (site.flag_level(), name_in(parent, value)) {
        (0, name) => name,
        (_, "value") => parent.get("name").text()?,
        _ => return None,
    };
    let facts = Program::new(component, minor).flag(name).ok();
    let mut items: Vec<String> =
        value.children().map(|item| text.with_variables(item).map(str::to_owned)).collect::<Option<_>>()?;
    if value.is_map() {
        // The eviction flags don't all put `=` between a key and its value.
        facts.filter(|facts| {
            facts.repeat() == Repeat::Merges && !name.starts_with("eviction-") && !text.is_hcl
        })?;
        items =
            value.entries().iter().zip(items).map(|(entry, item)| format!("{}={item}", entry.name)).collect();
    }
    let (first, rest) = items.split_first()?;
    let attempt = if rest.is_empty() {
        Attempt::new("Write the value as text", vec![joined(site, &items)?])
    } else if facts?.takes_comma_list() {
        Attempt::new("Join the values with commas", vec![joined(site, &items)?])
    } else if facts?.repeat() == Repeat::LastWins || text.is_hcl {
        return None;
    } else if let Some(field) = lists_in {
        let array = map([(field, map([(name, list(rest.iter().map(|item| string(item))))]))]);
        let edits = [vec![set(text, value, first)], text.add(site.up(2)?, &array)?].concat();
        Attempt::new(format!("Keep the first value here, and move the rest to `{field}`"), edits)
    } else if site.flag_level() == 0 {
        return beyond_the_map(analysis, site, component, name, &items);
    } else {
        Attempt::new("Repeat the flag for each value", repeated(site, name, first, rest)?)
    };
    Some(vec![Attempt { needs_review: true, ..attempt }])
}

/// For an installer that takes a list of `name=value`. The map is that list, or one of its items.
pub fn join_pairs(site: &Site, span: Span) -> Option<Vec<Attempt>> {
    let level = (0..site.path.len()).find(|level| site.up(*level).is_some_and(|node| node.span == span))?;
    let (text, pairs, is_item) = (site.text, site.up(level)?, site.up(level + 1)?.is_list());
    let join = |name: &str, value: &Node| Some(format!("{name}={}", text.with_variables(value)?));
    let items: Vec<String> = match pairs.get("name").text().filter(|_| is_item && pairs.entries().len() == 2)
    {
        Some(name) => vec![join(name, pairs.get("value"))?],
        None => pairs.entries().iter().map(|entry| join(&entry.name, &entry.node)).collect::<Option<_>>()?,
    };
    let edits = match &items[..] {
        _ if text.is_hcl => return None,
        [only] if is_item => {
            let item =
                if text.is_flow(site.up(level + 1)?) { spell::quoted(only) } else { spell::yaml(only) };
            vec![text.edit(span.start, text.end(pairs), &item)]
        }
        _ if is_item => return None,
        _ if text.is_flow(pairs) => vec![text.rewrite(pairs, &list(items.iter().map(|item| string(item))))],
        _ => {
            let line = |(value, item): (&Node, &String)| {
                text.edit(value.key.start, text.end(value), &format!("- {}", spell::yaml(item)))
            };
            pairs.children().zip(&items).map(line).collect()
        }
    };
    let departures =
        pairs.children().flat_map(|value| [value.key, value.span]).map(Departure::respelt).collect();
    Some(vec![Attempt { departures, ..Attempt::new("Write it as `name=value`", edits) }])
}

fn set(text: Text, value: &Node, item: &str) -> Edit {
    text.edit(value.key.end, text.end(value), &format!(": {}", spell::quoted(item)))
}

fn joined(site: &Site, items: &[String]) -> Option<Edit> {
    let (text, value) = (site.text, site.up(0)?);
    if !text.is_hcl {
        return Some(set(text, value, &items.join(",")));
    }
    let end = text.end_within(site.up(1)?, value);
    let written = text.of(Span::new(value.key.end, end)).trim_start_matches([' ', '\t', '=', ':']);
    let is_literal =
        |item: &Node| value.span.contains(item.span) && !text.of(item.span).contains(['$', '%', '(']);
    let is_fixed =
        written == text.of(value.span) && !value.contains_unknown() && value.children().all(is_literal);
    let new = if is_fixed { spell::hcl(&items.join(",")) } else { format!("join(\",\", {written})") };
    Some(text.edit(end - written.len(), end, &new))
}

/// A map can't repeat a key, so it keeps the first value, and the installer adds the rest in its own way.
fn beyond_the_map(
    analysis: &Analysis,
    site: &Site,
    component: Component,
    name: &str,
    values: &[String],
) -> Option<Vec<Attempt>> {
    let value = site.up(0)?;
    // The first is the outermost, such as the Cluster around one of kind's patches.
    let own = site.checked.iter().find(|one| one.document.root.span.contains(value.key))?;
    let installer = installers::ALL.iter().find(|one| one.about().kinds.contains(&own.document.kind))?;
    // The flag is in no command yet. Any command for this release shows how the installer takes flags.
    let wanted = (installer.about().id, component, own.target.version);
    let mut commands = analysis.invocations.iter();
    let invocation =
        commands.find(|one| (one.installer, one.program.component, one.target.version) == wanted)?;
    let (first, facts) =
        (Arg::written(name, value.key, &values[0], value.span), invocation.program.flag(name).ok()?);
    let repeats = Repeats { site, invocation, name, facts, entries: vec![&first], values: values.to_vec() };
    let with_first = |mut attempt: Attempt| {
        attempt.edits.push(set(site.text, value, &values[0]));
        Attempt { needs_review: true, ..attempt }
    };
    Some(keep_all::planned(&repeats, value.key, &[])?.into_iter().map(with_first).collect())
}

fn repeated(site: &Site, name: &str, first: &str, rest: &[String]) -> Option<Vec<Edit>> {
    let (text, value, flag, args) = (site.text, site.up(0)?, site.up(1)?, site.up(2)?);
    let (end, pairs) = (text.end(flag), rest.iter().map(|item| pair(name, item)));
    let added = if text.is_flow(args) {
        text.edit(end, end, &pairs.map(|pair| format!(", {}", spell::flow(&pair))).collect::<String>())
    } else {
        text.lines_after(end, &spell::block(&list(pairs), text.lead(flag.key.start).rfind('-')?))
    };
    Some(vec![set(text, value, first), added])
}
