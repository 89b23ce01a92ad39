//! kube-proxy's addresses and ranges, and how it tells local traffic.

use crate::base::go::net::{Cidr, sloppy_ip, split_host_port};
use crate::rules::settings::{Setting, Settings};

const DETECTION_MODES: [&str; 5] = ["", "ClusterCIDR", "NodeCIDR", "BridgeInterface", "InterfaceNamePrefix"];
const RANGE: &str = "must be a CIDR range such as `192.0.2.0/24`";

pub fn check(settings: &mut Settings) {
    settings.require_text(
        &settings.get("bindAddress"),
        |text| sloppy_ip(text).is_some(),
        "must be an IP address",
    );
    for path in ["healthzBindAddress", "metricsBindAddress"] {
        let requirement = "must be an IP address, with or without a port from 1 to 65535";
        settings.require_text(&settings.get(path), is_listen_address, requirement);
    }
    check_node_ports(settings);
    check_detection(settings);
    if settings.get("mode").is("ipvs") {
        for range in settings.get("ipvs.excludeCIDRs").items() {
            settings.require_text(&range, is_range, RANGE);
        }
    }
}

fn check_node_ports(settings: &mut Settings) {
    let keywords: &[&str] = match settings.minor() {
        ..31 => &[],
        31..37 => &["primary"],
        _ => &["primary", "localhost", "all"],
    };
    let items = settings.get("nodePortAddresses").items();
    let (named, ranges): (Vec<Setting>, Vec<_>) =
        items.iter().cloned().partition(|item| keywords.iter().any(|keyword| item.is(keyword)));
    ranges.iter().for_each(|range| settings.require_text(range, is_range, RANGE));
    if settings.minor() >= 37 {
        settings.unique(&named, "keyword");
    } else if let Some(primary) = named.first() {
        settings.require(primary, Some(items.len() == 1), "must be the only item");
    }
}

fn check_detection(settings: &mut Settings) {
    let mode = settings.get("detectLocalMode");
    settings.one_of(&mode, &DETECTION_MODES);
    for (name, path) in [
        ("BridgeInterface", "detectLocal.bridgeInterface"),
        ("InterfaceNamePrefix", "detectLocal.interfaceNamePrefix"),
    ] {
        if mode.is(name) {
            settings.needs(&mode.clone().named(format!("the mode `{name}`")), &settings.get(path));
        }
    }
    // From 1.31 the ranges are validated only if they are used.
    let ranges = settings.get("clusterCIDR");
    if (settings.minor() < 31 || mode.is("") || mode.is("ClusterCIDR"))
        && let Some(text) = ranges.text().filter(|text| !text.is_empty())
        && let Err(error) = Cidr::parse_dual_stack(text)
    {
        settings.reject(&[&ranges], &format!("{ranges} is not valid: {error}"));
    }
}

fn is_range(text: &str) -> bool {
    Cidr::parse(text).is_some()
}

fn is_listen_address(text: &str) -> bool {
    let has_port = |(host, port): (&str, &str)| {
        sloppy_ip(host).is_some() && port.parse::<u16>().is_ok_and(|port| port > 0)
    };
    text.is_empty() || sloppy_ip(text).is_some() || split_host_port(text).is_some_and(has_port)
}
