//! A ClusterConfiguration.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{
    etcd, feature_gates, item_text, network, reject, require, require_absolute, require_flag_names,
    require_one_of, volumes,
};
use crate::base::go::{self, net};
use crate::catalog::{self, Target};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::installers::kubeadm::{Network, Section};
use crate::syntax::Node;

pub fn check(section: Section, network: &Network, target: Target, problems: &mut Problems) {
    let cluster = section.node();
    require_absolute(problems, cluster, "certificatesDir");
    let reason =
        "`controlPlaneEndpoint` must be a lower-case host name or an IP address, with or without a port";
    require(problems, cluster.get("controlPlaneEndpoint"), is_endpoint, reason);
    for path in ["imageRepository", "dns.imageRepository", "etcd.local.imageRepository"] {
        let reason = "this must be an image repository such as `registry.example/k8s`";
        require(problems, cluster.at(path), is_image_repository, reason);
    }
    for path in ["apiServer", "controllerManager", "scheduler", "etcd.local"] {
        require_flag_names(problems, cluster.at(path).get("extraArgs"));
    }
    // kubeadm converts only the API server's names to lower case.
    certificate_names(cluster.at("apiServer.certSANs"), str::to_lowercase, problems);
    for path in ["etcd.local.serverCertSANs", "etcd.local.peerCertSANs"] {
        certificate_names(cluster.at(path), str::to_owned, problems);
    }
    encryption_algorithm(cluster.get("encryptionAlgorithm"), target, problems);
    validity_periods(cluster, problems);
    etcd::check(cluster.get("etcd"), problems);
    feature_gates::check(cluster.get("featureGates"), target, problems);
    network::check(network, problems);
    volumes::check(cluster, problems);
}

fn certificate_names(names: &Node, normalise: fn(&str) -> String, problems: &mut Problems) {
    let is_valid = |name: &str| {
        net::is_dns_subdomain(name.strip_prefix("*.").unwrap_or(name)) || net::sloppy_ip(name).is_some()
    };
    for item in names.items() {
        let Some(name) = item_text(item).filter(|name| !is_valid(&normalise(name))) else { continue };
        let fault = match is_valid(&name.to_lowercase()) {
            true => "must be in lower case",
            false => "is neither a DNS name nor an IP address",
        };
        reject(problems, item, &format!("{} {fault}", quote(name)));
    }
}

fn encryption_algorithm(field: &Node, target: Target, problems: &mut Problems) {
    const ALL: [&str; 5] = ["RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384"];
    let known = if target.minor() >= 34 { &ALL[..] } else { &ALL[..4] };
    if target.minor() <= catalog::NEWEST_DOCUMENTED {
        require_one_of(problems, field, "`encryptionAlgorithm`", known);
    } else if let Some(name) = field.known_text().filter(|name| !known.contains(name)) {
        let message = format!("it is not known whether kubeadm {} supports {}", target.version, quote(name));
        problems.at(Code::Unverified, field, message).subject(quote(name));
    }
}

fn validity_periods(cluster: &Node, problems: &mut Problems) {
    let (leaf, ca) = (cluster.get("certificateValidityPeriod"), cluster.get("caCertificateValidityPeriod"));
    // Zero stands for the default.
    let period = |field: &Node, default| match field.text().map_or(Some(0), go::duration) {
        Some(0) => go::duration(default),
        period => period,
    };
    if period(leaf, "8760h").zip(period(ca, "87600h")).is_some_and(|(leaf, ca)| leaf > ca) {
        let message = "the certificates will stop working before they expire, because their CA expires first";
        problems
            .at(Code::SuspiciousValue, leaf.or(ca), message)
            .note("by default, a certificate is valid for 8760h and a CA for 87600h")
            .help("make `caCertificateValidityPeriod` at least as long as `certificateValidityPeriod`");
    }
}

fn is_endpoint(text: &str) -> bool {
    let (host, port) = net::split_host_port(text).unwrap_or((text, ""));
    (port.is_empty() || net::digits(port).is_some_and(|port| (1..=65535).contains(&port)))
        && (net::sloppy_ip(host).is_some() || net::is_dns_subdomain(host))
}

/// A registry or a folder, and then any number of folders.
fn is_image_repository(text: &str) -> bool {
    static REPOSITORY: LazyLock<Regex> = LazyLock::new(|| {
        let (label, folder) = ("[a-zA-Z0-9]+(-+[a-zA-Z0-9]+)*", r"[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*");
        let registry = format!(r"({label}(\.{label})*|\[[a-fA-F0-9:]+\])(:[0-9]+)?");
        Regex::new(&format!("^({registry}|{folder})(/{folder})*$")).expect("the pattern is valid")
    });
    REPOSITORY.is_match(text)
}
