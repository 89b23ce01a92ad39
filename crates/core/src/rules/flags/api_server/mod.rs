//! Combinations of flags that stop kube-apiserver from starting.

mod admission;
mod audit;
mod authentication;
mod authorization;
mod network;
mod oidc;
mod requests;
mod runtime_config;
mod storage;

use super::context::{RuleContext, will_not_start};
use crate::base::Component;
use crate::diagnostic::Code;

pub fn check(context: &mut RuleContext) {
    if context.line.program.component != Component::ApiServer {
        return;
    }
    required(context);
    authentication::check(context);
    oidc::check(context);
    authorization::check(context);
    admission::check(context);
    audit::check(context);
    network::check(context);
    requests::check(context);
    runtime_config::check(context);
    storage::check(context);
    coordinated_leadership(context);
}

fn required(context: &mut RuleContext) {
    let line = context.line;
    let signs_elsewhere = line.set("service-account-signing-endpoint").is_some();
    let keys = ["service-account-key-file", "service-account-signing-key-file"];
    for flag in
        ["etcd-servers", "service-account-issuer"].iter().chain(keys.iter().filter(|_| !signs_elsewhere))
    {
        let reason = format!("`--{flag}` is required");
        if line.last(flag).is_some() && line.all(flag).all(|one| one.value.is_empty()) {
            context.reject(&[line.last(flag)], &format!("{reason}, but is empty"));
        } else if line.is_missing(flag) && line.last(flag).is_none() && !line.invocation.place.is_none() {
            context.problems.add(
                Code::InvalidFlagValue,
                line.invocation.place,
                will_not_start(line.program, &reason),
            );
        }
    }
}

/// These are validated even while coordinated leader election is off.
fn coordinated_leadership(context: &mut RuleContext) {
    let line = context.line;
    let flags = ["lease-duration", "renew-deadline", "retry-period"]
        .map(|name| format!("coordinated-leadership-{name}"));
    for (longer, shorter) in flags.iter().zip(&flags[1..]) {
        if line
            .duration(longer)
            .zip(line.duration(shorter))
            .is_some_and(|(longer, shorter)| longer <= shorter)
        {
            let reason = format!("`--{longer}` must be longer than `--{shorter}`");
            context.reject(&[line.last(longer), line.last(shorter)], &reason);
        }
    }
}
