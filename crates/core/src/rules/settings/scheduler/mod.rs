//! What stops kube-scheduler as it loads its configuration file and builds its profiles.

mod affinity;
mod connection;
mod extenders;
mod framework;
mod plugin_args;
mod plugin_sets;
mod profiles;
mod registry;

use super::field::Field;
use super::{Setting, Settings, beside_config};
use crate::base::Span;
use crate::catalog;
use crate::rules::leader_election::{Timing, timing_faults};

/// Of all its flags, only those for leader election override the file.
pub const FIELDS: &[Field] = &[
    Field::new("clientConnection.burst", "").if_zero("100"),
    Field::new("clientConnection.qps", "").if_zero("50"),
    Field::new("leaderElection.leaderElect", "leader-elect").if_absent("true"),
    Field::new("leaderElection.leaseDuration", "leader-elect-lease-duration").if_zero("15s"),
    Field::new("leaderElection.renewDeadline", "leader-elect-renew-deadline").if_zero("10s"),
    Field::new("leaderElection.retryPeriod", "leader-elect-retry-period").if_zero("2s"),
    Field::new("leaderElection.resourceLock", "leader-elect-resource-lock").if_zero("leases"),
    Field::new("parallelism", "").if_absent("16"),
    Field::new("podInitialBackoffSeconds", "").if_absent("1"),
    Field::new("podMaxBackoffSeconds", "").if_absent("10"),
];
const IGNORED_FLAGS: [(&str, &str); 6] = [
    ("contention-profiling", "enableContentionProfiling"),
    ("kube-api-burst", "clientConnection.burst"),
    ("kube-api-content-type", "clientConnection.contentType"),
    ("kube-api-qps", "clientConnection.qps"),
    ("kubeconfig", "clientConnection.kubeconfig"),
    ("profiling", "enableProfiling"),
];

pub fn check_flags(settings: &mut Settings) {
    beside_config::report(settings, IGNORED_FLAGS);
}

/// `place` is where a problem with the whole file is reported. `is_named` says that `--config` names this very file.
pub fn check(settings: &mut Settings, place: Span, is_named: bool) {
    if settings.minor() < catalog::oldest_measured() {
        return;
    }
    connection::check(settings, place, is_named);
    check_election(settings);
    profiles::check(settings);
    extenders::check(settings);

    settings.at_least(&settings.get("parallelism"), 1);
    settings.within(&settings.get("percentageOfNodesToScore"), 0..=100);
    let (first, most) = (settings.get("podInitialBackoffSeconds"), settings.get("podMaxBackoffSeconds"));
    settings.at_least(&first, 1);
    if first.integer().is_some_and(|seconds| seconds > 0) {
        settings.ordered([&most, &first], Setting::integer, |most, first| most >= first, "at least");
    }
}

fn check_election(settings: &mut Settings) {
    if settings.get("leaderElection.leaderElect").boolean() != Some(true) {
        return;
    }
    settings.one_of(&settings.get("leaderElection.resourceLock"), &["leases"]);
    let path = |timing| match timing {
        Timing::LeaseDuration => "leaderElection.leaseDuration",
        Timing::RenewDeadline => "leaderElection.renewDeadline",
        Timing::RetryPeriod => "leaderElection.retryPeriod",
    };
    for fault in
        timing_faults(|timing| settings.get(path(timing)).duration(), |timing| path(timing).to_owned())
    {
        let culprits: Vec<Setting> =
            fault.culprits.iter().map(|timing| settings.get(path(*timing))).collect();
        settings.reject(&culprits.iter().collect::<Vec<_>>(), &fault.reason);
    }
}
