//! A move to or from an installer that can't take over a cluster. Only what is outside the cluster can be cut off.

use super::transition::Transition;
use super::{apis, authentication, authorization, encryption, network};
use crate::base::Component;
use crate::diagnostic::Severity::Warning;
use crate::diagnostic::wording::quote;

/// The flags of the table whose rules also hold for the clients of a new cluster.
pub const FLAGS: [&str; 6] = [
    "authentication-token-webhook-config-file",
    "cluster-domain",
    "oidc-signing-algs",
    "tls-cipher-suites",
    "tls-min-version",
    "token-auth-file",
];

pub fn is_move(change: &Transition) -> bool {
    let [old, new] = [&change.old, &change.new].map(|state| state.line.invocation);
    old.defaults_from != new.defaults_from
        && !old.is_running
        && !new.is_running
        && (old.setup.home.is_some() || new.setup.home.is_some())
}

pub fn check(change: &mut Transition) {
    let [from, to] = [&change.old, &change.new].map(|state| state.line.invocation.defaults_from);
    let message = format!(
        "{to} does not take over a cluster from {from}: it makes a new one with its own CAs, keys and \
         datastore, so no object, certificate or token carries over"
    );
    change.report(&[], Warning, message);
    let range = match change.component() {
        Component::ApiServer => "service-cluster-ip-range",
        Component::ControllerManager => "cluster-cidr",
        _ => return,
    };
    let (old, new) = change.values(range);
    if !old.is_empty() && old != new {
        change.report_flag(
            range,
            Warning,
            "fixed addresses, routes and firewall rules for the old range no longer fit",
        );
    }
    if change.component() != Component::ApiServer {
        return;
    }
    let (old, new) = change.items("service-account-issuer");
    if let Some((old, new)) = old.first().zip(new.first()).filter(|(old, new)| old != new) {
        let message = format!(
            "{} will sign tokens instead of {}: anything that trusts only the old issuer will reject them",
            quote(new),
            quote(old)
        );
        change.report(&["service-account-issuer"], Warning, message);
    }
    for (flag, consequence) in [
        (encryption::FLAG, "Secrets will be stored in plain text"),
        ("audit-policy-file", "there will be no audit log"),
    ] {
        if change.old.line.set(flag).is_some() && change.new.line.set(flag).is_none() {
            change.report_flag(flag, Warning, consequence);
        }
    }
    for rule in
        [authentication::check, authorization::check, network::node_ports, network::names, apis::check]
    {
        rule(change);
    }
}
