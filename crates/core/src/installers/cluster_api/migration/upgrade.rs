//! Applies a kind's rules to a tree.

use super::rules::{self, Change, Rule};
use super::tree;
use crate::base::go;
use crate::diagnostic::wording::quote;
use crate::installers::cluster_api::moves::seconds;
use crate::syntax::edit::spell::{list, string};
use crate::syntax::edit::{Departure, pair};
use crate::syntax::{Entry, Node};

#[derive(Default)]
pub struct Log {
    pub departures: Vec<Departure>,
    pub notes: Vec<String>,
}

pub const DEFAULT_STRATEGY: &str = "RollingUpdate";

pub fn object(kind: &str, old: &Node, log: &mut Log) -> Result<Node, String> {
    with(&rules::of(kind), old, log)
}

pub fn with(rules: &[Rule], old: &Node, log: &mut Log) -> Result<Node, String> {
    let (mut new, mut outcome) = (old.clone(), Ok(()));
    for rule in rules {
        tree::each(&mut new, &rule.owner, &mut |owner| {
            if outcome.is_ok() {
                outcome = apply(rule, owner, log);
            }
        });
    }
    outcome.map(|()| new)
}

fn apply(rule: &Rule, owner: &mut Node, log: &mut Log) -> Result<(), String> {
    let Some(field) = tree::at_mut(owner, &rule.from) else { return Ok(()) };
    let new = match rule.change {
        Change::Args => return args(field, log),
        Change::Strategy => {
            if !field.get("type").is_written()
                && let Some(entries) = tree::entries_mut(field)
            {
                entries.insert(0, Entry::new("type", string(DEFAULT_STRATEGY)));
            }
            return Ok(());
        }
        _ if tree::is_empty(field) => {
            log.departures.push(Departure::respelt(field.span));
            tree::remove(owner, &rule.from);
            return Ok(());
        }
        Change::GoneIfEmpty => return Ok(()),
        Change::Gone(reason) => {
            log.departures.push(Departure::gone(field.span, reason));
            tree::remove(owner, &rule.from);
            return Ok(());
        }
        Change::To => Some(field.clone()),
        Change::Seconds | Change::SecondsToo => seconds(field),
        Change::ApiGroup => {
            field.text().and_then(|text| text.rsplit_once('/')).map(|(group, _)| string(group))
        }
    };
    let old = field.clone();
    if new.and_then(|new| tree::put(owner, &rule.to, Node { value: new.value, ..old.clone() })).is_none() {
        let path = rule.from.replace('/', ".");
        log.notes.push(format!(
            "`{path}` is not converted, because its value is unknown or invalid; move it by hand"
        ));
        return Ok(());
    }
    if old.text().and_then(go::duration).is_some_and(|all| all % 1_000_000_000 != 0)
        && rule.change == Change::Seconds
    {
        log.departures.push(Departure::gone(old.span, "v1beta2 counts whole seconds, so it is rounded down"));
    } else if rule.change != Change::To {
        log.departures.push(Departure::respelt(old.span));
    }
    if rule.change != Change::SecondsToo {
        tree::vacate(owner, &rule.from, &rule.to);
    }
    Ok(())
}

/// For each entry of a map of flags, whether it has an effect.
pub fn effective(args: &Node) -> Vec<bool> {
    let winners = args.winners().into_iter().enumerate();
    winners.map(|(index, winner)| index == winner && !args.entries()[index].node.is_null()).collect()
}

fn args(field: &mut Node, log: &mut Log) -> Result<(), String> {
    if !field.is_map() {
        return Ok(());
    }
    let mut pairs = Vec::new();
    for (entry, has_effect) in field.entries().iter().zip(effective(field)) {
        let name = quote(&entry.name);
        match entry.node.text() {
            _ if !has_effect => {
                let reason = "it had no effect, and v1beta2 rejects a repeated name or a missing value";
                let span = if entry.node.is_null() { entry.node.key } else { entry.node.span };
                log.departures.push(Departure::gone(span, reason));
            }
            Some(value) => pairs.push(pair(&entry.name, value)),
            None => return Err(format!("the value of the flag {name} is not a string; correct it first")),
        }
    }
    field.value = list(pairs).value;
    Ok(())
}
