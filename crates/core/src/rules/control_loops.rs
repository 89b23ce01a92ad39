//! What the controller manager and the scheduler refuse before they join the election.

use super::judge::Judge;
use crate::go;
use crate::report::Component;

const BOUNDED: [(&str, i128); 4] = [
    ("concurrent-service-endpoint-syncs", 50),
    ("max-endpoints-per-slice", 1000),
    ("mirroring-concurrent-service-endpoint-syncs", 50),
    ("mirroring-max-endpoints-per-subset", 1000),
];

pub fn check(judge: &mut Judge) {
    match judge.line.program.component {
        Component::ControllerManager => controller_manager(judge),
        // With a configuration file, the timings may come from there.
        Component::Scheduler if judge.line.set("config").is_none() => election(judge),
        _ => {}
    }
}

fn controller_manager(judge: &mut Judge) {
    election(judge);
    for signer in ["kube-apiserver-client", "kubelet-client", "kubelet-serving", "legacy-unknown"] {
        let [cert, key] = ["cert", "key"].map(|part| format!("cluster-signing-{signer}-{part}-file"));
        judge.needs(&cert, &key);
        judge.needs(&key, &cert);
        let shared = ["cluster-signing-cert-file", "cluster-signing-key-file"]
            .into_iter()
            .find(|flag| judge.line.set(flag).is_some());
        judge.excludes(&cert, shared.unwrap_or_default());
    }
    let counts =
        ["job", "cron-job", "daemonset", "statefulset", "ephemeralvolume", "horizontal-pod-autoscaler"];
    for flag in counts.map(|controller| format!("concurrent-{controller}-syncs")) {
        judge.demand(&flag, |text| go::integer(text).is_none_or(|count| count > 0), "must be at least 1");
    }
    for (flag, most) in BOUNDED {
        let fits = |text: &str| go::integer(text).is_none_or(|count| (1..=most).contains(&count));
        judge.demand(flag, fits, &format!("must lie between 1 and {most}"));
    }
    judge.demand(
        "service-cluster-ip-range",
        |ranges| ranges.split(',').count() <= 2,
        "holds at most two ranges",
    );
    if judge.minor() >= 32 {
        judge.demand(
            "cloud-provider",
            |name| name == "external",
            "takes only `external`, as no provider is built in",
        );
    }
}

fn election(judge: &mut Judge) {
    let line = judge.line;
    let [lease, renew, retry] =
        ["lease-duration", "renew-deadline", "retry-period"].map(|name| format!("leader-elect-{name}"));
    if line.boolean("leader-elect") != Some(true) {
        return;
    }
    // The scheduler makes the stricter checks only once it has reached a cluster, which was not tried.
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
        judge.refuse(&[line.last(&lease), line.last(&renew)], &reason);
    }
    if line
        .duration(&renew)
        .zip(line.duration(&retry))
        .is_some_and(|(renew, retry)| is_strict && renew * 5 <= retry * 6)
    {
        judge.refuse(
            &[line.last(&renew), line.last(&retry)],
            &format!("`--{renew}` must be over 1.2 times `--{retry}`"),
        );
    }
}
