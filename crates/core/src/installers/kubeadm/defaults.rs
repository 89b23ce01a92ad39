//! The flags that kubeadm gives each component before `extraArgs`.

use super::{Machine, gates};
use crate::base::go::{net, text};
use crate::base::{Component, NodeRole};
use crate::catalog::semantic_version;
use crate::installers::written::Written;
use crate::model::Arg;
use crate::syntax::Node;

pub struct Defaults<'a> {
    machine: &'a Machine<'a>,
    endpoint: &'a Node,
    /// Canonical, without brackets.
    address: String,
    is_ipv6: bool,
    pub pki: String,
}

pub const FLEX_VOLUME_DIR: &str = "/usr/libexec/kubernetes/kubelet-plugins/volume/exec";

impl<'a> Defaults<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        let endpoint =
            machine.node.at("localAPIEndpoint").or(machine.node.at("controlPlane.localAPIEndpoint"));
        // kubeadm replaces an unspecified address with the node's own.
        let written = endpoint.get("advertiseAddress").set_text();
        let address = written.filter(|text| !net::sloppy_ip(text).is_some_and(|ip| ip.is_unspecified()));
        let address = address.unwrap_or(&machine.host.address);
        let parsed = net::sloppy_ip(address).map(|ip| ip.to_canonical());
        Self {
            machine,
            endpoint,
            address: parsed.map_or(address.to_owned(), |ip| ip.to_string()),
            is_ipv6: parsed.map_or(machine.host.is_ipv6, |ip| ip.is_ipv6()),
            pki: text::clean_path(machine.cluster.at("certificatesDir").text_or("/etc/kubernetes/pki")),
        }
    }

    pub fn of(&self, component: Component, written: &Written) -> Vec<Arg> {
        match component {
            Component::ApiServer => self.api_server(written),
            Component::ControllerManager => self.controller_manager(),
            Component::Scheduler => control_loop("/etc/kubernetes/scheduler.conf"),
            Component::Etcd => self.etcd(),
            _ => self.kubelet(),
        }
    }

    fn api_server(&self, written: &Written) -> Vec<Arg> {
        let network = self.machine.network;
        let mut args = fixed(&[
            ("allow-privileged", "true"),
            ("enable-admission-plugins", "NodeRestriction"),
            ("enable-bootstrap-token-auth", "true"),
            ("kubelet-preferred-address-types", "InternalIP,ExternalIP,Hostname"),
            ("requestheader-allowed-names", "front-proxy-client"),
            ("requestheader-extra-headers-prefix", "X-Remote-Extra-"),
            ("requestheader-group-headers", "X-Remote-Group"),
            ("requestheader-username-headers", "X-Remote-User"),
        ]);
        args.extend(self.certificates(&[
            ("client-ca-file", "ca.crt"),
            ("kubelet-client-certificate", "apiserver-kubelet-client.crt"),
            ("kubelet-client-key", "apiserver-kubelet-client.key"),
            ("proxy-client-cert-file", "front-proxy-client.crt"),
            ("proxy-client-key-file", "front-proxy-client.key"),
            ("requestheader-client-ca-file", "front-proxy-ca.crt"),
            ("service-account-key-file", "sa.pub"),
            ("service-account-signing-key-file", "sa.key"),
            ("tls-cert-file", "apiserver.crt"),
            ("tls-private-key-file", "apiserver.key"),
        ]));
        let port = self.endpoint.get("bindPort");
        let port_text = match port.integer() {
            Some(0) => "6443".to_owned(),
            Some(number) => number.to_string(),
            None => port.text_or("6443").to_owned(),
        };
        let issuer =
            ["https://kubernetes.default.svc.", network.dns_domain.text_or("cluster.local")].concat();
        args.extend([
            Arg::derived("advertise-address", &self.address, self.endpoint.get("advertiseAddress")),
            Arg::derived("secure-port", &port_text, port),
            Arg::derived("service-account-issuer", &issuer, &network.dns_domain),
            self.service_range(),
        ]);
        if self.machine.target.minor() < 30 || written.last("authorization-config").is_none() {
            args.push(Arg::default("authorization-mode", "Node,RBAC"));
        }
        args.extend(self.etcd_client());
        args
    }

    fn etcd_client(&self) -> Vec<Arg> {
        let external = self.machine.cluster.at("etcd.external");
        if external.is_null() {
            let servers =
                match self.machine.cluster.written("etcd.local.extraArgs").last("advertise-client-urls") {
                    Some(urls) => {
                        Arg::derived("etcd-servers", urls.value(), &Node::string(urls.name_span, ""))
                    }
                    None => Arg::default("etcd-servers", &format!("https://{}:2379", self.loopback())),
                };
            let files = [
                ("etcd-cafile", "etcd/ca.crt"),
                ("etcd-certfile", "apiserver-etcd-client.crt"),
                ("etcd-keyfile", "apiserver-etcd-client.key"),
            ];
            return self.certificates(&files).chain([servers]).collect();
        }
        let endpoints = external.get("endpoints");
        let urls: Vec<&str> =
            endpoints.items().iter().filter_map(Node::text).chain(endpoints.text()).collect();
        let mut args = vec![Arg::derived("etcd-servers", &urls.join(","), endpoints.or(external))];
        for (flag, field) in
            [("etcd-cafile", "caFile"), ("etcd-certfile", "certFile"), ("etcd-keyfile", "keyFile")]
        {
            args.extend(
                external.get(field).set_text().map(|path| Arg::derived(flag, path, external.get(field))),
            );
        }
        args
    }

    fn controller_manager(&self) -> Vec<Arg> {
        let network = self.machine.network;
        let mut args = control_loop("/etc/kubernetes/controller-manager.conf");
        args.extend(fixed(&[
            ("controllers", "*,bootstrapsigner,tokencleaner"),
            ("use-service-account-credentials", "true"),
        ]));
        args.extend(self.certificates(&[
            ("client-ca-file", "ca.crt"),
            ("cluster-signing-cert-file", "ca.crt"),
            ("cluster-signing-key-file", "ca.key"),
            ("requestheader-client-ca-file", "front-proxy-ca.crt"),
            ("root-ca-file", "ca.crt"),
            ("service-account-private-key-file", "sa.key"),
        ]));
        args.push(Arg::derived(
            "cluster-name",
            network.cluster_name.text_or("kubernetes"),
            &network.cluster_name,
        ));
        if let Some(pods) = network.pod_subnet.set_text() {
            args.extend([
                Arg::derived("allocate-node-cidrs", "true", &network.pod_subnet),
                Arg::derived("cluster-cidr", pods, &network.pod_subnet),
                self.service_range(),
            ]);
        }
        args
    }

    fn etcd(&self) -> Vec<Arg> {
        let local = self.machine.cluster.at("etcd.local");
        let host = if self.is_ipv6 { format!("[{}]", self.address) } else { self.address.clone() };
        let (client, peer) = (format!("https://{host}:2379"), format!("https://{host}:2380"));
        let (name, name_field) = self.node_name();
        let at_address = |flag, value: &str| Arg::derived(flag, value, self.endpoint.get("advertiseAddress"));
        let mut args = fixed(&[
            ("client-cert-auth", "true"),
            ("peer-client-cert-auth", "true"),
            ("snapshot-count", "10000"),
        ]);
        args.extend([
            Arg::derived("name", &name, name_field),
            Arg::derived("data-dir", self.etcd_data_dir(), local.get("dataDir")),
            Arg::default("listen-metrics-urls", &format!("http://{}:2381", self.loopback())),
            at_address("advertise-client-urls", &client),
            at_address("listen-client-urls", &format!("https://{}:2379,{client}", self.loopback())),
            at_address("initial-advertise-peer-urls", &peer),
            at_address("listen-peer-urls", &peer),
        ]);
        if self.machine.role == NodeRole::ControlPlane {
            args.push(at_address("initial-cluster", &format!("{name}={peer}")));
        } else {
            let members = at_address("initial-cluster", &format!("<other-members>,{name}={peer}"));
            args.push(members.noting("the members and their order come from the running cluster"));
            args.push(Arg::default("initial-cluster-state", "existing"));
        }
        args.extend(self.certificates(&[
            ("cert-file", "etcd/server.crt"),
            ("key-file", "etcd/server.key"),
            ("peer-cert-file", "etcd/peer.crt"),
            ("peer-key-file", "etcd/peer.key"),
            ("peer-trusted-ca-file", "etcd/ca.crt"),
            ("trusted-ca-file", "etcd/ca.crt"),
        ]));
        args.extend(fixed(if uses_etcd_3_6_names(local.get("imageTag"), self.machine.target.minor()) {
            &[("feature-gates", "InitialCorruptCheck=true"), ("watch-progress-notify-interval", "5s")]
        } else {
            &[
                ("experimental-initial-corrupt-check", "true"),
                ("experimental-watch-progress-notify-interval", "5s"),
            ]
        }));
        args
    }

    fn kubelet(&self) -> Vec<Arg> {
        let (cluster, minor) = (self.machine.cluster.node(), self.machine.target.minor());
        let mut args = Vec::new();
        if !gates::node_local_cri_socket(cluster, minor) {
            let field = self.machine.node.at("nodeRegistration.criSocket");
            let socket = field.text_or(match self.machine.is_windows() {
                true => "npipe:////./pipe/containerd-containerd",
                false => "unix:///var/run/containerd/containerd.sock",
            });
            let is_bare =
                !field.is_unknown() && net::Url::parse(socket).is_none_or(|url| url.scheme.is_empty());
            let arg = Arg::derived(
                "container-runtime-endpoint",
                &[if is_bare { "unix://" } else { "" }, socket].concat(),
                field,
            );
            args.push(if field.is_null() { arg.noting("unless kubeadm finds another runtime") } else { arg });
        }
        if let Some(tag) = pause_tag(minor) {
            let field = cluster.get("imageRepository");
            let image = format!("{}/pause:{tag}", field.text_or("registry.k8s.io"));
            args.push(Arg::derived("pod-infra-container-image", &image, field));
        }
        let (name, field) = self.node_name();
        if name != self.machine.host.name {
            args.push(
                Arg::derived("hostname-override", &name, field).noting("left out if it is the host name"),
            );
        }
        args.extend(self.worker_taints());
        args
    }

    fn worker_taints(&self) -> Option<Arg> {
        let field = self.machine.node.at("nodeRegistration.taints");
        let format_taint = |taint: &Node| {
            let [key, value, effect] = ["key", "value", "effect"].map(|name| taint.get(name).text_or(""));
            let part =
                |mark: &str, text: &str| if text.is_empty() { String::new() } else { [mark, text].concat() };
            [key, &part("=", value), if value.is_empty() && effect.is_empty() { "" } else { ":" }, effect]
                .concat()
        };
        let mut taints: Vec<String> = field.items().iter().map(format_taint).collect();
        if let Some(added) = self.machine.worker_taint
            && !taints.iter().any(|taint| taint == added)
        {
            taints.push(added.to_owned());
        }
        (self.machine.role == NodeRole::Worker && !taints.is_empty())
            .then(|| Arg::derived("register-with-taints", &taints.join(","), field))
    }

    pub fn etcd_data_dir(&self) -> &str {
        self.machine.cluster.at("etcd.local.dataDir").text_or("/var/lib/etcd")
    }

    fn node_name(&self) -> (String, &Node) {
        let field = self.machine.node.at("nodeRegistration.name");
        let name = field
            .known_text()
            .map_or_else(|| field.text_or(&self.machine.host.name).to_owned(), str::to_lowercase);
        (name, field)
    }

    fn service_range(&self) -> Arg {
        let field = &self.machine.network.service_subnet;
        Arg::derived("service-cluster-ip-range", field.text_or("10.96.0.0/12"), field)
    }

    fn certificates(&self, files: &[(&str, &str)]) -> impl Iterator<Item = Arg> {
        let (field, folder) = (self.machine.cluster.at("certificatesDir"), self.pki.trim_end_matches('/'));
        files.iter().map(move |(flag, file)| Arg::derived(flag, &[folder, "/", file].concat(), field))
    }

    fn loopback(&self) -> &'static str {
        if self.is_ipv6 { "[::1]" } else { "127.0.0.1" }
    }
}

fn fixed(flags: &[(&str, &str)]) -> Vec<Arg> {
    flags.iter().map(|(name, value)| Arg::default(name, value)).collect()
}

/// What the scheduler and the controller manager have in common.
fn control_loop(kubeconfig: &str) -> Vec<Arg> {
    fixed(&[
        ("authentication-kubeconfig", kubeconfig),
        ("authorization-kubeconfig", kubeconfig),
        ("bind-address", "127.0.0.1"),
        ("kubeconfig", kubeconfig),
        ("leader-elect", "true"),
    ])
}

fn pause_tag(minor: u16) -> Option<&'static str> {
    match minor {
        ..=30 => Some("3.9"),
        31..=33 => Some("3.10"),
        34 => Some("3.10.1"),
        _ => None,
    }
}

fn uses_etcd_3_6_names(image_tag: &Node, minor: u16) -> bool {
    match (minor, image_tag.known_text()) {
        (..=33, _) => false,
        (34..=35, Some(tag)) => semantic_version(tag).is_some_and(|version| version >= [3, 6, 0]),
        _ => true,
    }
}
