//! What the controller manager and the scheduler reject before they start leader election.

mod client;
mod election;

use super::context::RuleContext;
use crate::base::{Component, go};

const BOUNDED: [(&str, i128); 4] = [
    ("concurrent-service-endpoint-syncs", 50),
    ("max-endpoints-per-slice", 1000),
    ("mirroring-concurrent-service-endpoint-syncs", 50),
    ("mirroring-max-endpoints-per-subset", 1000),
];

pub fn check(context: &mut RuleContext) {
    let component = context.line.program.component;
    if matches!(component, Component::ControllerManager | Component::Scheduler) {
        client::check(context);
        election::check(context);
    }
    if component == Component::ControllerManager {
        controller_manager(context);
    }
}

fn controller_manager(context: &mut RuleContext) {
    for signer in ["kube-apiserver-client", "kubelet-client", "kubelet-serving", "legacy-unknown"] {
        let [cert, key] = ["cert", "key"].map(|part| format!("cluster-signing-{signer}-{part}-file"));
        context.needs(&cert, &key);
        context.needs(&key, &cert);
        let shared = ["cluster-signing-cert-file", "cluster-signing-key-file"]
            .into_iter()
            .find(|flag| context.line.set(flag).is_some());
        context.excludes(&cert, shared.unwrap_or_default());
    }
    let counts =
        ["job", "cron-job", "daemonset", "statefulset", "ephemeralvolume", "horizontal-pod-autoscaler"];
    for flag in counts.map(|controller| format!("concurrent-{controller}-syncs")) {
        context.require(&flag, |text| go::integer(text).is_none_or(|count| count > 0), "must be at least 1");
    }
    for (flag, most) in BOUNDED {
        let fits = |text: &str| go::integer(text).is_none_or(|count| (1..=most).contains(&count));
        context.require(flag, fits, &format!("must be between 1 and {most}"));
    }
    context.require(
        "service-cluster-ip-range",
        |ranges| ranges.split(',').count() <= 2,
        "must not contain more than two ranges",
    );
    if context.minor() >= 32 {
        context.require(
            "cloud-provider",
            |name| name == "external",
            "must be `external`, because there are no built-in providers",
        );
    }
}
