//! RKE's own flags, and the settings that change them.

use std::collections::BTreeMap;

use super::Cluster;
use super::nodes::{Host, Placement};
use crate::base::go::net::sloppy_ip;
use crate::base::{Component, NodeRole, Order};
use crate::catalog::rows;
use crate::model::Arg;
use crate::syntax::{Node, placeholder};

pub const SSL: &str = "/etc/kubernetes/ssl";

/// The flags of one component on one host, before `extra_args`.
pub struct Settings<'a> {
    cluster: &'a Cluster<'a>,
    hosts: &'a [Host],
    host: &'a Host,
    is_windows: bool,
    pub flags: BTreeMap<String, Arg>,
}

/// The rows of `data/rke.tsv` of one kind and component.
pub fn facts(kind: &str, component: Component) -> impl Iterator<Item = (&'static str, &'static str)> {
    rows(include_str!("../../../data/rke.tsv")).filter_map(move |(_, mut row)| {
        if row.next()? != kind || row.next()? != component.as_str() {
            return None;
        }
        Some((row.next()?, row.next().unwrap_or_default().trim_start_matches('=')))
    })
}

impl<'a> Settings<'a> {
    pub fn new(
        cluster: &'a Cluster,
        hosts: &'a [Host],
        placement: &Placement<'a>,
        component: Component,
    ) -> Self {
        let (host, is_windows) = (placement.host, placement.role == NodeRole::WindowsWorker);
        let mut settings = Self { cluster, hosts, host, is_windows, flags: BTreeMap::new() };
        let prefix = settings.windows_prefix();
        for (name, value) in facts(if is_windows { "windows" } else { "linux" }, component) {
            let value = value
                .replace("{node_ip}", &host.address)
                .replace("{node_ip_dashed}", &dashed(host))
                .replace("{node_name}", &host.name);
            settings.default(
                name,
                &value.strip_prefix("c:").map_or(value.clone(), |path| [&prefix, path].concat()),
            );
        }
        let service = cluster.service(component);
        match component {
            Component::ApiServer => settings.api_server(service),
            Component::ControllerManager => {
                settings.copy(service, &["cluster_cidr", "service_cluster_ip_range"])
            }
            Component::Etcd => settings.etcd(),
            Component::Kubelet => settings.kubelet(service),
            Component::Proxy => {
                settings.copy(cluster.service(Component::ControllerManager), &["cluster_cidr"])
            }
            Component::Scheduler => {}
        }
        settings.cloud_provider(component, &prefix);
        settings
    }

    fn default(&mut self, name: &str, value: &str) {
        self.flags.insert(name.to_owned(), Arg::default(name, value));
    }

    /// RKE validates none of these fields, so a bad value is reported by the flag rules.
    fn set(&mut self, name: &str, value: &str, field: &Node) {
        self.flags.insert(
            name.to_owned(),
            Arg { is_reportable: !field.is_null(), ..Arg::derived(name, value, field) },
        );
    }

    fn set_from(&mut self, name: &str, field: &Node) {
        if let Some(text) = self.cluster.text(field) {
            self.set(name, &text, field);
        }
    }

    /// Copies each field to the flag with the same name.
    fn copy(&mut self, owner: &Node, fields: &[&str]) {
        fields.iter().for_each(|field| self.set_from(&field.replace('_', "-"), owner.get(field)));
    }

    fn is_on(&self, field: &Node) -> bool {
        self.cluster.switch(field) == Some(true)
    }

    fn api_server(&mut self, service: &Node) {
        self.copy(service, &["service_cluster_ip_range", "service_node_port_range"]);
        if sloppy_ip(&self.host.address).is_none() && !placeholder::is_in(&self.host.address) {
            self.flags.remove("advertise-address");
        }
        self.etcd_client();
        self.audit(service.get("audit_log"));
        for (path, plugin) in
            [("always_pull_images", "AlwaysPullImages"), ("event_rate_limit.enabled", "EventRateLimit")]
        {
            if self.is_on(service.at(path)) {
                let plugins = format!("{},{plugin}", self.flags["enable-admission-plugins"].value());
                self.set("enable-admission-plugins", &plugins, service.at(path));
            }
        }
        let encrypts = service.at("secrets_encryption_config.enabled");
        if self.is_on(encrypts) {
            self.set("encryption-provider-config", &format!("{SSL}/encryption.yaml"), encrypts);
        }
        let (strategy, webhook) =
            (self.cluster.root.at("authentication.strategy"), self.cluster.root.at("authentication.webhook"));
        if !webhook.is_null() || strategy.text_or("").to_lowercase().contains("webhook") {
            let field = webhook.or(strategy);
            self.set(
                "authentication-token-webhook-config-file",
                "/etc/kubernetes/kube-api-authn-webhook.yaml",
                field,
            );
            self.set("authentication-token-webhook-cache-ttl", "5s", field);
            self.set_from("authentication-token-webhook-cache-ttl", webhook.get("cache_timeout"));
        }
        let generates = self.cluster.service(Component::Kubelet).get("generate_serving_certificate");
        if self.is_on(generates) {
            self.set("kubelet-certificate-authority", &format!("{SSL}/kube-ca.pem"), generates);
        }
    }

    fn etcd_client(&mut self) {
        let etcd = self.cluster.service(Component::Etcd);
        let external = etcd.get("external_urls");
        if external.items().is_empty() {
            let mut members: Vec<&Host> = self.hosts.iter().filter(|host| host.is_etcd).collect();
            members.order_by_key(|member| member.address != self.host.address);
            let urls: Vec<String> =
                members.iter().map(|member| format!("https://{}:2379", member.address)).collect();
            return self.default("etcd-servers", &urls.join(","));
        }
        self.set(
            "etcd-servers",
            &external.items().iter().filter_map(Node::text).collect::<Vec<_>>().join(","),
            external,
        );
        self.set_from("etcd-prefix", etcd.get("path"));
        for (flag, suffix) in [("etcd-cafile", "-ca"), ("etcd-certfile", ""), ("etcd-keyfile", "-key")] {
            self.set(flag, &format!("{SSL}/kube-etcd-client{suffix}.pem"), external);
        }
    }

    fn audit(&mut self, log: &Node) {
        let configuration = log.get("configuration");
        if configuration.is_null() {
            let enabled = log.get("enabled");
            if log.is_map() && !self.is_on(enabled) && !enabled.is_unknown() {
                self.flags.retain(|name, _| !name.starts_with("audit-"));
            }
            return;
        }
        for (field, empty) in
            [("format", ""), ("path", ""), ("max_age", "0"), ("max_backup", "0"), ("max_size", "0")]
        {
            let (flag, given) = (format!("audit-log-{}", field.replace('_', "")), configuration.get(field));
            let number =
                given.text().filter(|_| empty == "0").and_then(|_| self.cluster.scalars.integer(given));
            match number.map(|number| number.to_string()).or_else(|| self.cluster.text(given)) {
                Some(text) => self.set(&flag, &text, given),
                // The provider fills in RKE's defaults, but `cluster.yml` does not.
                None if self.cluster.is_terraform() || configuration.is_unknown() => {}
                None => self.set(&flag, empty, configuration),
            }
        }
    }

    fn etcd(&mut self) {
        let members = self.hosts.iter().filter(|host| host.is_etcd);
        let members: Vec<String> =
            members.map(|member| format!("etcd-{}=https://{}:2380", member.name, member.address)).collect();
        self.default("initial-cluster", &members.join(","));
        if self.host.has_internal_address {
            self.default("listen-client-urls", &format!("https://{}:2379", self.host.address));
            self.default("listen-peer-urls", &format!("https://{}:2380", self.host.address));
        }
    }

    fn kubelet(&mut self, service: &Node) {
        let (root, host) = (self.cluster.root, self.host);
        self.set_from("cluster-dns", service.get("cluster_dns_server"));
        self.set_from("cluster-domain", service.get("cluster_domain"));
        self.set_from(
            "pod-infra-container-image",
            service.get("infra_container_image").or(root.at("system_images.pod_infra_container")),
        );
        if let Some(fails) = self.cluster.switch(service.get("fail_swap_on")) {
            self.set("fail-swap-on", &fails.to_string(), service.get("fail_swap_on"));
        }
        if host.has_internal_address {
            self.default("node-ip", &host.address);
        }
        if host.is_control_plane && !host.is_worker {
            self.default("register-with-taints", "node-role.kubernetes.io/controlplane=true:NoSchedule");
        }
        let generates = service.get("generate_serving_certificate");
        let files = [("tls-cert-file", ""), ("tls-private-key-file", "-key")];
        for (flag, suffix) in if self.is_on(generates) { &files[..] } else { &[] } {
            self.set(flag, &format!("{SSL}/kube-kubelet-{}{suffix}.pem", dashed(host)), generates);
        }
        if !self.is_windows
            && let Some(prefix) = root.get("prefix_path").set_text()
        {
            self.set(
                "root-dir",
                &format!("{}/var/lib/kubelet", prefix.trim_end_matches('/')),
                root.get("prefix_path"),
            );
        }
        // Rancher always enables cri-dockerd for clusters that Terraform creates.
        if root.get("enable_cri_dockerd").boolean() == Some(false) && !self.cluster.is_terraform() {
            self.flags.remove("container-runtime-endpoint");
        }
    }

    fn cloud_provider(&mut self, component: Component, windows_prefix: &str) {
        let field = self.cluster.root.at("cloud_provider.name");
        let Some(name) = field.set_text() else { return };
        // The container's start script then asks the instance for its name.
        if name == "external-aws"
            && self.is_on(self.cluster.root.at("cloud_provider.useInstanceMetadataHostname"))
        {
            self.flags.remove("hostname-override");
        }
        match component {
            Component::ApiServer | Component::ControllerManager | Component::Kubelet => {
                self.set("cloud-provider", if name == "external-aws" { "external" } else { name }, field);
                let prefix = if self.is_windows { windows_prefix } else { "" };
                self.set("cloud-config", &[prefix, "/etc/kubernetes/cloud-config"].concat(), field);
            }
            Component::Proxy
                if sloppy_ip(&self.host.address).is_some() || placeholder::is_in(&self.host.address) =>
            {
                self.set("bind-address", &self.host.address, field);
            }
            _ => {}
        }
    }

    fn windows_prefix(&self) -> String {
        let [windows, shared] =
            ["win_prefix_path", "prefix_path"].map(|name| self.cluster.root.get(name).set_text());
        windows.or(shared.filter(|path| *path != "/")).unwrap_or("c:/").trim_end_matches('/').to_owned()
    }
}

fn dashed(host: &Host) -> String {
    if placeholder::is_in(&host.address) {
        host.address.clone()
    } else {
        host.address.replace(['.', ':'], "-")
    }
}
