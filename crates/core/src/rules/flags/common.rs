//! Validates the emulated version, which all three control-plane components have.

use super::context::RuleContext;
use crate::base::Component;
use crate::base::go::net::digits;
use crate::catalog;

pub fn check(context: &mut RuleContext) {
    let (line, minor) = (context.line, context.minor());
    if line.program.component > Component::Scheduler {
        return;
    }
    if minor <= catalog::newest_measured() {
        let lowest = minor.saturating_sub(3).max(31);
        let is_emulated = |item: &str| {
            let version = item
                .trim()
                .trim_start_matches("kube=")
                .trim_start_matches('v')
                .strip_prefix("1.")
                .and_then(|rest| digits(rest.trim_end_matches(".0")));
            version.is_some_and(|version| (lowest.into()..=minor.into()).contains(&version))
        };
        context.require_items(
            "emulated-version",
            is_emulated,
            &format!("must be between `1.{lowest}` and `1.{minor}`"),
        );
    }
}
