use crate::code::Code;
use crate::go::net::{self, Cidr};
use crate::rules::judge::{Judge, will_not_start};
use crate::rules::values::port_range;

const RANGE: &str = "service-cluster-ip-range";

pub fn check(judge: &mut Judge) {
    let line = judge.line;
    service_range(judge);
    let port = line.integer("kubernetes-service-node-port").filter(|port| *port != 0);
    let range = line.value("service-node-port-range").and_then(port_range);
    if port.zip(range).is_some_and(|(port, (low, high))| !(low.into()..=high.into()).contains(&port)) {
        let culprits = [line.last("kubernetes-service-node-port"), line.last("service-node-port-range")];
        judge.refuse(
            &culprits,
            "`--kubernetes-service-node-port` must lie within `--service-node-port-range`",
        );
    }
    for flag in ["peer-ca-file", "peer-advertise-ip", "peer-advertise-port"] {
        judge.needs_gate(line.set(flag), &format!("`--{flag}`"), "UnknownVersionInteroperabilityProxy");
    }
}

fn service_range(judge: &mut Judge) {
    let line = judge.line;
    let Some(given) = line.known(RANGE) else { return };
    let ranges = match Cidr::parse_dual_stack(given.value) {
        Ok(ranges) => ranges,
        Err(fault) => {
            judge.refuse(&[Some(given)], &format!("`--{RANGE}` can't be used: {fault}"));
            return;
        }
    };
    let is_unlimited = judge.minor() >= 34
        || line.gate("MultiCIDRServiceAllocator") != Some(false)
            && (judge.minor() < 31 || line.gate("DisableAllocatorDualWrite") != Some(false));
    if ranges[0].host_bits() < 3 {
        judge.refuse(&[Some(given)], &format!("`--{RANGE}` must hold at least 8 addresses"));
    }
    if let Some(wide) = ranges.iter().find(|range| range.host_bits() > 20 && !is_unlimited) {
        judge.refuse(&[Some(given)], &format!("`--{RANGE}` may be no wider than /{}", wide.width() - 20));
    }
    let Some(address) = line.known("advertise-address").filter(|_| line.is_whole) else { return };
    let ip = net::sloppy_ip(address.value).filter(|ip| !ip.is_unspecified());
    if ip.is_none_or(|ip| ip.to_canonical().is_ipv6() == ranges[0].is_ipv6)
        || line.value("endpoint-reconciler-type") == Some("none")
    {
        return;
    }
    let reason = format!("the first range of `--{RANGE}` and `--advertise-address` must be of one IP family");
    if judge.refuse(&[Some(given), Some(address)], &reason).is_none() && !address.arg.name_span.is_none() {
        let problem = judge.problems.add(
            Code::InvalidFlagValue,
            address.arg.name_span,
            will_not_start(line.program, &reason),
        );
        problem
            .related(given.arg.name_span, "the range comes from here")
            .note(format!("the range is `{}`", given.value));
    }
}
