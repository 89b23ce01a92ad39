//! Addresses, ports and ranges.

use std::net::IpAddr;

use crate::base::go::net::{self, Cidr};
use crate::diagnostic::Code;
use crate::rules::flags::context::{RuleContext, will_not_start};
use crate::rules::flags::values::port_range;

const RANGE: &str = "service-cluster-ip-range";

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    service_range(context);
    advertised_address(context);
    node_port(context);
    for flag in ["peer-ca-file", "peer-advertise-ip", "peer-advertise-port"] {
        context.needs_gate(line.set(flag), &format!("`--{flag}`"), "UnknownVersionInteroperabilityProxy");
    }
}

fn node_port(context: &mut RuleContext) {
    const PORT: &str = "kubernetes-service-node-port";
    const PORTS: &str = "service-node-port-range";
    let line = context.line;
    context.require_integer(PORT, 0..=65535);
    let (Some(port @ 1..=65535), Some(range)) = (line.integer(PORT), line.value(PORTS)) else { return };
    if range.is_empty()
        || port_range(range).is_some_and(|(low, high)| !(low.into()..=high.into()).contains(&port))
    {
        context
            .reject(&[line.last(PORT), line.last(PORTS)], &format!("`--{PORT}` must be within `--{PORTS}`"));
    }
}

/// The address goes into the Endpoints of the `kubernetes` Service.
fn advertised_address(context: &mut RuleContext) {
    let line = context.line;
    let is_local = |ip: IpAddr| match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unicast_link_local(),
    };
    let address = line.known("advertise-address").filter(|one| one.value.trim().parse().is_ok_and(is_local));
    if line.last("endpoint-reconciler-type").is_some_and(|one| one.value == "none" || !one.is_known) {
        return;
    }
    if context.minor() >= 37 && line.is_whole {
        context.reject(&[address], "`--advertise-address` must not be a loopback or link-local address");
    } else {
        let message = "a loopback or link-local address can't be an endpoint of the `kubernetes` Service, so Pods \
            can't reach the API server";
        context.warn(address, message, "use the node's own address");
    }
}

fn service_range(context: &mut RuleContext) {
    let line = context.line;
    let Some(given) = line.known(RANGE) else { return };
    let ranges = match Cidr::parse_dual_stack(given.value) {
        Ok(ranges) => ranges,
        Err(error) => {
            context.reject(&[Some(given)], &format!("`--{RANGE}` can't be used: {error}"));
            return;
        }
    };
    let is_unlimited = context.minor() >= 34
        || line.gate("MultiCIDRServiceAllocator") != Some(false)
            && (context.minor() < 31 || line.gate("DisableAllocatorDualWrite") != Some(false));
    if ranges[0].host_bits() < 3 {
        context.reject(&[Some(given)], &format!("`--{RANGE}` must contain at least 8 addresses"));
    }
    if let Some(wide) = ranges.iter().find(|range| range.host_bits() > 20 && !is_unlimited) {
        context
            .reject(&[Some(given)], &format!("`--{RANGE}` must not be larger than /{}", wide.width() - 20));
    }
    if !line.is_whole {
        return;
    }
    let Some(address) = line.known("advertise-address") else { return };
    let ip = net::sloppy_ip(address.value).filter(|ip| !ip.is_unspecified());
    if ip.is_none_or(|ip| ip.to_canonical().is_ipv6() == ranges[0].is_ipv6)
        || line.value("endpoint-reconciler-type") == Some("none")
    {
        return;
    }
    let reason =
        format!("the first range of `--{RANGE}` and `--advertise-address` must be in the same IP family");
    if context.reject(&[Some(given), Some(address)], &reason).is_none() && !address.arg.name_span.is_none() {
        let problem = context.problems.add(
            Code::InvalidFlagValue,
            address.arg.name_span,
            will_not_start(line.program, &reason),
        );
        problem
            .related(given.arg.name_span, "the range comes from here")
            .note(format!("the range is `{}`", given.value));
    }
}
