//! The edits that fixes make to a list of entries, and to RKE2's mounts.

use super::mounts::extra_mounts_key;
use super::settings;
use crate::model::{Plan, Repeats, Site, Volume};
use crate::syntax::Node;
use crate::syntax::edit::spell::{list, map, string};
use crate::syntax::edit::{Departure, name_in};

/// The map of settings that contains the site.
fn settings_of<'a>(site: &Site<'a>) -> Option<(&'a Node, bool)> {
    site.path.iter().rev().find_map(|node| {
        let mut keys = node.entries().iter().map(|entry| &*entry.name);
        let key = keys.find(|key| settings::component_of(key.trim_end_matches('+')).is_some())?;
        Some((*node, key.ends_with('+')))
    })
}

pub fn extra_mount(volume: &Volume, site: &Site) -> Option<Plan> {
    let (settings, appends) = settings_of(site)?;
    let mut key = extra_mounts_key(volume.invocation.program.component);
    // A drop-in must not replace the mounts of the files before it.
    if !settings.get(&key).is_written() && (appends || settings.get(&format!("{key}+")).is_written()) {
        key.push('+');
    }
    let mount = format!("{0}:{0}{1}", volume.path, if volume.is_output { "" } else { ":ro" });
    Some(Plan::new("", site.text.add(settings, &map([(&*key, list([string(&mount)]))]))?))
}

/// Rewrites the entries so that the component gets the values in the order that the user meant.
pub fn keep_all(repeats: &Repeats) -> Vec<Plan> {
    let plain = format!("{}=", repeats.name);
    let plans = [
        with_operator(repeats, '+'),
        with_operator(repeats, '-'),
        repeats.joined(&plain),
        one_each(repeats, &plain),
    ];
    let departures = || repeats.entries.iter().map(|arg| Departure::respelt(arg.name_span)).collect();
    plans.into_iter().flatten().map(|plan| Plan { departures: departures(), ..plan }).collect()
}

/// Keeps the default by adding `+` or `-` to the first entry.
fn with_operator(repeats: &Repeats, operator: char) -> Option<Plan> {
    let (text, span) = (repeats.site.text, repeats.entries.first()?.name_span);
    let at = span.start + text.of(span).find(&format!("{}=", repeats.name))? + repeats.name.len();
    Some(Plan::new(format!("with `{operator}=`"), vec![text.edit(at, at, &operator.to_string())]))
}

fn one_each(repeats: &Repeats, prefix: &str) -> Option<Plan> {
    let (text, site) = (repeats.site.text, repeats.site_of(repeats.entries.last()?)?);
    let mut entries = repeats.values.iter().map(|value| format!("{prefix}{value}"));
    let rewritten = repeats.entries.iter().zip(entries.by_ref());
    let mut edits: Vec<_> =
        rewritten.map(|(arg, entry)| text.set_scalar(arg.value_span, &entry)).collect::<Option<_>>()?;
    let (owner, own) = (site.up(2)?, site.up(1).filter(|parent| parent.is_list())?);
    let rest = list(entries.map(|entry| string(&entry)));
    if !rest.items().is_empty() {
        edits.extend(text.add(owner, &map([(name_in(owner, own), rest)]))?);
    }
    Some(Plan::new("with one entry for each", edits))
}
