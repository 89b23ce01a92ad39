//! The flags for leader election.

use crate::base::go::net::is_dns_subdomain;
use crate::base::{Component, go};
use crate::rules::flags::context::RuleContext;
use crate::rules::leader_election::{Timing, timing_faults};

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    // The scheduler's flags override its configuration file, which then provides the defaults.
    let has_file = line.program.component == Component::Scheduler && line.set("config").is_some();
    let value = |flag: &str| if has_file { Some(line.known(flag)?.value) } else { line.value(flag) };
    if value("leader-elect").and_then(go::boolean) != Some(true) {
        return;
    }
    let faults =
        timing_faults(|timing| go::duration(value(flag(timing))?), |timing| format!("--{}", flag(timing)));
    if faults.is_empty() {
        unusable_lease(context);
    }
    for fault in faults {
        let culprits: Vec<_> = fault.culprits.iter().map(|timing| line.last(flag(*timing))).collect();
        context.reject(&culprits, &fault.reason);
    }
}

/// The component keeps running, but the API server rejects its Lease.
fn unusable_lease(context: &mut RuleContext) {
    let line = context.line;
    let consequence = format!(
        "{} can't create its Lease, never becomes the leader, and does no work",
        line.program.component
    );
    for flag in ["leader-elect-resource-name", "leader-elect-resource-namespace"] {
        if let Some(one) = line.last(flag).filter(|one| one.is_known && !is_dns_subdomain(one.value)) {
            let message = format!("`--{flag}` is not a valid name, so {consequence}");
            context.warn(Some(one), message, "use lower-case letters, digits and `-`, or remove the flag");
        }
    }
    let duration = flag(Timing::LeaseDuration);
    if line.duration(duration).is_some_and(|time| time < go::SECOND) {
        context.warn(
            line.last(duration),
            format!("with a duration under a second, {consequence}"),
            "the default is `15s`",
        );
    }
}

fn flag(timing: Timing) -> &'static str {
    match timing {
        Timing::LeaseDuration => "leader-elect-lease-duration",
        Timing::RenewDeadline => "leader-elect-renew-deadline",
        Timing::RetryPeriod => "leader-elect-retry-period",
    }
}
