//! Values and list items that must be one of a set of names.

use super::context::RuleContext;
use super::serving;
use crate::base::Component;
use crate::catalog::{NameKind, Repeat};
use crate::diagnostic::Remedy;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::model::FlagUse;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    // `rules::settings` checks theirs, together with the fields of their files.
    if matches!(line.program.component, Component::Kubelet | Component::Proxy) {
        return;
    }
    let mut seen = std::collections::HashSet::new();
    for one in context.written().collect::<Vec<_>>().into_iter().rev() {
        if one.name.starts_with("tls-") && serving::is_turned_off(line) {
            continue;
        }
        if let Some(kind) = NameKind::of_items(&one.name).filter(|kind| *kind != NameKind::Gate) {
            named_items(context, one, kind);
        } else if let Some((allowed, only_with)) = line.program.allowed(&one.name) {
            let wins = one.facts.repeat() != Repeat::LastWins || seen.insert(&one.name);
            let is_idle =
                one.name == "leader-elect-resource-lock" && line.boolean("leader-elect") == Some(false);
            if wins && !is_idle && (only_with.is_empty() || line.set(only_with).is_some()) {
                enum_items(context, one, &allowed);
            }
        }
    }
}

fn named_items(context: &mut RuleContext, one: &FlagUse, kind: NameKind) {
    for item in one.items() {
        let name = if kind == NameKind::Controller { item.strip_prefix('-').unwrap_or(&item) } else { &item };
        if let Err(absence) = context.line.program.name(kind, name)
            && (kind, item.as_str()) != (NameKind::Controller, "*")
        {
            context.unknown_item(one, kind, name, absence);
        }
    }
}

fn enum_items(context: &mut RuleContext, one: &FlagUse, allowed: &[&'static str]) {
    let is_required = one.name.starts_with("audit-")
        || one.name.ends_with("-webhook-version")
        || matches!(&*one.name, "leader-elect-resource-lock" | "logging-format");
    let empty_is_default = one.facts.kind == "string" && !is_required;
    for item in one
        .items()
        .iter()
        .filter(|item| !(allowed.contains(&item.as_str()) || item.is_empty() && empty_is_default))
    {
        let reason =
            format!("`--{}` takes {}, not {}", one.name, one_of(allowed.iter().copied()), quote(item));
        if let (Some(problem), Some(near)) =
            (context.reject(&[Some(one)], &reason), nearest(item, allowed.iter().copied()))
        {
            problem.remedy(Remedy::replace(one.value_span, item, near));
        }
    }
}
