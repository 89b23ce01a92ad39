//! How a component interprets a repeated flag.

use std::collections::BTreeMap;

use super::context::RuleContext;
use super::{overridden, reordered};
use crate::base::{Gather, Order};
use crate::catalog::Repeat;
use crate::diagnostic::wording::{list, quote};
use crate::model::{CommandLine, Effective, FlagUse};

pub const ISSUER: &str = "service-account-issuer";

/// Groups the uses by flag, for each flag that the user set at least once.
fn by_name<'a>(line: &'a CommandLine<'a>) -> Vec<Vec<&'a FlagUse<'a>>> {
    let mut uses: Vec<&FlagUse> = line.uses.iter().collect();
    uses.order_by(|a, b| a.name.cmp(&b.name));
    let groups = uses.chunk_by(|a, b| a.name == b.name);
    groups.filter(|group| group.iter().any(|one| one.arg.is_reportable)).map(<[_]>::to_vec).collect()
}

pub fn check(context: &mut RuleContext) {
    overridden::before_start(context);
    for uses in by_name(context.line) {
        match (uses[0].facts.repeat(), uses.as_slice()) {
            (Repeat::Merges, _) => overridden::keys(context, &uses),
            (Repeat::LastWins, [earlier @ .., winner]) => overridden::values(context, earlier, winner),
            (Repeat::Rejected, [first, second, ..]) => {
                context.reject(
                    &[Some(second), Some(first)],
                    &format!("`--{}` may be given only once", first.name),
                );
            }
            (_, [first, _, ..]) if first.facts.order_matters() => reordered::check(context, &uses),
            _ => {}
        }
    }
}

/// Returns a summary of each repeated flag, and notes for individual args by index.
pub fn effects(line: &CommandLine) -> (Vec<Effective>, Vec<(usize, &'static str)>) {
    let (mut effective, mut notes) = (Vec::new(), Vec::new());
    for uses in by_name(line) {
        let (first, last) = (uses[0], uses[uses.len() - 1]);
        if first.name == ISSUER {
            notes.extend(uses.iter().map(|one| {
                (
                    one.index,
                    if one.index == first.index { "signs tokens" } else { "accepted, but does not sign" },
                )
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
                        "{} signs new tokens; tokens from {accepted} are still accepted",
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
            Repeat::Merges => {
                (merged(&uses), "the maps are merged, and the last value of each key wins".to_owned())
            }
            Repeat::Rejected => {
                (Vec::new(), "the component will not start if this flag is repeated".to_owned())
            }
            _ if first.facts.order_matters() => {
                (items(), "the values accumulate, and their order matters".to_owned())
            }
            _ => (items(), "the values accumulate".to_owned()),
        };
        effective.push(Effective { flag: first.name.to_string(), summary, values });
    }
    (effective, notes)
}

fn merged(uses: &[&FlagUse]) -> Vec<String> {
    let pairs: BTreeMap<String, Option<String>> = uses.iter().flat_map(|one| one.pairs()).gather();
    let separator = uses[0].pair_separator();
    let format_pair = |(key, value): (String, Option<String>)| {
        value.map_or(key.clone(), |value| format!("{key}{separator}{value}"))
    };
    let hidden = uses.iter().filter(|one| !one.is_known).map(|one| one.value.to_owned());
    pairs.into_iter().map(format_pair).chain(hidden).collect()
}
