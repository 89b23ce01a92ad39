//! How a component interprets a repeated flag.

use std::collections::{BTreeMap, HashSet};

use super::context::RuleContext;
use super::{overridden, reordered};
use crate::base::{Component, Gather, Order, Span};
use crate::catalog::Repeat;
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Problem, Severity};
use crate::model::{CommandLine, Effective, FlagUse, Invocation};

pub const ISSUER: &str = "service-account-issuer";
const SIGNS: &str = "signs tokens";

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

/// Returns a summary of each repeated flag, and notes for individual args by index. `problems` are those of this line.
pub fn effects(line: &CommandLine, problems: &[Problem]) -> (Vec<Effective>, Vec<(usize, &'static str)>) {
    let rejections =
        problems.iter().filter(|one| one.code == Code::InvalidFlagValue && one.severity == Severity::Error);
    let rejected: HashSet<(Span, Span)> = rejections.map(|problem| (problem.span, problem.cause)).collect();
    let (mut effective, mut notes) = (Vec::new(), Vec::new());
    for uses in by_name(line) {
        let (first, last) = (uses[0], uses[uses.len() - 1]);
        let is_rejected = |one: &&&FlagUse| {
            one.arg.is_reportable && rejected.contains(&(one.arg.name_span, one.value_span))
        };
        let stops = uses.iter().any(|one| is_rejected(&one));
        if stops && (uses.len() > 1 || first.name == ISSUER) {
            notes.extend(
                uses.iter().filter(is_rejected).map(|one| (one.index, "stops the component from starting")),
            );
        } else if first.name == ISSUER {
            notes.push((first.index, SIGNS));
            notes.extend(uses[1..].iter().map(|one| (one.index, "accepted, but does not sign")));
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
            Repeat::Rejected => {
                (Vec::new(), "the component will not start if this flag is repeated".to_owned())
            }
            _ if stops => {
                let values = uses.iter().map(|one| one.value.to_owned()).collect();
                (values, format!("{} will not start with these values", line.program.component))
            }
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
            _ if first.facts.order_matters() => {
                (items(), "the values accumulate, and their order matters".to_owned())
            }
            _ => (items(), "the values accumulate".to_owned()),
        };
        effective.push(Effective { flag: first.name.to_string(), summary, values });
    }
    (effective, notes)
}

/// An installer's default signs if it is the only issuer. No rule looks at a flag that the user did not set.
pub fn note_default_issuer(invocation: &mut Invocation) {
    let mut issuers = invocation.args.iter_mut().filter(|arg| arg.name() == ISSUER);
    if let (Some(only), None) = (issuers.next(), issuers.next())
        && !only.is_reportable
        && invocation.program.component == Component::ApiServer
    {
        only.notes.insert(0, SIGNS.to_owned());
    }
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
