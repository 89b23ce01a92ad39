//! The flags that make a control-plane component behave as an older release.

use std::ops::RangeInclusive;

use super::context::RuleContext;
use crate::base::go;
use crate::catalog::{Absence, Evidence, NameKind, Program};
use crate::diagnostic::UncheckedKind;
use crate::diagnostic::wording::quote;
use crate::model::minor_in;

pub fn check(context: &mut RuleContext) {
    let (line, range) = (context.line, context.line.program.can_emulate());
    version_flag(context, "emulated-version", range.clone());
    let emulated = line.emulated_minor();
    version_flag(context, "min-compatibility-version", *range.start()..=emulated.unwrap_or(*range.end()));
    match emulated {
        Some(emulated) if emulated < context.minor() => later_apis(context, emulated),
        Some(_) if line.is_whole || line.set("emulated-version").is_some() => forward_compatibility(context),
        _ => {}
    }
}

fn version_flag(context: &mut RuleContext, flag: &str, range: RangeInclusive<u16>) {
    let requirement = match (range.start(), range.end()) {
        (lowest, highest) if lowest == highest => format!("must be `1.{lowest}`"),
        (lowest, highest) => format!("must be a minor release between `1.{lowest}` and `1.{highest}`"),
    };
    let is_valid = |item: &str| minor_in(item).is_some_and(|minor| range.contains(&minor));
    context.require_items(flag, is_valid, &requirement);
    let mut valid = context.line.items(flag).into_iter().filter(|(_, item)| is_valid(item));
    if let (Some((first, _)), Some((second, _))) = (valid.next(), valid.next()) {
        context.reject(&[Some(second), Some(first)], &format!("`--{flag}` takes only one version"));
    }
}

fn forward_compatibility(context: &mut RuleContext) {
    let line = context.line;
    if line.is_misspelt("emulated-version") {
        return;
    }
    for flag in ["emulation-forward-compatible", "runtime-config-emulation-forward-compatible"] {
        let reason = format!("`--{flag}` needs an `--emulated-version` older than 1.{}", context.minor());
        if line.boolean(flag) == Some(true)
            && let Some(problem) = context.reject(&[line.last(flag)], &reason)
        {
            problem.help("remove this flag, unless you emulate an older release");
        }
    }
}

/// From 1.33, `--runtime-config` can't turn on an API version that came after the emulated version.
fn later_apis(context: &mut RuleContext, emulated: u16) {
    const PERMISSION: &str = "runtime-config-emulation-forward-compatible";
    let line = context.line;
    if line.boolean(PERMISSION) != Some(false) || line.boolean("emulation-forward-compatible") != Some(false)
    {
        return;
    }
    let older = Program { minor: emulated, ..line.program };
    for one in line.all("runtime-config") {
        for (key, value) in one.pairs() {
            let is_on =
                value.as_deref().is_none_or(|value| value.is_empty() || go::boolean(value) == Some(true));
            let is_later = line.program.name(NameKind::Api, &key).is_ok()
                && matches!(older.name(NameKind::Api, &key), Err(Absence::Later(_)));
            if !(is_on && is_later && one.arg.is_reportable) {
                continue;
            }
            // Each type states when it was introduced, and only a binary shows whether the server goes by that.
            if line.invocation.target.evidence() != Evidence::Measured {
                let what = format!("whether {} can be served while emulating 1.{emulated}", quote(&key));
                context.problems.not_checked(UncheckedKind::Release, one.arg.name_span, what);
            } else if let Some(problem) = context.reject(
                &[Some(one)],
                &format!("{} is newer than the emulated version 1.{emulated}", quote(&key)),
            ) {
                problem.help(format!("add `--{PERMISSION}=true`"));
            }
        }
    }
}
