//! Addresses, ranges and the CNI.

use super::Validator;
use crate::base::go::net::{self, Cidr, Url};
use crate::syntax::Node;

pub fn check(validator: &mut Validator) {
    let config = validator.config;
    if config.is_whole
        && config.at("cluster.controlPlane.endpoint KubeClusterConfig").is_null()
        && !config.at("cluster.controlPlane").is_unknown()
    {
        validator
            .reject(config.at("cluster.controlPlane cluster"), "`cluster.controlPlane.endpoint` is missing");
    }
    let (cni, cloud) = (config.at("cluster.network.cni"), config.at("cluster.externalCloudProvider"));
    for field in [config.endpoint(), cni.get("urls"), cloud.get("manifests")] {
        validator.require(field, &is_endpoint, "a URL with a scheme, a host and a valid port");
    }
    if !cloud.get("manifests").items().is_empty()
        && config.is_whole
        && cloud.get("enabled").boolean() != Some(true)
    {
        validator.reject(cloud.get("manifests"), "`manifests` needs `enabled: true`");
    }
    if config.is_whole && !config.is_worker() {
        validator.require_fields(cni, "name");
    }
    for (path, name) in [("urls", "custom"), ("flannel.extraArgs", "flannel")] {
        if !cni.at(path).items().is_empty() && cni.get("name").known_text().is_some_and(|own| own != name) {
            validator.reject(cni.at(path), &format!("`{path}` needs `name: {name}`"));
        }
    }
    validator.require(config.at("cluster.network.dnsDomain"), &is_dns_name, "a DNS name");
    let is_filter = |text: &str| {
        let text = text.strip_prefix('!').unwrap_or(text);
        Cidr::parse(text).is_some() || net::sloppy_ip(text).is_some()
    };
    let [subnet, advertised, listen] =
        ["subnet", "advertisedSubnets", "listenSubnets"].map(|name| config.at("cluster.etcd").get(name));
    for field in
        [subnet, advertised, listen, config.at("KubeNodeConfig machine.kubelet").at("nodeIP.validSubnets")]
    {
        validator.require(field, &is_filter, "an address or a range of addresses");
    }
    if subnet.set_text().is_some() && !advertised.items().is_empty() {
        validator.reject(subnet, "`subnet` conflicts with `advertisedSubnets`");
    }
    check_services(validator);
    check_subnets(validator, config.at("KubeNetworkConfig"));
    let is_port = |text: &str| text.parse::<u16>().is_ok_and(|port| port > 0);
    validator.require(config.at("KubePrismConfig.port"), &is_port, "a port");
}

/// The services that the node itself talks to.
fn check_services(validator: &mut Validator) {
    let config = validator.config;
    if config.is_on("cluster.discovery.enabled")
        && !config.is_on("cluster.discovery.registries.service.disabled")
    {
        let has_no_path = |text: &str| Url::parse(text).is_some_and(|url| matches!(url.path, "" | "/"));
        validator.require(
            config.at("cluster.discovery.registries.service.endpoint"),
            &has_no_path,
            "a URL without a path",
        );
    }
    for destination in config.at("machine.logging.destinations").items() {
        let is_socket = |text: &str| {
            Url::parse(text).is_some_and(|url| matches!(&*url.scheme, "tcp" | "udp") && !url.host.is_empty())
        };
        validator.require_fields(destination, "endpoint format");
        validator.require(destination.get("endpoint"), &is_socket, "a `tcp` or `udp` URL");
    }
}

/// Talos validates these only in the document of 1.14. The flag rules check their sizes.
fn check_subnets(validator: &mut Validator, network: &Node) {
    validator.require_if_whole("KubeNetworkConfig", "podSubnets serviceSubnets");
    let is_range = |text: &str| {
        let address = text.split('/').next().and_then(net::sloppy_ip);
        let number = match address {
            Some(std::net::IpAddr::V4(address)) => address.to_bits().into(),
            Some(std::net::IpAddr::V6(address)) => address.to_bits(),
            None => return false,
        };
        Cidr::parse(text).is_some_and(|range| (4..=u128::trailing_zeros(number)).contains(&range.host_bits()))
    };
    let [pods, services] = ["podSubnets", "serviceSubnets"].map(|name| network.get(name));
    for field in [pods, services] {
        validator.require(
            field,
            &is_range,
            "a range of 16 addresses or more that starts at its first address",
        );
    }
    if pods.is_list() && services.is_list() && pods.items().len() != services.items().len() {
        validator.reject(services, "there must be as many `serviceSubnets` as `podSubnets`");
    }
}

fn is_endpoint(text: &str) -> bool {
    Url::parse(text).is_some_and(|url| {
        let (host, port) = net::split_host_port(url.host).unwrap_or((url.host, ""));
        !url.scheme.is_empty()
            && !host.is_empty()
            && (port.is_empty() || port.parse::<u16>().is_ok_and(|port| port > 0))
    })
}

fn is_dns_name(text: &str) -> bool {
    text.strip_suffix('.').unwrap_or(text).split('.').all(|label| {
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && label.chars().all(|next| next.is_ascii_alphanumeric() || "-_".contains(next))
    })
}
