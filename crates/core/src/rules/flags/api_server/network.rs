use crate::base::go::net::{self, Cidr};
use crate::diagnostic::Code;
use crate::rules::flags::context::{RuleContext, will_not_start};
use crate::rules::flags::values::port_range;

const RANGE: &str = "service-cluster-ip-range";

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    service_range(context);
    let port = line.integer("kubernetes-service-node-port").filter(|port| *port != 0);
    let range = line.value("service-node-port-range").and_then(port_range);
    if port.zip(range).is_some_and(|(port, (low, high))| !(low.into()..=high.into()).contains(&port)) {
        let culprits = [line.last("kubernetes-service-node-port"), line.last("service-node-port-range")];
        context
            .reject(&culprits, "`--kubernetes-service-node-port` must be within `--service-node-port-range`");
    }
    for flag in ["peer-ca-file", "peer-advertise-ip", "peer-advertise-port"] {
        context.needs_gate(line.set(flag), &format!("`--{flag}`"), "UnknownVersionInteroperabilityProxy");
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
