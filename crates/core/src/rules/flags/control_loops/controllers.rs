//! The options of the controller manager's controllers, except for node IPAM.

use super::runs;
use crate::base::go::{self, SECOND};
use crate::rules::flags::context::{ANY, RuleContext};

/// The counts that are validated, with the largest value of each. The smallest is 1.
const COUNTS: [(&str, i128); 12] = [
    ("concurrent-cron-job-syncs", ANY),
    ("concurrent-daemonset-syncs", ANY),
    ("concurrent-device-taint-eviction-syncs", ANY),
    ("concurrent-ephemeralvolume-syncs", ANY),
    ("concurrent-horizontal-pod-autoscaler-syncs", ANY),
    ("concurrent-job-syncs", ANY),
    ("concurrent-resourceclaim-syncs", ANY),
    ("concurrent-service-endpoint-syncs", 50),
    ("concurrent-statefulset-syncs", ANY),
    ("max-endpoints-per-slice", 1000),
    ("mirroring-concurrent-service-endpoint-syncs", 50),
    ("mirroring-max-endpoints-per-subset", 1000),
];

/// The periods that end the process once their controller starts, unless they are positive.
const PERIODS: [(&str, [&str; 2]); 2] = [
    (
        "horizontal-pod-autoscaler-sync-period",
        ["horizontal-pod-autoscaler-controller", "horizontalpodautoscaling"],
    ),
    (
        "legacy-service-account-token-clean-up-period",
        ["legacy-serviceaccount-token-cleaner-controller", "legacy-service-account-token-cleaner"],
    ),
];

pub fn check(context: &mut RuleContext) {
    for (flag, most) in COUNTS {
        context.require_integer(flag, 1..=most);
    }
    idle_controllers(context);
    for (flag, controller) in PERIODS {
        if runs(context.line, controller) {
            context.require_duration(flag, |time| time > 0, "must be longer than zero");
        }
    }
    context.require_duration(
        "attach-detach-reconcile-sync-period",
        |time| time >= SECOND,
        "must be at least 1s",
    );
    signers(context);
}

/// The other controllers accept any number of workers.
fn idle_controllers(context: &mut RuleContext) {
    let line = context.line;
    let is_unvalidated =
        |name: &str| name.starts_with("concurrent-") && COUNTS.iter().all(|(flag, _)| *flag != name);
    for facts in line.uses.iter().map(|one| one.facts).filter(|facts| is_unvalidated(facts.name)) {
        let none =
            line.known(facts.name).filter(|one| go::integer(one.value).is_some_and(|count| count <= 0));
        if none.is_some() {
            let message =
                format!("`--{}` leaves its controller without workers, so it does nothing", facts.name);
            context.warn(none, message, "use at least 1, or turn the controller off with `--controllers`");
        }
    }
}

fn signers(context: &mut RuleContext) {
    let line = context.line;
    let shared = ["cluster-signing-cert-file", "cluster-signing-key-file"]
        .into_iter()
        .find(|flag| line.set(flag).is_some());
    for signer in ["kube-apiserver-client", "kubelet-client", "kubelet-serving", "legacy-unknown"] {
        let [cert, key] = ["cert", "key"].map(|part| format!("cluster-signing-{signer}-{part}-file"));
        context.needs(&cert, &key);
        context.needs(&key, &cert);
        if let Some(shared) = shared {
            context.excludes(&cert, shared);
        }
    }
}
