//! etcd rejects an `experimental-` flag together with the flag or feature gate that replaces it.

use super::context::RuleContext;
use crate::base::Component;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    if line.program.component != Component::Etcd || !line.program.knows_deprecations() {
        return;
    }
    let mut seen = std::collections::HashSet::new();
    for old in line.uses.iter().filter(|one| one.name.starts_with("experimental-") && seen.insert(&one.name))
    {
        let Some(replacement) = old.facts.deprecated else { continue };
        let new = match replacement.split('=').nth(1) {
            Some(gate) => {
                line.all("feature-gates").find(|one| one.pairs().iter().any(|(name, _)| name == gate))
            }
            None => line.last(replacement),
        };
        if new.is_some() {
            context.reject(
                &[Some(old), new],
                &format!("`--{}` conflicts with its replacement, `--{replacement}`", old.name),
            );
        }
    }
}
