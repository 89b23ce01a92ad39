//! What an InitConfiguration and a JoinConfiguration say about their node.

use std::net::IpAddr;

use super::{
    is_absolute_on_some_system, item_text, reject, require, require_flag_names, require_one_of, tokens,
};
use crate::base::go::net::{self, Url};
use crate::catalog::Target;
use crate::diagnostic::{Code, Problems};
use crate::rules::files::text_of;
use crate::syntax::Node;

pub fn check(config: &Node, target: Target, problems: &mut Problems) {
    let registration = config.get("nodeRegistration");
    let is_name = |name: &str| net::is_dns_subdomain(&name.trim().to_lowercase());
    require(problems, registration.get("name"), is_name, "the node's name must be a DNS name");
    require_flag_names(problems, registration.get("kubeletExtraArgs"));
    cri_socket(registration, problems);
    ignored_preflight_errors(registration, problems);
    if target.minor() >= 30 {
        image_pull_policy(registration, problems);
    }
    for owner in [config, config.get("controlPlane")] {
        api_endpoint(owner.get("localAPIEndpoint"), problems);
        let is_key = |key: &str| key.len() == 64 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        let reason = "`certificateKey` must be 64 hexadecimal digits";
        require(problems, owner.get("certificateKey"), is_key, reason);
    }
    config.get("bootstrapTokens").items().iter().for_each(|token| tokens::check(token, problems));
    let is_certificate = |path: &str| is_absolute_on_some_system(path) && path.ends_with(".crt");
    let reason = "`caCertPath` must be an absolute path that ends in `.crt`";
    require(problems, config.get("caCertPath"), is_certificate, reason);
}

/// kubeadm puts `unix://` before anything that does not start with `unix`. On Windows it does so with `npipe`.
pub fn cri_socket(owner: &Node, problems: &mut Problems) {
    let field = owner.get("criSocket");
    let Some(text) = text_of(field) else { return };
    if text.starts_with("npipe:") || text.starts_with('\\') {
        return;
    }
    let help = "write a URL such as `unix:///run/containerd/containerd.sock`";
    let url = if text.starts_with("unix") { text.to_owned() } else { format!("unix://{text}") };
    if Url::parse(&url).is_none_or(|url| url.scheme != "unix") {
        reject(problems, field, "`criSocket` is not a valid `unix://` URL").help(help);
    } else if url.matches("://").count() > 1 {
        let message =
            "the container runtime will not be found, because kubeadm reads this URL as a socket's path";
        problems.at(Code::SuspiciousValue, field, message).help(help);
    }
}

/// A name that no check has is accepted.
pub fn ignored_preflight_errors(owner: &Node, problems: &mut Problems) {
    let field = owner.get("ignorePreflightErrors");
    let names = || field.items().iter().filter_map(item_text);
    let is_all = |name: &str| name.eq_ignore_ascii_case("all");
    if names().any(is_all) && !names().all(is_all) {
        reject(problems, field, "`all` can't be combined with other names in `ignorePreflightErrors`")
            .help("keep either `all` or the other names");
    }
}

pub fn image_pull_policy(owner: &Node, problems: &mut Problems) {
    let policies = ["Always", "IfNotPresent", "Never"];
    require_one_of(problems, owner.get("imagePullPolicy"), "`imagePullPolicy`", &policies);
}

fn api_endpoint(endpoint: &Node, problems: &mut Problems) {
    let (address, port) = (endpoint.get("advertiseAddress"), endpoint.get("bindPort"));
    // The schema reports a number that doesn't fit in 32 bits.
    if port.integer().is_some_and(|port| i32::try_from(port).is_ok() && !(0..=65535).contains(&port)) {
        reject(problems, port, "`bindPort` must be between 1 and 65535, or 0 for the default of 6443");
    }
    let Some(text) = text_of(address) else { return };
    let help = "use the address at which other nodes reach this one, or leave it out";
    match net::sloppy_ip(text).map(|ip| ip.to_canonical()) {
        None => _ = reject(problems, address, "`advertiseAddress` must be an IP address"),
        Some(ip) if ip.is_loopback() => {
            let message =
                "kubeadm will fail unless the node's loopback interface also has a routable address";
            problems
                .at(Code::SuspiciousValue, address, message)
                .note("kubeadm never advertises a loopback address, and takes that other address instead")
                .help(help);
        }
        Some(ip) if !can_be_advertised(ip) => {
            let reason = "`advertiseAddress` can't be a link-local, multicast or broadcast address";
            reject(problems, address, reason).help(help);
        }
        Some(_) => {}
    }
}

fn can_be_advertised(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => !ip.is_link_local() && !ip.is_multicast() && !ip.is_broadcast(),
        IpAddr::V6(ip) => !ip.is_unicast_link_local() && !ip.is_multicast(),
    }
}
