//! What the controller manager and the scheduler reject before they start leader election.

use super::context::RuleContext;
use crate::base::{Component, go};

const BOUNDED: [(&str, i128); 4] = [
    ("concurrent-service-endpoint-syncs", 50),
    ("max-endpoints-per-slice", 1000),
    ("mirroring-concurrent-service-endpoint-syncs", 50),
    ("mirroring-max-endpoints-per-subset", 1000),
];

pub fn check(context: &mut RuleContext) {
    match context.line.program.component {
        Component::ControllerManager => controller_manager(context),
        // With a configuration file, the timings may come from there.
        Component::Scheduler if context.line.set("config").is_none() => election(context),
        _ => {}
    }
}

fn controller_manager(context: &mut RuleContext) {
    election(context);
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

fn election(context: &mut RuleContext) {
    let line = context.line;
    let [lease, renew, retry] =
        ["lease-duration", "renew-deadline", "retry-period"].map(|name| format!("leader-elect-{name}"));
    if line.boolean("leader-elect") != Some(true) {
        return;
    }
    // The scheduler runs the stricter checks only after it connects to a cluster, which was not measured.
    let is_strict = line.program.component == Component::ControllerManager;
    if line
        .duration(&lease)
        .zip(line.duration(&renew))
        .is_some_and(|(lease, renew)| lease < renew || is_strict && lease == renew)
    {
        let reason = format!(
            "`--{lease}` must be longer than `--{renew}`, which is {}",
            line.value(&renew).unwrap_or_default()
        );
        context.reject(&[line.last(&lease), line.last(&renew)], &reason);
    }
    if line
        .duration(&renew)
        .zip(line.duration(&retry))
        .is_some_and(|(renew, retry)| is_strict && renew * 5 <= retry * 6)
    {
        context.reject(
            &[line.last(&renew), line.last(&retry)],
            &format!("`--{renew}` must be more than 1.2 times `--{retry}`"),
        );
    }
}
