//! etcd 3.6 rejects an `experimental-` flag together with the flag or feature gate that replaces it.

use std::collections::HashSet;

use crate::model::FlagUse;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let mut seen = HashSet::new();
    for old in line.uses.iter().filter(|one| one.name.starts_with("experimental-") && seen.insert(&one.name))
    {
        let (new, replacement) = if let Some(gate) = line.program.replacing_gate(&old.name) {
            // etcd searches the text of the gates, so `LeaseCheckpointPersist` also counts as `LeaseCheckpoint`.
            let sets_gate = |one: &&FlagUse| one.pairs().iter().any(|(name, _)| name.starts_with(gate));
            (line.all("feature-gates").find(sets_gate), format!("the feature gate `{gate}`"))
        } else if let Some(name) = line.program.new_name(&old.name) {
            (line.last(name), format!("`--{name}`"))
        } else {
            continue;
        };
        // For this one pair, etcd looks at the values.
        let is_zero = |one: &FlagUse| line.duration(&one.name).is_none_or(|duration| duration == 0);
        let is_tolerated =
            |new| old.name.ends_with("unary-request-duration") && (is_zero(old) || is_zero(new));
        let reason = format!("`--{}` conflicts with its replacement, {replacement}", old.name);
        if new.is_some_and(|new| !is_tolerated(new))
            && let Some(problem) = context.reject(&[Some(old), new], &reason)
        {
            problem.help(format!("use only {replacement}"));
        }
    }
}
