//! What RKE's own fields amount to in RKE2, with the files that RKE writes from them.

use super::Cluster;
use super::files::{content, in_lower_case};
use crate::base::Component::{self, ApiServer, ControllerManager, Kubelet};
use crate::base::{Sources, Span};
use crate::diagnostic::Problems;
use crate::model::{Arg, Invocation, Kind, Origin, Portable, Setting, header};
use crate::rules::files::kinds::{ADMISSION, AUDIT_POLICY, ENCRYPTION, EVENT_RATE_LIMIT, POD_SECURITY};
use crate::syntax::edit::spell::{list, map, plain, string};
use crate::syntax::{Entry, Node};

const ENTRIES: &str = "kube-apiserver-arg";

/// A flag that a field gives, and the setting that takes its value. A list of entries takes the whole flag.
const FLAGS: [(Component, &str, &str); 10] = [
    (ApiServer, "service-cluster-ip-range", "service-cidr"),
    (ApiServer, "service-node-port-range", "service-node-port-range"),
    (ApiServer, "etcd-servers", "datastore-endpoint"),
    (ApiServer, "etcd-prefix", ENTRIES),
    (ApiServer, "authentication-token-webhook-cache-ttl", ENTRIES),
    (ControllerManager, "service-cluster-ip-range", "service-cidr"),
    (ControllerManager, "cluster-cidr", "cluster-cidr"),
    (Kubelet, "cluster-domain", "cluster-domain"),
    (Kubelet, "pod-infra-container-image", "pause-image"),
    (Kubelet, "fail-swap-on", "kubelet-arg"),
];

struct Reader<'a> {
    cluster: &'a Cluster<'a>,
    sources: &'a Sources<'a>,
    invocations: &'a [Invocation],
    service: &'a Node,
    found: Portable,
}

pub fn read(cluster: &Cluster, sources: &Sources, invocations: &[Invocation]) -> Portable {
    let service = cluster.service(ApiServer);
    let mut reader = Reader { cluster, sources, invocations, service, found: Portable::default() };
    reader.values();
    reader.credentials();
    reader.audit();
    reader.admission();
    reader.found
}

impl<'a> Reader<'a> {
    fn args(&self, component: Component) -> &'a [Arg] {
        self.invocations.iter().find(|one| one.program.component == component).map_or(&[], |one| &one.args)
    }

    /// A flag that RKE adds, unless `extra_args` replaces it.
    fn given(&self, component: Component, name: &str) -> Option<&'a Arg> {
        self.args(component).iter().find(|arg| arg.name() == name && !arg.is_own())
    }

    fn derived(&self, component: Component, name: &str) -> Option<&'a Arg> {
        self.given(component, name).filter(|arg| arg.origin == Origin::Setting)
    }

    fn add(&mut self, name: &'static str, value: &str, field: Span) {
        self.found.settings.push(Setting::new(name, value, field));
    }

    fn add_file(&mut self, name: &'static str, start: &str, field: &Node, file: (&'static str, Node)) {
        self.found.settings.push(Setting { file: Some(file), ..Setting::new(name, start, field.span) });
    }

    /// A field's document with its header. The field itself if it can't be read.
    fn document(&self, field: &Node, kind: &Kind) -> Node {
        let root = content(self.cluster, self.sources, &mut Problems::default(), field);
        root.map_or(field.clone(), |root| with_header(kind, &root))
    }

    fn values(&mut self) {
        let root = self.cluster.root;
        for (component, flag, name) in FLAGS {
            if let Some(arg) = self.derived(component, flag) {
                self.add(
                    name,
                    if name.ends_with("-arg") { &arg.text[2..] } else { arg.value() },
                    arg.value_span,
                );
            }
        }
        let dns = self.cluster.service(Kubelet).get("cluster_dns_server");
        self.found.add("cluster-dns", dns);
        self.found.add("tls-san", root.at("authentication.sans"));
        let plugin = root.at("network.plugin");
        if matches!(plugin.text_or(""), "calico" | "canal" | "flannel" | "none") {
            self.found.add("cni", plugin);
        }
        if let Some(arg) = self.derived(Kubelet, "cloud-provider") {
            self.add("cloud-provider-name", "external", arg.value_span);
            let note =
                "Kubernetes has removed its built-in cloud providers, so the provider is now `external`";
            self.found.notes.extend((arg.value() != "external").then_some(note));
        }
    }

    fn credentials(&mut self) {
        let (etcd, service) = (self.cluster.service(Component::Etcd), self.service);
        if self.derived(ApiServer, "etcd-servers").is_some() {
            for (name, field, file) in [
                ("datastore-cafile", "ca_cert", "etcd-ca.crt"),
                ("datastore-certfile", "cert", "etcd-client.crt"),
                ("datastore-keyfile", "key", "etcd-client.key"),
            ] {
                self.add_file(name, "", etcd.get(field), (file, etcd.get(field).clone()));
            }
        }
        if let Some(arg) = self.derived(ApiServer, "authentication-token-webhook-config-file") {
            self.add("", "", arg.value_span);
            let field = self.cluster.root.at("authentication.webhook.config_file");
            let file = ("authentication-webhook.yaml", field.clone());
            self.add_file(ENTRIES, "authentication-token-webhook-config-file=", field, file);
        }
        if let Some(arg) = self.derived(ApiServer, "encryption-provider-config") {
            let custom = service.at("secrets_encryption_config.custom_config");
            if custom.is_map() || custom.set_text().is_some() {
                let file = ("encryption.yaml", in_lower_case(&self.document(custom, &ENCRYPTION)));
                self.add_file(ENTRIES, "encryption-provider-config=", custom, file);
                self.add("", "", arg.value_span);
            } else {
                self.add("secrets-encryption", "true", arg.value_span);
            }
        }
        if self.args(ApiServer).iter().any(|arg| arg.text == "--service-account-issuer=rke") {
            self.found.notes.push(
                "tokens from RKE's issuer `rke` work in the new cluster only if `service-account-issuer` lists \
                 it, `api-audiences` has their audience, and `service-account-key-file` has RKE's key",
            );
        }
    }

    fn audit(&mut self) {
        let (log, args) = (self.service.get("audit_log"), self.args(ApiServer));
        let flags = || args.iter().filter(|arg| arg.name().starts_with("audit-"));
        if !log.is_map() && !flags().any(Arg::is_own) {
            let note = "RKE keeps an audit log by default, and the new cluster does not; to convert it, \
                set `audit_log.enabled`";
            return self.found.notes.extend(flags().next().map(|_| note));
        }
        self.add("", "", log.span);
        if self.given(ApiServer, "audit-policy-file").is_some() {
            let field = log.at("configuration.policy");
            let policy = match field.is_map() || field.set_text().is_some() {
                true => self.document(field, &AUDIT_POLICY),
                false => with_header(
                    &AUDIT_POLICY,
                    &map([("rules", list([map([("level", string("Metadata"))])]))]),
                ),
            };
            self.add_file("audit-policy-file", "", field, ("audit-policy.yaml", policy));
        }
        for arg in flags().filter(|arg| !arg.is_own() && arg.name().starts_with("audit-log-")) {
            if arg.text != "--audit-log-format=" {
                self.add(ENTRIES, &arg.text[2..], arg.value_span);
            }
        }
    }

    fn admission(&mut self) {
        let (cluster, service) = (self.cluster, self.service);
        let (limit, security) = (service.get("event_rate_limit"), service.get("pod_security_configuration"));
        for (field, plugin) in [
            (service.get("always_pull_images"), "AlwaysPullImages"),
            (limit.get("enabled"), "EventRateLimit"),
        ] {
            if cluster.switch(field) == Some(true)
                && self.given(ApiServer, "enable-admission-plugins").is_some()
            {
                self.add(ENTRIES, &format!("enable-admission-plugins+={plugin}"), field.span);
            }
        }
        if self.given(ApiServer, "admission-control-config-file").is_none() {
            return;
        }
        let written = service.get("admission_configuration");
        let mut plugins = written.get("plugins").items().to_vec();
        if cluster.is_terraform() {
            let plugin = |block: &Node| {
                let inner =
                    content(cluster, self.sources, &mut Problems::default(), block.get("configuration"));
                let fields = ["name", "path"]
                    .into_iter()
                    .filter_map(|name| Some((name, string(block.get(name).set_text()?))));
                map(fields.chain(inner.map(|inner| ("configuration", inner))))
            };
            plugins = written.all("plugins").map(plugin).collect();
        }
        if plugins.iter().any(|plugin| plugin.get("path").set_text().is_some()) {
            self.found
                .notes
                .push("an admission plugin's `path` must be on each server, and RKE2 needs a mount for it");
        }
        let own_limit = limit.get("configuration");
        let limits = match own_limit.is_map() || own_limit.set_text().is_some() {
            true => self.document(own_limit, &EVENT_RATE_LIMIT),
            false => default_limits(),
        };
        for (name, field, is_on, configuration) in [
            ("EventRateLimit", limit, cluster.switch(limit.get("enabled")) == Some(true), limits),
            ("PodSecurity", security, security.is("restricted"), restricted()),
        ] {
            if is_on && !plugins.iter().any(|plugin| plugin.get("name").is(name)) {
                plugins.push(map([("name", string(name)), ("configuration", configuration)]));
                self.add("", "", field.span);
            }
        }
        if !plugins.is_empty() {
            let file = ("admission.yaml", with_header(&ADMISSION, &map([("plugins", list(plugins))])));
            self.add_file("pod-security-admission-config-file", "", written, file);
        }
    }
}

fn with_header(kind: &Kind, root: &Node) -> Node {
    let version = format!("{}/{}", kind.group, if *kind == EVENT_RATE_LIMIT { "v1alpha1" } else { "v1" });
    let fields = [("apiVersion", &*version), ("kind", kind.name)].into_iter();
    let missing = fields.filter(|(name, _)| header(root, name).is_null());
    let entries = missing.map(|(name, value)| Entry::new(name, string(value)));
    Node::of_entries(Span::NONE, entries.chain(root.entries().iter().cloned()).collect())
}

fn default_limits() -> Node {
    let limit = map([("type", string("Server")), ("qps", plain(5000)), ("burst", plain(20000))]);
    with_header(&EVENT_RATE_LIMIT, &map([("limits", list([limit]))]))
}

fn restricted() -> Node {
    let defaults = map(["enforce", "audit", "warn"].map(|mode| (mode, string("restricted"))));
    let exemptions = map([("namespaces", list(["ingress-nginx", "kube-system"].map(string)))]);
    with_header(&POD_SECURITY, &map([("defaults", defaults), ("exemptions", exemptions)]))
}
