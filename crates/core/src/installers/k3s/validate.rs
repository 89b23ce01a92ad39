//! What k3s and RKE2 check themselves before they start a component.

use std::net::IpAddr;

use super::config::{Config, Item};
use super::defaults::Defaults;
use super::network::{Network, is_dual_stack, is_ipv6};
use super::release::Role;
use super::settings;
use crate::base::go::{self, label, net};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::syntax::placeholder;

struct Validator<'a> {
    config: &'a Config,
    problems: &'a mut Problems,
}

/// Returns whether the cluster's ranges are valid.
pub fn check(defaults: &Defaults, problems: &mut Problems) -> bool {
    let mut validator = Validator { config: defaults.config, problems };
    let before = validator.problems.all.len();
    validator.ranges(defaults);
    let is_network_valid = validator.problems.all.len() == before;
    validator.values();
    if is_network_valid {
        validator.node_addresses(&defaults.network);
    }
    validator.roles();
    if defaults.config.release.is_rke2() {
        validator.rke2(defaults);
    }
    is_network_valid
}

/// A final dash asks to remove a taint, and needs no effect.
fn is_taint(text: &str) -> bool {
    let (pair, effect) = text.split_once(':').unwrap_or((text, ""));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    let has_effect = matches!(effect, "NoSchedule" | "PreferNoSchedule" | "NoExecute");
    text.is_empty() || text.ends_with('-') || has_effect && label::is_key(key) && label::is_value(value)
}

impl Validator<'_> {
    fn reject(&mut self, item: &Item, reason: &str) -> &mut Problem {
        self.problems
            .add(Code::InvalidValue, item.key, self.config.release.will_not_start(reason))
            .cause(item.span)
    }

    /// Returns whether all parts of the setting are known and valid.
    fn require(&mut self, name: &str, is_valid: &dyn Fn(&str) -> bool, noun: &str) -> bool {
        let mut parts = self.config.parts(name);
        parts.retain(|(text, _)| !is_valid(text));
        for (text, item) in parts.iter().filter(|(text, _)| !placeholder::is_in(text)) {
            let problem = self.reject(item, &format!("{} in `{name}` is not {noun}", quote(text)));
            if is_valid(text.trim()) {
                problem.help("remove the space: the parts are not trimmed");
            }
        }
        parts.is_empty()
    }

    fn ranges(&mut self, defaults: &Defaults) {
        let is_range = |text: &str| net::Cidr::parse(text).is_some();
        let are_valid = ["cluster-cidr", "service-cidr"]
            .map(|name| self.require(name, &is_range, "a range such as `10.42.0.0/16`"));
        let families =
            |ranges: &[String]| (is_dual_stack(ranges), is_dual_stack(ranges) || is_ipv6(&ranges[0]));
        let written = self.config.set("service-cidr").or(self.config.set("cluster-cidr"));
        let has_both = self.config.set("service-cidr").is_some() && self.config.set("cluster-cidr").is_some();
        if let Some(item) =
            written.filter(|_| are_valid == [true; 2] && (has_both || !self.config.is_partial))
            && families(&defaults.network.cluster) != families(&defaults.network.services)
        {
            self.reject(item, "`cluster-cidr` and `service-cidr` must have the same IP families")
                .help("give both an IPv4 range, both an IPv6 range, or both one of each");
        }
    }

    /// Without `node-ip`, the machine is taken to suit the ranges.
    fn node_addresses(&mut self, network: &Network) {
        let config = self.config;
        let Some((addresses, ranges)) = config.set("node-ip").zip(config.set("cluster-cidr")) else { return };
        let is_known = network.node_ips.iter().all(|address| address.parse::<IpAddr>().is_ok());
        let is_unmatched = |range: &&String| {
            net::Cidr::parse(range).is_some()
                && network.node_ips.iter().all(|own| is_ipv6(own) != is_ipv6(range))
        };
        if let Some(range) = network.cluster.iter().find(is_unmatched)
            && is_known
            && !config.is_partial
            && !config.is_on("disable-agent")
        {
            let family = if is_ipv6(range) { "IPv6" } else { "IPv4" };
            self.reject(
                addresses,
                &format!("`cluster-cidr` has an {family} range, and `node-ip` has no {family} address"),
            )
            .related(ranges.key, "the ranges")
            .help(format!("add the node's {family} address to `node-ip`, after a comma"));
        }
    }

    fn values(&mut self) {
        for name in ["node-ip", "node-external-ip", "cluster-dns"] {
            self.require(name, &|text| text.parse::<IpAddr>().is_ok(), "an IP address");
        }
        let is_port_range = |text: &str| {
            let port = |text: &str| text.trim().parse::<u16>().ok();
            match text.split_once(['-', '+']) {
                Some((low, high)) => {
                    port(low).zip(port(high)).is_some_and(|(low, high)| low <= high || text.contains('+'))
                }
                None => text.is_empty() || port(text).is_some(),
            }
        };
        self.require("service-node-port-range", &is_port_range, "a range such as `30000-32767`");
        if let Some(url) = self
            .config
            .set("server")
            .filter(|url| url.is_known() && !url.text.to_lowercase().starts_with("https://"))
        {
            self.reject(url, "`server` must be a URL that starts with `https://`");
        }
        self.choose("flannel-backend", &["host-gw", "none", "tailscale", "vxlan", "wireguard-native"]);
        self.choose("ingress-controller", &["ingress-nginx", "none", "traefik"]);
        // Before, the taints are a flag, which the kubelet checks.
        if self.config.release.has("kubelet-drop-in") {
            self.require(
                "node-taint",
                &|text| text.split(',').all(is_taint),
                "a taint such as `key=value:NoSchedule`",
            );
        }
        for setting in settings::all().iter().filter(|setting| !setting.choices.is_empty()) {
            self.choose(setting.name, &setting.choices);
        }
    }

    fn choose(&mut self, name: &str, choices: &[&str]) {
        for (text, item) in self.config.parts(name) {
            if !text.is_empty() && !choices.contains(&text) && !placeholder::is_in(text) {
                let problem =
                    self.reject(item, &format!("`{name}` must be {}", one_of(choices.iter().copied())));
                problem.remedy =
                    nearest(text, choices.iter().copied()).map(|near| Remedy::replace(item.span, text, near));
            }
        }
    }

    fn roles(&mut self) {
        let config = self.config;
        let on = |name| config.set(name).filter(|_| config.is_on(name));
        if let Some(item) = on("disable-apiserver").filter(|_| config.set("datastore-endpoint").is_some()) {
            self.reject(item, "`disable-apiserver` can't be used with `datastore-endpoint`");
        }
        let is_alone = config.set("server").is_none() && !config.is_partial && !config.release.is_rke2();
        if let Some(item) = on("disable-etcd").filter(|_| is_alone) {
            self.reject(item, "`disable-etcd` needs a `server` to join");
        }
    }

    fn rke2(&mut self, defaults: &Defaults) {
        let (config, release) = (self.config, self.config.release);
        let off = |name| config.set(name).filter(|item| go::boolean(&item.text) == Some(false));
        let plugins = config.parts("cni");
        let positions = Vec::from_iter(plugins.iter().map(|(name, _)| *name == "multus"));
        if !matches!(positions[..], [] | [false] | [true, false])
            && plugins.iter().all(|(_, item)| item.is_known())
            && !config.is_partial
        {
            self.reject(plugins[0].1, "`cni` must be one plugin, or `multus` and then one other");
        }
        let other = if release.has("rke2-profile-etcd-replaces-cis-1.23") { "etcd" } else { "cis-1.23" };
        self.choose("profile", &["cis", other]);
        if let Some(item) = off("protect-kernel-defaults").filter(|_| defaults.holds("cis")) {
            self.reject(item, "the CIS profile needs `protect-kernel-defaults`").help("remove this setting");
        }
        let (name, file) = (config.set("cloud-provider-name"), config.set("cloud-provider-config"));
        if let Some(item) = file.filter(|_| name.is_none() && !config.is_partial) {
            self.reject(item, "`cloud-provider-config` needs `cloud-provider-name`");
        }
        if let Some((item, cloud)) = config.set("node-external-ip").zip(name.or(file)) {
            self.reject(item, "`node-external-ip` can't be set when a cloud provider is")
                .related(cloud.key, "the provider");
        }
        if let Some(item) = off("secrets-encryption").filter(|_| release.role == Role::Server) {
            self.problems.add(
                Code::IgnoredField,
                item.key,
                "this has no effect: RKE2 always encrypts Secrets",
            );
        }
    }
}
