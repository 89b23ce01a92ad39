//! Values and list items that must be one of a set of names.

use super::judge::Judge;
use super::line::Use;
use crate::catalog::{self, Repeat};
use crate::problem::Remedy;
use crate::wording::{nearest, one_of, quote};

pub fn check(judge: &mut Judge) {
    let line = judge.line;
    let mut judged = std::collections::HashSet::new();
    for one in judge.written().collect::<Vec<_>>().into_iter().rev() {
        if let Some(kind) = catalog::kind_of_items(&one.name).filter(|kind| *kind != "gate") {
            named_items(judge, one, kind);
        } else if let Some((allowed, only_with)) = line.program.allowed(&one.name) {
            let wins = one.facts.repeat() != Repeat::LastWins || judged.insert(&one.name);
            let is_idle =
                one.name == "leader-elect-resource-lock" && line.boolean("leader-elect") == Some(false);
            if wins && !is_idle && (only_with.is_empty() || line.set(only_with).is_some()) {
                enum_items(judge, one, &allowed);
            }
        }
    }
}

fn named_items(judge: &mut Judge, one: &Use, kind: &'static str) {
    for item in one.items() {
        let name = if kind == "controller" { item.strip_prefix('-').unwrap_or(&item) } else { &item };
        if let Err(absence) = judge.line.program.name(kind, name)
            && (kind, item.as_str()) != ("controller", "*")
        {
            judge.unknown_item(one, kind, name, absence);
        }
    }
}

fn enum_items(judge: &mut Judge, one: &Use, allowed: &[&'static str]) {
    let empty_is_default =
        one.facts.kind == "string" && !one.name.starts_with("audit-") && one.name != "logging-format";
    for item in one
        .items()
        .iter()
        .filter(|item| !(allowed.contains(&item.as_str()) || item.is_empty() && empty_is_default))
    {
        let reason =
            format!("`--{}` takes {}, not {}", one.name, one_of(allowed.iter().copied()), quote(item));
        if let (Some(problem), Some(near)) =
            (judge.refuse(&[Some(one)], &reason), nearest(item, allowed.iter().copied()))
        {
            problem.remedy(Remedy::replace(one.value_span, item, near));
        }
    }
}
