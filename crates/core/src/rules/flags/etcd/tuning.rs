//! etcd's timing, compaction and other settings.

use crate::base::go;
use crate::model::FlagUse;
use crate::rules::flags::context::RuleContext;
use crate::secrets::stand_in;

pub fn check(context: &mut RuleContext, minor: u32) {
    election(context);
    lease_checkpoints(context);
    let is_retention = |text: &str| text.parse::<u64>().is_ok() || go::duration(text).is_some();
    context.require(
        "auto-compaction-retention",
        is_retention,
        "takes a number, or a duration such as `30m` or `72h`",
    );
    for prefix in ["", "experimental-"] {
        let is_positive = |text: &str| go::duration(text).is_none_or(|duration| duration > 0);
        context.require(&format!("{prefix}compact-hash-check-time"), is_positive, "must be more than 0");
        if context.line.boolean(&format!("{prefix}enable-distributed-tracing")) == Some(true) {
            let is_rate = |text: &str| go::integer(text).is_none_or(|rate| (0..=1_000_000).contains(&rate));
            let flag = format!("{prefix}distributed-tracing-sampling-rate");
            context.require(&flag, is_rate, "must be between 0 and 1000000");
        }
    }
    context.require(
        "auth-token",
        // Links that are in use have a stand-in here.
        |text| is_token_option(text) || stand_in::is_one(text),
        "must be `simple`, or `jwt` followed by `,key=value` options",
    );

    refuse(context, "initial-cluster-state", "", "takes `new` or `existing`");
    if minor >= 6 {
        refuse(context, "auto-compaction-mode", "", "takes `periodic` or `revision`");
        refuse(context, "discovery-fallback", "proxy", "can't be `proxy` from etcd 3.6");
        refuse(context, "v2-deprecation", "not-yet", "can't be `not-yet` from etcd 3.6");
    }
}

fn election(context: &mut RuleContext) {
    let line = context.line;
    let (heartbeat, timeout) = (line.integer("heartbeat-interval"), line.integer("election-timeout"));
    let culprits = [line.last("election-timeout"), line.last("heartbeat-interval")];
    match (heartbeat, timeout) {
        (Some(0), _) => _ = context.reject(&culprits[1..], "`--heartbeat-interval` must be more than 0"),
        (_, Some(timeout @ (0 | 50_001..))) if timeout <= u64::MAX.into() => {
            context.reject(&culprits[..1], "`--election-timeout` must be between 1 and 50000 milliseconds");
        }
        (Some(heartbeat @ 1..), Some(timeout @ 1..)) if timeout / 5 < heartbeat => {
            let reason = format!(
                "`--election-timeout` ({timeout}) must be at least five times `--heartbeat-interval` ({heartbeat})"
            );
            context.reject(&culprits, &reason);
        }
        _ => {}
    }
}

/// Each of the two settings is a flag in 3.5, a feature gate in 3.7, and either in 3.6.
fn lease_checkpoints(context: &mut RuleContext) {
    let line = context.line;
    let turning_on = |flag: &str, gate: &str| -> Option<&FlagUse> {
        let by_flag = line.last(flag).filter(|one| go::boolean(one.value) != Some(false));
        let mut uses = line.all("feature-gates");
        let by_gate =
            uses.rfind(|one| one.gate_items().iter().any(|item| item.name.as_deref() == Some(gate)));
        by_flag.or(by_gate.filter(|_| line.gate(gate) == Some(true)))
    };
    let persist = turning_on("experimental-enable-lease-checkpoint-persist", "LeaseCheckpointPersist");
    if persist.is_some_and(|one| one.is_known)
        && turning_on("experimental-enable-lease-checkpoint", "LeaseCheckpoint").is_none()
        && turning_on("", "AllAlpha").is_none()
        && line.shows_all("feature-gates")
    {
        context.reject(&[persist], "lease checkpoints can be persisted only if they are turned on as well");
    }
}

fn is_token_option(text: &str) -> bool {
    let mut parts = text.split(',');
    matches!(parts.next(), Some("" | "simple" | "jwt"))
        && parts.all(|option| option.matches('=').count() == 1)
}

fn refuse(context: &mut RuleContext, flag: &str, value: &str, reason: &str) {
    let one = context.line.last(flag).filter(|one| one.value == value);
    context.reject(&[one], &format!("`--{flag}` {reason}"));
}
