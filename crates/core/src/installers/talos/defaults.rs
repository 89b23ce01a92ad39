//! What Talos gives each component, from `data/talos.tsv`.

use std::sync::LazyLock;

use super::config::Config;
use super::kinds::{ComponentKeys, default_subnet};
use super::release::Release;
use crate::base::{Component, InstallerVersion};
use crate::catalog::{Releases, Target, rows};
use crate::model::{Arg, Options};
use crate::syntax::Node;

pub struct Fact {
    releases: Releases,
    component: &'static str,
    /// Such as `default`, `denied` or `mount`.
    category: &'static str,
    pub name: &'static str,
    /// One for each flag, joined by spaces.
    pub values: &'static str,
    /// All of these must hold. A version means that release or a later one, and `!` negates.
    when: &'static str,
}

impl Fact {
    fn applies(&self, release: Release, holds: &dyn Fn(&str) -> bool) -> bool {
        self.when.split_whitespace().all(|word| {
            let condition = word.trim_start_matches('!');
            let since = condition.parse::<InstallerVersion>();
            since.map_or_else(|_| holds(condition), |since| since <= release.version) != word.starts_with('!')
        })
    }

    /// For a flag's policy, which depends on nothing else.
    pub fn is_for(&self, release: Release, is_own_document: bool) -> bool {
        self.applies(release, &|_| is_own_document)
    }
}

static FACTS: LazyLock<Vec<Fact>> = LazyLock::new(|| {
    let fact = |(releases, mut columns): (_, std::str::Split<'static, char>)| {
        let [component, category, name, values, when] = [(); 5].map(|()| columns.next().unwrap_or_default());
        Fact { releases, component, category, name, values, when }
    };
    rows(include_str!("../../../data/talos.tsv")).map(fact).collect()
});

/// Whatever their conditions.
pub fn facts(component: Component, category: &str, minor: u16) -> impl Iterator<Item = &'static Fact> {
    FACTS.iter().filter(move |fact| {
        fact.category == category && fact.component == component.as_str() && fact.releases.lists(minor)
    })
}

pub fn with_own_paths() -> Vec<(Component, String)> {
    let own = FACTS.iter().filter(|fact| fact.category == "default" && fact.values.starts_with("/system/"));
    own.filter_map(|fact| {
        Some((Component::run_by(fact.component)?, Arg::default(fact.name, fact.values).text))
    })
    .collect()
}

pub fn is_authorization_flag(name: &str) -> bool {
    name == "authorization-mode" || name.starts_with("authorization-webhook-")
}

/// One component of one config.
pub struct Defaults<'a> {
    pub config: &'a Config<'a>,
    pub keys: &'static ComponentKeys,
    pub target: Target,
    pub options: &'a Options,
}

impl Defaults<'_> {
    pub fn facts(&self, category: &'static str) -> Vec<&'static Fact> {
        let release = self.config.release;
        let all = facts(self.keys.component, category, release.minor);
        all.filter(|fact| fact.applies(release, &|condition| self.holds(condition))).collect()
    }

    fn holds(&self, condition: &str) -> bool {
        let (config, minor) = (self.config, self.target.minor());
        let has_pods = |is_ipv6| self.subnets("pod").0.split(',').any(|range| range.contains(':') == is_ipv6);
        match condition {
            "registers" => {
                !config.is_on("KubeNodeConfig.skipNodeRegistration machine.kubelet.skipNodeRegistration")
            }
            "external_cloud" => config.is_on("cluster.externalCloudProvider.enabled"),
            "kubernetes_below_1_33" => minor < 33,
            "kubernetes_1_29" => minor == 29,
            // An older API server can't read an AuthorizationConfiguration.
            "authorization_flags" => {
                let flags = config.settings(self.keys).get("extraArgs").entries();
                minor < 29 && !config.release.has_kube_documents()
                    || flags.iter().any(|flag| is_authorization_flag(&flag.name))
            }
            "own_document" => config.at(self.keys.document).is_map(),
            "ipv4_pods" => has_pods(false),
            "ipv6_pods" => has_pods(true),
            "credential_provider" => !config
                .at("KubeCredentialProviderConfig machine.kubelet.credentialProviderConfig")
                .entries()
                .is_empty(),
            _ => false,
        }
    }

    /// The flags of a `default` or a `forced` fact.
    pub fn args(&self, fact: &Fact) -> Vec<Arg> {
        let config = self.config;
        let derived = |value: &str, field: &Node| Arg::derived(fact.name, value, field);
        // Talos passes these on without looking at them, so the flag rules have to.
        let unchecked = |(value, field): (String, &Node)| Arg {
            is_reportable: field.is_written(),
            ..derived(&value, field)
        };
        let setting = |paths, default: &str| {
            let field = config.at(paths);
            let number = field.integer().map(|number| number.to_string());
            match number.as_deref().unwrap_or(field.text_or("0")) {
                "0" => Arg::default(fact.name, default),
                value => unchecked((value.to_owned(), field)),
            }
        };
        let each = |path| config.at(path).items().iter().map(|item| derived(item.text_or(""), item));
        let endpoint = |field: &Node| derived(field.text_or("<endpoint>"), field);
        let issuer = config.at("KubeServiceAccountConfig.issuer.issuerURL").or(config.endpoint());
        let mut args = Vec::new();
        for value in fact.values.split(' ') {
            match value {
                "{accepted_issuers}" => args.extend(each("KubeServiceAccountConfig.accepted.issuers")),
                "{audiences}" => {
                    args.extend(each("KubeServiceAccountConfig.accepted.audiences"));
                    args.extend(args.is_empty().then(|| endpoint(issuer)));
                }
                _ => args.push(match value {
                    "{endpoint}" => endpoint(config.endpoint()),
                    "{issuer}" => endpoint(issuer),
                    "{api_port}" => {
                        setting("KubeAPIServerConfig.apiPort cluster.controlPlane.localAPIServerPort", "6443")
                    }
                    "{mask_ipv4}" => setting("KubeNetworkConfig.nodeCIDRMaskSizeIPv4", "24"),
                    "{mask_ipv6}" => setting("KubeNetworkConfig.nodeCIDRMaskSizeIPv6", "64"),
                    "{proxy_mode}" => {
                        let is_old = self.target.minor() < 31 && !config.release.has_kube_documents();
                        setting("cluster.proxy.mode", if is_old { "iptables" } else { "nftables" })
                    }
                    "{pod_subnets}" => unchecked(self.subnets("pod")),
                    "{service_subnets}" => unchecked(self.subnets("service")),
                    _ => {
                        let (value, field) = self.of_node(value);
                        derived(&value, field)
                    }
                }),
            }
        }
        args
    }

    /// `of` is `pod` or `service`.
    fn subnets(&self, of: &str) -> (String, &Node) {
        let field = self.config.at(&format!("KubeNetworkConfig.{of}Subnets cluster.network.{of}Subnets"));
        let ranges: Vec<&str> = field.items().iter().chain([field]).filter_map(Node::text).collect();
        match ranges.is_empty() {
            true => (default_subnet(of).to_owned(), Node::MISSING),
            false => (ranges.join(","), field),
        }
    }

    /// Fills in the node's name and address.
    fn of_node(&self, template: &str) -> (String, &Node) {
        let config = self.config;
        let named = config.host_name();
        let full = named.text().or(self.options.node_name.as_deref()).unwrap_or("<node-name>").trim();
        let host = if named.is_unknown() { full } else { full.split('.').next().unwrap_or(full) };
        let ip = self.options.ip();
        let in_url = if ip.contains(':') { format!("[{ip}]") } else { ip.to_owned() };
        let subnets =
            ["listenSubnets", "advertisedSubnets", "subnet"].map(|name| config.at("cluster.etcd").get(name));
        let subnets =
            subnets.into_iter().find(|field| !field.items().is_empty() || field.set_text().is_some());
        let listen = |port: u16| match subnets {
            Some(field) if port == 2380 => (format!("https://{in_url}:{port}"), field),
            Some(field) => (format!("https://127.0.0.1:{port},https://{in_url}:{port}"), field),
            None => (format!("https://0.0.0.0:{port}"), Node::MISSING),
        };
        match template {
            "{listen_client}" => listen(2379),
            "{listen_peer}" => listen(2380),
            "{listen_client_http}" => listen(2383),
            "{node_ip}" => (ip.to_owned(), Node::MISSING),
            "{node_name}" if named.is_unknown() => (full.to_owned(), named),
            "{node_name}" => {
                let has_domain =
                    config.is_on("KubeNodeConfig.registerWithFQDN machine.kubelet.registerWithFQDN");
                (if has_domain { full } else { host }.to_lowercase().replace('_', "-"), named)
            }
            _ => {
                let field = if template.contains("{host_name}") { named } else { Node::MISSING };
                (template.replace("{node_ip}", &in_url).replace("{host_name}", host), field)
            }
        }
    }
}
