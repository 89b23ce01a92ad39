//! The `anonymous` section, which replaces `--anonymous-auth`.

use crate::diagnostic::{Code, Remedy};
use crate::rules::files::{FileValidator, Server};
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, anonymous: &Node, server: &Server) {
    server.require_gate(validator, anonymous, "`anonymous`", "AnonymousAuthConfigurableEndpoints");
    let flag = server.line.as_ref().and_then(|line| line.last("anonymous-auth"));
    if let Some(flag) = flag {
        validator
            .reject(
                anonymous,
                "`anonymous` in this file and the flag `--anonymous-auth` are mutually exclusive",
            )
            .related(flag.arg.name_span, "the flag is set here")
            .help("remove the flag, or this section");
    }
    let (enabled, conditions) = (anonymous.get("enabled"), anonymous.get("conditions"));
    let is_off =
        enabled.boolean() == Some(false) || enabled.is_null() && validator.should_report_missing(anonymous);
    if is_off && !conditions.items().is_empty() {
        validator.reject(conditions, "`conditions` needs `enabled: true`").remedy =
            enabled.text().map(|text| Remedy::replace(enabled.span, text, "true"));
    } else if flag.is_none() {
        failing_probes(validator, anonymous, is_off, server);
    }
}

fn failing_probes(validator: &mut FileValidator, anonymous: &Node, is_off: bool, server: &Server) {
    let invocation = server.line.as_ref().map(|line| line.invocation);
    let Some(invocation) = invocation.filter(|one| one.has_anonymous_probes) else { return };
    let conditions = anonymous.get("conditions");
    // The paths are kubeadm's. A Pod that the user wrote may probe others.
    let is_complete = !invocation.is_running
        && !validator.partial
        && !validator.hides_missing_fields
        && !conditions.contains_unknown();
    let paths = conditions.items();
    let lacks = |path| is_complete && !paths.is_empty() && !paths.iter().any(|one| one.get("path").is(path));
    let (probe, outcome) = if is_off || lacks("/livez") {
        ("the liveness probe", "the kubelet keeps restarting kube-apiserver")
    } else if lacks("/readyz") {
        ("the probe of `/readyz`", "kube-apiserver's Pod never becomes ready")
    } else {
        return;
    };
    let message = format!("{probe} has no credentials, so it gets 401, and {outcome}");
    let problem = validator
        .problems
        .at(Code::SuspiciousValue, if is_off { anonymous } else { conditions }, message)
        .help("set `enabled: true`, and list `/livez`, `/readyz` and `/healthz` under `conditions`");
    if invocation.has_unseen_patches {
        problem.unless_patched();
    }
}
