//! The DNS domain and the subnets.

use super::{reject, require};
use crate::base::go::net::{self, Cidr};
use crate::diagnostic::Problems;
use crate::diagnostic::wording::quote;
use crate::installers::kubeadm::{Machine, Network};
use crate::syntax::{Node, placeholder};

/// A subnet needs 10 addresses for Services, and 14 for Pods.
const FEWEST_HOST_BITS: u32 = 4;
const MOST_SERVICE_BITS: u32 = 20;

pub fn check(network: &Network, problems: &mut Problems) {
    let reason = "the DNS domain must be a lower-case DNS name";
    require(problems, &network.dns_domain, net::is_dns_subdomain, reason);
    for field in [&network.pod_subnet, &network.service_subnet] {
        if let Err(reason) = ranges(field) {
            reject(problems, field, &reason);
        }
    }
    let services = ranges(&network.service_subnet).unwrap_or_default();
    for range in services.iter().filter(|range| range.host_bits() > MOST_SERVICE_BITS) {
        let reason =
            format!("the service subnet must not be larger than /{}", range.width() - MOST_SERVICE_BITS);
        reject(problems, &network.service_subnet, &reason);
    }
}

fn ranges(field: &Node) -> Result<Vec<Cidr>, String> {
    let Some(text) = field.known_text() else { return Ok(Vec::new()) };
    let ranges = Cidr::parse_dual_stack(text)
        .map_err(|error| format!("the subnet {} can't be used: {error}", quote(text)))?;
    if ranges.iter().any(|range| range.host_bits() < FEWEST_HOST_BITS) {
        return Err("this subnet has too few addresses".to_owned());
    }
    Ok(ranges)
}

/// The pod subnet must divide into the ranges that the controller manager gives to nodes.
pub fn node_masks(machine: &Machine, problems: &mut Problems) {
    let field = &machine.network.pod_subnet;
    if field.is_null() {
        return;
    }
    let (section, path) = (machine.cluster.at("controllerManager"), "controllerManager.extraArgs");
    let written = machine.cluster.written(path);
    let allocates = written.last("allocate-node-cidrs").map_or("", |arg| arg.value());
    if allocates == "false" || placeholder::is_in(allocates) {
        return;
    }
    let shows_all_flags = !machine.partial && !section.is_unknown() && !machine.cluster.at(path).is_unknown();
    for range in ranges(field).unwrap_or_default() {
        // kubeadm does not look at the plain `node-cidr-mask-size`.
        let (flag, default) =
            if range.is_ipv6 { ("node-cidr-mask-size-ipv6", 64) } else { ("node-cidr-mask-size-ipv4", 24) };
        // The flag rules report a value that is not a number.
        let mask = match written.last(flag) {
            Some(arg) => arg.value().parse::<i32>().ok(),
            None => shows_all_flags.then_some(default),
        };
        let Some(mask) = mask else { continue };
        let reason = match i64::from(mask) - i64::from(range.prefix) {
            ..0 => format!("the pod subnet is smaller than the /{mask} that each node gets"),
            17.. => {
                format!("the pod subnet is more than 16 bits larger than the /{mask} that each node gets")
            }
            _ => continue,
        };
        reject(problems, field, &reason)
            .help(format!("change the subnet, or set the controller manager's `{flag}`"));
    }
}
