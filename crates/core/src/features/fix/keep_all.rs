//! The "Keep all of these, in this order" fix. Tries each of the installer's methods, and uses the first that works.

use super::Attempt;
use crate::base::{Order, Span};
use crate::catalog::Repeat;
use crate::diagnostic::wording::{self, quote};
use crate::installers;
use crate::model::{Arg, CommandLine, FlagUse, Invocation, Origin, Repeats, Site};
use crate::pipeline::Analysis;
use crate::syntax::edit::{Departure, History};

/// The values that every command with this flag must have after the fix.
pub struct ExpectedValues {
    written_at: Span,
    name: String,
    values: Vec<String>,
}

/// `defaults` are the installer's default values to restore.
pub fn attempts(analysis: &Analysis, site: &Site, at: Span, defaults: &[String]) -> Option<Vec<Attempt>> {
    let (invocation, own) = analysis
        .invocations
        .iter()
        .find_map(|one| Some((one, written(one).find(|arg| arg.name_span == at)?)))?;
    let (name, facts) = (own.name(), invocation.program.flag(own.name()).ok()?);
    let owner = site.up(site.flag_level() + 2).or(site.up(1))?;
    let mut entries: Vec<&Arg> =
        written(invocation).filter(|arg| arg.name() == name && owner.span.contains(arg.name_span)).collect();
    entries.order_by_key(|arg| (arg.name_span, arg.value_span));
    // An installer may put its default in front of the user's items.
    let own_value = |arg: &Arg| match site.text.of(arg.value_span).contains(arg.value()) {
        true => arg.value().to_owned(),
        false => without_default(invocation, name, arg.value()).to_owned(),
    };
    // Rewriting a value that came from a variable would hard-code it.
    let is_literal = |arg: &&Arg| {
        site.text.of(arg.value_span).contains(&own_value(arg))
            && !site.text.lead(arg.value_span.start).contains("${")
            || arg.value().contains(['"', '\\', '\''])
    };
    if !entries.iter().all(is_literal) {
        return None;
    }
    let kept_defaults = invocation
        .args
        .iter()
        .filter(|arg| arg.origin == Origin::Default && arg.name() == name)
        .map(|arg| arg.value().to_owned());
    let own_values = entries.iter().map(|arg| own_value(arg)).filter(|value| !value.is_empty());
    let mut values: Vec<String> = match name {
        "authorization-mode" | "enable-admission-plugins" => {
            defaults.iter().cloned().chain(own_values).collect()
        }
        _ => own_values.chain(defaults.iter().cloned()).chain(kept_defaults).collect(),
    };
    values.dedup();
    let repeats = Repeats { site, invocation, name, facts, entries, values };
    if facts.repeat() == Repeat::LastWins || repeats.values.len() < 2 {
        return delete_shadowed(&repeats).map(|attempt| vec![attempt]);
    }
    planned(&repeats, at, defaults)
}

/// One attempt for each of the installer's methods. `at` is where the flag's name is written.
pub fn planned(repeats: &Repeats, at: Span, defaults: &[String]) -> Option<Vec<Attempt>> {
    let plans = installers::by_id(repeats.invocation.installer)?.plan_repeats(repeats);
    let expected = || {
        Some(ExpectedValues { written_at: at, name: repeats.name.to_owned(), values: repeats.values.clone() })
    };
    let title = |route: &str| match defaults {
        [] => format!("Keep all of these, in this order, {route}"),
        _ => format!("Keep {} too, {route}", wording::list(defaults.iter().map(|item| quote(item)), "and")),
    };
    Some(
        plans
            .into_iter()
            .map(|plan| Attempt { expected: expected(), ..Attempt::planned(title(&plan.how), plan) })
            .collect(),
    )
}

fn delete_shadowed(repeats: &Repeats) -> Option<Attempt> {
    let (last, earlier) = repeats.entries.split_last()?;
    let lost = earlier.iter().filter(|arg| arg.value() != last.value());
    let departures: Vec<Departure> =
        lost.map(|arg| Departure::gone(arg.value_span, "a later value overrides it")).collect();
    Some(Attempt {
        needs_review: !departures.is_empty(),
        departures,
        ..Attempt::new("Delete the entry that has no effect", repeats.delete(earlier)?)
    })
}

fn without_default<'a>(invocation: &Invocation, name: &str, value: &'a str) -> &'a str {
    let mut defaults = invocation.replaced.iter().filter(|default| default.name() == name);
    defaults.find_map(|default| value.strip_prefix(default.value())?.strip_prefix(',')).unwrap_or(value)
}

fn written(invocation: &Invocation) -> impl Iterator<Item = &Arg> {
    invocation
        .args
        .iter()
        .chain(invocation.dropped.iter().map(|dropped| &dropped.arg))
        .filter(|arg| arg.origin == Origin::Written)
}

impl ExpectedValues {
    pub fn is_met(&self, before: &Analysis, after: &Analysis, history: &History) -> bool {
        let has_flag_at = |invocation, start| written(invocation).any(|arg| arg.name_span.start == start);
        let (was_at, is_at) = (self.written_at.start, history.forward(self.written_at.start));
        // A flag whose value was a list is only in the new commands.
        let is_affected = |(old, new): &(_, _)| has_flag_at(*old, was_at) || has_flag_at(*new, is_at);
        let mut affected = before.invocations.iter().zip(&after.invocations).filter(is_affected).peekable();
        before.invocations.len() == after.invocations.len()
            && affected.peek().is_some()
            && affected.all(|(old, new)| self.are_in(old, new, after))
    }

    /// What another patch adds may be among them, even one that only now has a directory.
    fn are_in(&self, old: &Invocation, new: &Invocation, after: &Analysis) -> bool {
        let is_from_old_patch = |own: &Arg| {
            old.args.iter().any(|arg| arg.origin == Origin::Patch && arg.text == own.text)
                || after
                    .documents
                    .iter()
                    .any(|file| file.is_named_file() && file.root.span.contains(own.name_span))
        };
        let line = CommandLine::parse(new);
        let is_own = |one: &&FlagUse| {
            self.values.iter().any(|value| value == one.value) || !is_from_old_patch(one.arg)
        };
        let given = line.all(&self.name).filter(is_own).map(|one| one.value).collect::<Vec<_>>().join(",");
        [&given, without_default(new, &self.name, &given)].contains(&&*self.values.join(","))
    }
}
