//! A machine's addresses and the cluster's ranges, with the defaults that depend on their IP family.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::config::Config;
use crate::base::go::net::{self, Cidr};
use crate::model::Options;

pub struct Network {
    pub node_ips: Vec<String>,
    pub cluster: Vec<String>,
    pub services: Vec<String>,
    /// The node's first address is IPv6.
    pub is_ipv6: bool,
}

impl Network {
    pub fn new(config: &Config, options: &Options) -> Self {
        let texts = |name| Vec::from_iter(config.parts(name).into_iter().map(|(text, _)| text.to_owned()));
        let mut node_ips = texts("node-ip");
        let (cluster, services) = (texts("cluster-cidr"), texts("service-cidr"));
        // Without the setting, the machine is taken to suit the ranges.
        let telling = node_ips.first().or(cluster.first()).or(services.first()).or(options.node_ip.as_ref());
        let is_ipv6 = telling.is_some_and(|text| is_ipv6(text));
        if node_ips.is_empty() {
            node_ips.push(options.ip().to_owned());
        }
        let ranges = |written: Vec<String>, ipv4: &str, ipv6: &str| match written.is_empty() {
            true => vec![if is_ipv6 { ipv6 } else { ipv4 }.to_owned()],
            false => written.into_iter().map(|range| without_host_bits(&range).unwrap_or(range)).collect(),
        };
        Self {
            node_ips,
            cluster: ranges(cluster, "10.42.0.0/16", "fd00:42::/56"),
            services: ranges(services, "10.43.0.0/16", "fd00:43::/112"),
            is_ipv6,
        }
    }

    /// The tenth address of each service range.
    pub fn dns(&self) -> String {
        let tenth =
            |range: &String| address_in(range, 10).map_or("<cluster-dns>".to_owned(), |ip| ip.to_string());
        self.services.iter().map(tenth).collect::<Vec<_>>().join(",")
    }

    pub fn loopback(&self) -> &'static str {
        loopback(is_ipv6(&self.services[0]))
    }
}

pub fn loopback(is_ipv6: bool) -> &'static str {
    if is_ipv6 { "::1" } else { "127.0.0.1" }
}

pub fn in_url(address: &str) -> String {
    if is_ipv6(address) { format!("[{address}]") } else { address.to_owned() }
}

/// For an address or a range.
pub fn is_ipv6(text: &str) -> bool {
    text.split('/').next().is_some_and(|address| address.parse::<Ipv6Addr>().is_ok())
}

pub fn is_dual_stack(texts: &[String]) -> bool {
    texts.iter().any(|text| is_ipv6(text) != is_ipv6(&texts[0]))
}

fn address_in(range: &str, offset: u128) -> Option<IpAddr> {
    let number = net::bounds(range)?.0.checked_add(offset)?;
    Some(match Cidr::parse(range)?.is_ipv6 {
        true => Ipv6Addr::from(number).into(),
        false => Ipv4Addr::from(number as u32).into(),
    })
}

fn without_host_bits(range: &str) -> Option<String> {
    Some(format!("{}/{}", address_in(range, 0)?, Cidr::parse(range)?.prefix))
}
