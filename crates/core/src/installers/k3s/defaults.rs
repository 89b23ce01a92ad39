//! The flags that k3s and RKE2 add: the conditions and placeholders of the rows in `data/k3s.tsv`.

use super::config::{Config, Item};
use super::entries::Entry;
use super::network::{self, Network};
use super::release::facts;
use super::settings::{self, Takes};
use crate::base::{Component, Order};
use crate::model::{Arg, Options, Origin};

/// Flags that take a setting's value unchecked, so that the component's own rules apply to the setting.
const PASSED_ON: [&str; 2] = ["node-labels", "register-with-taints"];

pub struct Defaults<'a> {
    pub config: &'a Config,
    pub network: Network,
    options: &'a Options,
}

/// A flag, and the setting that gives all of its value.
pub type Given<'a> = (Arg, Option<&'a Item>);

impl<'a> Defaults<'a> {
    pub fn new(config: &'a Config, options: &'a Options) -> Self {
        Self { config, network: Network::new(config, options), options }
    }

    /// The rows of one kind that apply to a component, in their order.
    pub fn flags(&self, kind: &str, component: Component) -> Vec<Given<'a>> {
        let mut rows = Vec::new();
        for row in facts(kind).map(Vec::from_iter) {
            if let [owner, name, value, conditions, position @ ..] = &row[..]
                && *owner == component.as_str()
                && conditions
                    .split(' ')
                    .all(|one| self.holds(one.trim_start_matches('!')) != one.starts_with('!'))
            {
                rows.push((position.first().copied(), self.flag(name, &value[1..], conditions)));
            }
        }
        rows.order_by(|a, b| a.0.cmp(&b.0));
        // An external etcd need not have certificates.
        let is_needed = |arg: &Arg| !arg.name().starts_with("etcd-") || !arg.value().is_empty();
        rows.into_iter().map(|(_, given)| given).filter(|(arg, _)| is_needed(arg)).collect()
    }

    fn flag(&self, name: &str, template: &str, conditions: &str) -> Given<'a> {
        let (mut value, mut rest, mut source) = (String::new(), template, None);
        while let Some((before, after)) = rest.split_once('{') {
            let (placeholder, after) = after.split_once('}').unwrap_or((after, ""));
            let (text, item) = self.fill(placeholder);
            value.extend([before, &text]);
            (rest, source) = (after, source.or(item));
        }
        let mut arg = Arg::default(name, &(value + rest));
        let whole =
            source.filter(|_| template.starts_with('{') && template.find('}') == Some(template.len() - 1));
        let cause = || conditions.split(' ').find_map(|one| self.cause(one));
        if let Some(item) = source.or_else(cause).filter(|item| item.origin != Origin::Default) {
            (arg.origin, arg.name_span, arg.value_span) = (Origin::Setting, item.key, item.span);
            arg.is_reportable = PASSED_ON.contains(&name);
        }
        if conditions.ends_with("machine") && source.is_none() {
            arg.notes.push("depends on the machine; this is the usual value".to_owned());
        }
        (arg, whole)
    }

    /// The setting that makes a condition hold.
    fn cause(&self, condition: &str) -> Option<&'a Item> {
        let set = |name| self.config.set(name);
        match condition {
            "encryption" if !self.config.release.is_rke2() => set("secrets-encryption"),
            "cis" => set("profile"),
            "audit" | "audit_without_path" => set("audit-policy-file").or(set("profile")),
            "protect_kernel_defaults" => set("protect-kernel-defaults").or(set("profile")),
            _ => set(condition),
        }
    }

    pub fn holds(&self, condition: &str) -> bool {
        let (config, release) = (self.config, self.config.release);
        let (is_rke2, datastore) = (release.is_rke2(), config.text("datastore-endpoint"));
        let cloud = config.text("cloud-provider-name");
        let server_entries = || config.entries(Component::ApiServer).map(Entry::parse);
        let has_plain = |name| {
            server_entries().find(|entry| entry.is_plain(name)).is_some_and(|entry| entry.value != Some(""))
        };
        match condition {
            "*" | "machine" => true,
            "k3s" | "rke2" => condition == release.distribution.program(),
            "advertise_address" => self.fill(condition).1.is_some(),
            "authentication_config" => {
                release.has("authentication-config") && has_plain("authentication-config")
            }
            "authorization_config" => {
                release.has("authorization-config") && has_plain("authorization-config")
            }
            "egress" => config.text("egress-selector-mode") != Some("disabled"),
            "encryption" => is_rke2 || config.is_on("secrets-encryption"),
            "embedded_etcd" => {
                datastore.is_none()
                    && (is_rke2 || config.is_on("cluster-init") || config.set("server").is_some())
            }
            "external_etcd" => datastore.is_some_and(|url| url.starts_with("http")),
            "kine" => !self.holds("embedded_etcd") && !self.holds("external_etcd"),
            "sqlite" => self.holds("kine") && datastore.is_none_or(|url| url.starts_with("sqlite")),
            "cloud_controller" if release.target.minor() >= 36 => {
                !config.is_on("disable-cloud-controller")
                    && !matches!(cloud, Some("rancher-vsphere" | "harvester"))
            }
            "cloud_controller" => {
                !config.is_on("disable-cloud-controller")
                    && cloud.or(config.text("cloud-provider-config")).is_none()
            }
            "cloud_provider" => {
                cloud.is_some_and(|name| name != "aws" || !release.has("rke2-aws-name-ignored"))
            }
            "servicelb" if is_rke2 => config.is_on("enable-servicelb"),
            "servicelb" => !config.parts("disable").iter().any(|(name, _)| name.trim() == "servicelb"),
            "protect_kernel_defaults" => config.is_on("protect-kernel-defaults") || self.holds("cis"),
            "cis" => matches!(config.text("profile"), Some("cis" | "cis-1.23")),
            "audit" => config.set("audit-policy-file").is_some() || self.holds("cis"),
            "audit_without_path" => {
                self.holds("audit") && !server_entries().any(|one| one.name == "audit-log-path")
            }
            "kubelet_node_ip" => {
                self.holds("cloud_controller") || !network::is_dual_stack(&self.network.node_ips)
            }
            "other_containerd" => {
                config.text("container-runtime-endpoint").is_some_and(|url| url.contains("containerd"))
            }
            "own_cipher_suites" => has_plain("tls-cipher-suites"),
            _ => match settings::find(condition).map(|setting| setting.takes) {
                Some(Takes::Switch) => config.is_on(condition),
                Some(Takes::Integer) => config.text(condition).is_some_and(|number| number != "0"),
                Some(_) => config.set(condition).is_some(),
                None => release.has(condition),
            },
        }
    }

    /// The text of a placeholder, and the setting that it comes from.
    pub fn fill(&self, placeholder: &str) -> (String, Option<&'a Item>) {
        let (config, network, is_rke2) = (self.config, &self.network, self.config.release.is_rke2());
        let fixed = |text: &str| (text.to_owned(), None);
        let from = |name: &str, text: String| (text, config.set(name));
        let or = |name: &str, default: &str| match config.set(name) {
            Some(_) => from(name, Vec::from_iter(config.parts(name).iter().map(|(text, _)| *text)).join(",")),
            None => fixed(default),
        };
        match placeholder {
            "program" => fixed(config.release.distribution.program()),
            "data_dir" => from("data-dir", config.data_dir()),
            "cluster_domain" => or("cluster-domain", "cluster.local"),
            "cluster_cidr" => from("cluster-cidr", network.cluster.join(",")),
            "service_cidr" => from("service-cidr", network.services.join(",")),
            "cluster_dns" => or("cluster-dns", &network.dns()),
            "node_port_range" => or("service-node-port-range", "30000-32767"),
            "advertise_address" => {
                let mut names = ["advertise-address", "node-external-ip", "node-ip"].into_iter();
                let first =
                    names.find_map(|name| config.parts(name).into_iter().find(|(text, _)| !text.is_empty()));
                first.map_or(fixed(""), |(text, item)| (text.to_owned(), Some(item)))
            }
            "advertise_port" if self.holds("advertise-port") => or("advertise-port", ""),
            "advertise_port" => or("https-listen-port", "6443"),
            "apiserver_port" if is_rke2 => fixed("6443"),
            "apiserver_port" if self.holds("apiserver-port") => or("apiserver-port", ""),
            "apiserver_port" => {
                let port = config.text("https-listen-port").unwrap_or("6443").parse::<u32>().ok();
                from(
                    "https-listen-port",
                    port.map_or("<port>".to_owned(), |port| port.saturating_add(1).to_string()),
                )
            }
            "apiserver_bind_address" if is_rke2 => fixed("0.0.0.0"),
            "apiserver_bind_address" => or("apiserver-bind-address", network.loopback()),
            "loopback" => fixed(network.loopback()),
            "loopback_in_url" => fixed(&network::in_url(network.loopback())),
            "node_loopback" => fixed(network::loopback(network.is_ipv6)),
            "node_name" => match config.set("node-name") {
                Some(name) if name.is_known() => from("node-name", name.text.to_lowercase()),
                _ => or("node-name", &self.options.host_name()),
            },
            "node_ip" => from("node-ip", network.node_ips.join(",")),
            "node_ip_in_url" => from("node-ip", network::in_url(&network.node_ips[0])),
            "random" => fixed("<random>"),
            "resolv_conf" => or("resolv-conf", "/etc/resolv.conf"),
            "credential_provider_dir" => {
                or("image-credential-provider-bin-dir", "/var/lib/rancher/credentialprovider/bin")
            }
            "cloud_provider" => match config.text("cloud-provider-name") {
                Some("rancher-vsphere" | "harvester") => from("cloud-provider-name", "external".to_owned()),
                Some("ovirt") if config.release.target.minor() >= 36 => {
                    from("cloud-provider-name", "external".to_owned())
                }
                _ => or("cloud-provider-name", ""),
            },
            "admission_file" => or("pod-security-admission-config-file", "/etc/rancher/rke2/rke2-pss.yaml"),
            "audit_policy" => or("audit-policy-file", "/etc/rancher/rke2/audit-policy.yaml"),
            name => or(name, ""),
        }
    }
}
