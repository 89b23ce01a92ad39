//! What the component makes of a flag that it gets more than once.

use std::collections::{BTreeMap, HashMap};

use super::context::RuleContext;
use crate::catalog::Repeat;
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Remedy};
use crate::model::{CommandLine, Effective, FlagUse, Origin};

const ISSUER: &str = "service-account-issuer";

/// The uses of each flag that the user had a hand in.
fn by_name<'a>(line: &'a CommandLine<'a>) -> Vec<Vec<&'a FlagUse<'a>>> {
    let mut uses: Vec<&FlagUse> = line.uses.iter().collect();
    uses.sort_by(|a, b| a.name.cmp(&b.name));
    let groups = uses.chunk_by(|a, b| a.name == b.name);
    groups.filter(|group| group.iter().any(|one| one.arg.is_blamed)).map(<[_]>::to_vec).collect()
}

pub fn check(context: &mut RuleContext) {
    for lost in &context.line.invocation.overridden {
        let message = format!(
            "this value of {} has no effect, as {}",
            quote(&lost.arg.text[..lost.arg.name_end]),
            lost.reason
        );
        context.problems.add(Code::FlagOverridden, lost.arg.name_span, message);
    }
    for uses in by_name(context.line) {
        match (uses[0].facts.repeat(), uses.as_slice()) {
            (Repeat::Merges, _) => lost_keys(context, &uses),
            (Repeat::LastWins, [earlier @ .., winner]) => {
                for loser in earlier.iter().filter(|one| one.arg.is_own() && one.value != winner.value) {
                    overridden(context, loser, winner, format!("this value of `--{}`", loser.name));
                }
            }
            (Repeat::Refused, [first, second, ..]) => {
                context.refuse(
                    &[Some(second), Some(first)],
                    &format!("`--{}` may be given only once", first.name),
                );
            }
            (_, [first, _, ..]) if first.facts.order_matters() => reordered(context, &uses),
            _ => {}
        }
    }
}

fn lost_keys(context: &mut RuleContext, uses: &[&FlagUse]) {
    let pairs: Vec<_> =
        uses.iter().flat_map(|one| one.pairs().into_iter().map(move |pair| (*one, pair))).collect();
    let winners: HashMap<_, _> = pairs.iter().map(|(one, (key, value))| (key, (*one, value))).collect();
    for (one, (key, value)) in pairs.iter().filter(|(one, _)| one.arg.is_blamed) {
        let (winner, kept) = winners[key];
        if kept != value {
            overridden(context, one, winner, format!("this value of {} in `--{}`", quote(key), one.name));
        }
    }
}

fn overridden(context: &mut RuleContext, loser: &FlagUse, winner: &FlagUse, what: String) {
    let ordering = context.line.invocation.ordering;
    let (installer, component) = (context.line.invocation.defaults_from, context.line.program.component);
    let problem = context.report(
        Code::FlagOverridden,
        loser,
        format!("{what} has no effect, as {component} keeps only the last"),
    );
    problem.related(winner.arg.name_span, "this one wins");
    if winner.arg.name_span.is_none() {
        problem.note(format!("{installer} puts {} after it", quote(&winner.arg.text)));
    } else if is_written(winner) && is_written(loser) && winner.arg.rank < loser.arg.rank {
        problem.note(ordering);
    }
    if loser.facts.repeat() == Repeat::LastWins {
        problem.remedy(Remedy::Delete(loser.arg.name_span));
    }
}

fn is_written(one: &FlagUse) -> bool {
    one.arg.origin == Origin::Written
}

fn reordered(context: &mut RuleContext, uses: &[&FlagUse]) {
    let given: Vec<&FlagUse> = uses.iter().copied().filter(|one| is_written(one)).collect();
    let mut meant = given.clone();
    meant.sort_by_key(|one| one.arg.rank);
    let Some((first, real)) = meant.iter().zip(&given).find(|(a, b)| a.value != b.value) else { return };
    let component = context.line.program.component;
    let message = match first.arg.rank == meant[0].arg.rank && first.name == ISSUER {
        true => format!("{} will sign tokens, and not the issuer that you put first", quote(real.value)),
        false => {
            format!("{component} will get the values of `--{}` in another order than written", first.name)
        }
    };
    let ordering = context.line.invocation.ordering;
    let reason = context.line.invocation.target.reason(context.sources);
    let problem = context.report(Code::FlagReordered, meant[0], message);
    problem.related(real.arg.name_span, "this one moves up").note(ordering);
    problem.note(reason).remedy(Remedy::KeepAll(meant[0].arg.name_span));
}

/// A summary of each repeated flag, and remarks for single args by their index.
pub fn effects(line: &CommandLine) -> (Vec<Effective>, Vec<(usize, &'static str)>) {
    let (mut effective, mut notes) = (Vec::new(), Vec::new());
    for uses in by_name(line) {
        let (first, last) = (uses[0], uses[uses.len() - 1]);
        if first.name == ISSUER {
            notes.extend(uses.iter().map(|one| {
                (one.index, if one.index == first.index { "signs tokens" } else { "only accepted" })
            }));
        }
        if uses.len() < 2 {
            continue;
        }
        let items = || {
            uses.iter()
                .flat_map(|one| if one.is_known { one.items() } else { vec![one.value.to_owned()] })
                .collect::<Vec<_>>()
        };
        let (values, summary) = match first.facts.repeat() {
            _ if first.name == ISSUER => {
                let accepted = list(uses[1..].iter().take(10).map(|one| quote(one.value)), "and");
                (
                    items(),
                    format!(
                        "{} signs new tokens; tokens of {accepted} are only accepted",
                        quote(first.value)
                    ),
                )
            }
            Repeat::LastWins => {
                notes.extend(
                    uses[..uses.len() - 1].iter().map(|one| (one.index, "overridden by a later one")),
                );
                (vec![last.value.to_owned()], "the last value wins".to_owned())
            }
            Repeat::Merges => (merged(&uses), "the maps merge, and a later value of a key wins".to_owned()),
            Repeat::Refused => (Vec::new(), "a repeat stops the component".to_owned()),
            _ if first.facts.order_matters() => {
                (items(), "the values add up, and their order matters".to_owned())
            }
            _ => (items(), "the values add up".to_owned()),
        };
        effective.push(Effective { flag: first.name.to_string(), summary, values });
    }
    (effective, notes)
}

fn merged(uses: &[&FlagUse]) -> Vec<String> {
    let pairs: BTreeMap<String, Option<String>> =
        BTreeMap::from_iter(uses.iter().flat_map(|one| one.pairs()));
    let separator = uses[0].pair_separator();
    let spell = |(key, value): (String, Option<String>)| {
        value.map_or(key.clone(), |value| format!("{key}{separator}{value}"))
    };
    let hidden = uses.iter().filter(|one| !one.is_known).map(|one| one.value.to_owned());
    pairs.into_iter().map(spell).chain(hidden).collect()
}
