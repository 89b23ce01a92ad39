//! The addresses, ports and names that Services, Pods and clients already use.

use super::new_cluster;
use super::state::{State, dropped};
use super::transition::{Transition, quoted, risk_of};
use crate::base::go::{self, net};
use crate::diagnostic::Severity::{Error, Warning};
use crate::diagnostic::wording::quote;
use crate::features::compare::Risk;
use crate::syntax::placeholder;

const SERVICES: &str = "service-cluster-ip-range";
const PODS: &str = "cluster-cidr";
const NODE_PORTS: &str = "service-node-port-range";

struct Range {
    is_ipv6: bool,
    first: u128,
    last: u128,
}

/// What becomes of a range, from the best to the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Kept,
    GrowsDownwards,
    Shrinks,
    LosesFamily,
    Moves,
}

fn ranges(text: &str) -> Option<Vec<Range>> {
    let range = |text: &str| {
        let (first, last) = net::bounds(text.trim())?;
        Some(Range { is_ipv6: text.contains(':'), first, last })
    };
    text.split(',').take(2).map(range).collect()
}

/// The worst that happens to one of the old ranges. `None` if a range is malformed, which is reported as a problem.
fn fate(old: &str, new: &str) -> Option<Fate> {
    if placeholder::is_in(old) || placeholder::is_in(new) {
        return (old != new).then_some(Fate::Moves);
    }
    let new = ranges(new)?;
    let of_range = |(index, old): (usize, &Range)| match new.iter().find(|new| new.is_ipv6 == old.is_ipv6) {
        None if index > 0 => Fate::LosesFamily,
        Some(new) if new.first < old.first && old.last <= new.last => Fate::GrowsDownwards,
        Some(new) if new.first == old.first && old.last <= new.last => Fate::Kept,
        Some(new) if old.first <= new.first && new.last <= old.last => Fate::Shrinks,
        _ => Fate::Moves,
    };
    ranges(old)?.iter().enumerate().map(of_range).max()
}

fn changes_primary_family(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| Some(ranges(text)?.first()?.is_ipv6));
    old.zip(new).is_some_and(|(old, new)| old != new)
}

pub fn check_server(change: &mut Transition) {
    service_range(change);
    node_ports(change);
    if !change.is_mixed() {
        names(change);
    }
}

fn service_range(change: &mut Transition) {
    let [old, new] = [&change.old, &change.new]
        .map(|state| state.line.set(SERVICES).map_or("10.0.0.0/24", |one| one.value));
    let (severity, consequence) = match fate(old, new) {
        _ if changes_primary_family(old, new) => (
            Error,
            "the primary IP family of a cluster can't change, because every Service has an address in it",
        ),
        Some(Fate::Moves) => (
            Error,
            "every Service has an address in the old range, as do the cluster's DNS and the API server's certificate",
        ),
        Some(Fate::LosesFamily) => {
            (Warning, "Services that have an address in the second IP family lose their range")
        }
        Some(Fate::Shrinks) => (Warning, "existing Services may have addresses outside the new range"),
        Some(Fate::GrowsDownwards) => (
            Warning,
            "the range starts at another address, from which those of the `kubernetes` Service and of the cluster's DNS are derived",
        ),
        Some(Fate::Kept) | None => return,
    };
    change.report_flag(SERVICES, severity, consequence);
}

pub fn node_ports(change: &mut Transition) {
    let ports = |text: &str| {
        let (first, second) = text.trim().split_once(['-', '+']).unwrap_or((text, text));
        let (first, second) = (net::digits(first)?, net::digits(second)?);
        Some((first, if text.contains('+') { first.saturating_add(second) } else { second }))
    };
    let (old, new) = change.values(NODE_PORTS);
    let shrinks = ports(old).zip(ports(new)).is_some_and(|(old, new)| old.0 < new.0 || new.1 < old.1);
    if shrinks || old != new && (placeholder::is_in(old) || placeholder::is_in(new)) {
        change.report_flag(
            NODE_PORTS,
            Warning,
            "a Service with a node port outside the new range can't be created again",
        );
    }
}

pub fn names(change: &mut Transition) {
    let (old, new) = (change.old.setup, change.new.setup);
    let (before, after) = (change.old.line.invocation, change.new.line.invocation);
    // Each installer has its own way to set these, and an excerpt may leave them out.
    if before.defaults_from != after.defaults_from && !new_cluster::is_move(change)
        || before.partial != after.partial
        || before.has_unseen_network != after.has_unseen_network
    {
        return;
    }
    if let (Some(old), Some(new)) = (&old.dns_domain, &new.dns_domain) {
        change.risks.extend(dns_domain(old, new));
    }
    let endpoint = |state: &State| {
        let endpoint = state.setup.endpoint.as_ref()?.to_lowercase();
        let has_port = net::split_host_port(&endpoint).is_some() || placeholder::is_in(&endpoint);
        Some(if has_port { endpoint } else { format!("{endpoint}:{}", state.value("secure-port")) })
    };
    let new_endpoint = endpoint(&change.new).unwrap_or_default();
    if let Some(old) = endpoint(&change.old).filter(|old| *old != new_endpoint) {
        let message = format!(
            "the control-plane endpoint is no longer {}, which every kubelet and kubeconfig uses; keep it reachable and in the certificate",
            quote(&old)
        );
        change.risks.push(risk_of(&[&old, &new_endpoint], Warning, message));
    }
    let spelt = |name: &String| net::sloppy_ip(name).map_or(name.to_lowercase(), |ip| ip.to_string());
    let [old, new] = [old, new].map(|setup| setup.certificate_names.iter().map(spelt).collect::<Vec<_>>());
    let [old, mut new] = [&old, &new].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
    // The installer adds these by itself.
    new.extend(net::split_host_port(&new_endpoint).map(|(host, _)| host));
    new.extend([
        change.new.value("advertise-address"),
        "kubernetes",
        "kubernetes.default",
        "kubernetes.default.svc",
    ]);
    let gone = dropped(&old, &new);
    if !gone.is_empty() {
        let message = format!(
            "the API server's next certificate will lack {}, so clients that connect by it will fail",
            quoted(&gone)
        );
        change.risks.push(risk_of(&gone, Warning, message));
    }
}

pub fn dns_domain(old: &str, new: &str) -> Option<Risk> {
    let is_same = old.trim_end_matches('.').eq_ignore_ascii_case(new.trim_end_matches('.'));
    let message = format!(
        "the cluster's DNS domain changes from {} to {}: running Pods and existing certificates use the old one",
        quote(old),
        quote(new)
    );
    (!is_same).then(|| risk_of(&[old, new], Warning, message))
}

pub fn check_pods(change: &mut Transition) {
    let allocates = |state: &State| go::boolean(state.value("allocate-node-cidrs")) == Some(true);
    if !allocates(&change.old) || !allocates(&change.new) {
        return;
    }
    let (old, new) = change.values(PODS);
    match fate(old, new) {
        _ if changes_primary_family(old, new) => change.report_flag(
            PODS,
            Error,
            "it will not start, because every node's first range is in the other IP family; keep that family first",
        ),
        Some(Fate::Moves) => change.report_flag(
            PODS,
            Error,
            "every node has a range from the old one, which can't change until the node is replaced",
        ),
        Some(Fate::Shrinks | Fate::LosesFamily) => change.report_flag(
            PODS,
            Warning,
            "it will not start while a node has a range outside the new one",
        ),
        _ => {}
    }
    let families = ranges(old).unwrap_or_default();
    for Range { is_ipv6, .. } in &families {
        let (flag, default) =
            if *is_ipv6 { ("node-cidr-mask-size-ipv6", "64") } else { ("node-cidr-mask-size-ipv4", "24") };
        let [old, new] = [&change.old, &change.new].map(|state| {
            let sizes = ["node-cidr-mask-size", flag].map(|flag| state.value(flag));
            sizes.into_iter().find(|size| !matches!(*size, "" | "0")).unwrap_or(default)
        });
        if old != new {
            let message = format!(
                "the mask size of a node's Pod range changes from {} to {}: existing nodes keep theirs, so the sizes will be mixed",
                quote(old),
                quote(new)
            );
            change.report(&["node-cidr-mask-size", flag], Warning, message);
        }
    }
}
