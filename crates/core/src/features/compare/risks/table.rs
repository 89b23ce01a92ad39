//! The flags whose risk follows from one simple kind of change.

use super::new_cluster;
use super::state::{State, dropped};
use super::transition::Transition;
use crate::base::Component::{self, ApiServer, ControllerManager, Etcd, Kubelet};
use crate::base::go::{self, net, text::clean_path};
use crate::diagnostic::Severity::{Error, Warning};
use When::{
    Differs, IsRemoved, IsSet, LosesContent, LosesItem, Narrows, Rises, Stops, StopsListening, TurnsOff,
    TurnsOn,
};

#[derive(Clone, Copy)]
enum When {
    /// Both sides have a value.
    Differs,
    IsSet,
    IsRemoved,
    TurnsOn,
    TurnsOff,
    /// The flag names a file, and the new one may lack part of the old one.
    LosesContent,
    LosesItem,
    /// Like `LosesItem`, for a list that allows everything if it is empty.
    Narrows,
    /// A minimum TLS version.
    Rises,
    /// An address to listen on, or URLs with one.
    StopsListening,
    /// A controller that is on by default, under any of its names.
    Stops(&'static [&'static str]),
}

/// Without these, the control plane's own clients are cut off.
const ESSENTIAL: [&str; 1] = ["client-ca-file"];

const OLD_CLIENTS: &str = "clients that support only what was allowed before can't connect";
const OLD_CA: &str = "certificates from the old CA will be rejected, unless the new file contains it too";
const NEW_SERVING_CERTIFICATE: &str =
    "clients will reject the new certificate, unless it has the same CA and names";
const NEW_CLIENT_CERTIFICATE: &str =
    "the other end will reject the new certificate, unless it has the same CA and name";
const OLD_ADDRESS: &str = "clients that use the old address can't connect";
const PROXY: &str = "aggregated APIs, such as the metrics server, may no longer learn who the user is";
const NO_CERTIFICATE: &str = "clients without a certificate from its CA will be rejected";

#[rustfmt::skip]
static RULES: &[(Component, &[&str], When, &str)] = &[
    (ApiServer, &["client-ca-file", "requestheader-client-ca-file", "etcd-cafile", "kubelet-certificate-authority", "oidc-ca-file", "peer-ca-file"], LosesContent, OLD_CA),
    (ApiServer, &["client-ca-file"], IsRemoved, "every client certificate will be rejected, including those of the kubelets"),
    (ApiServer, &["kubelet-certificate-authority"], IsSet, "logs and exec will fail on each kubelet whose serving certificate is self-signed"),
    (ApiServer, &["tls-cert-file"], LosesContent, NEW_SERVING_CERTIFICATE),
    (ApiServer, &["tls-cert-file"], IsRemoved, "clients will reject the self-signed certificate that replaces it"),
    (ApiServer, &["tls-sni-cert-key"], LosesItem, "clients that connect by those names may get another certificate"),
    (ApiServer, &["etcd-certfile", "kubelet-client-certificate", "proxy-client-cert-file"], LosesContent, NEW_CLIENT_CERTIFICATE),
    (ApiServer, &["etcd-cafile", "etcd-certfile"], IsRemoved, "it can't connect to an etcd that uses TLS"),
    (ApiServer, &["kubelet-client-certificate"], IsRemoved, "kubelets will refuse requests for logs and exec"),
    (ApiServer, &["requestheader-client-ca-file", "proxy-client-cert-file"], IsRemoved, PROXY),
    (ApiServer, &["requestheader-allowed-names"], Narrows, "a front proxy whose certificate has another name will be rejected"),
    (ApiServer, &["requestheader-username-headers", "requestheader-group-headers", "requestheader-extra-headers-prefix"], LosesItem, PROXY),
    (ApiServer, &["secure-port", "advertise-address"], Differs, OLD_ADDRESS),
    (ApiServer, &["bind-address"], StopsListening, OLD_ADDRESS),
    (ApiServer, &["kubelet-port"], Differs, "logs and exec will fail on each kubelet that listens on the old port"),
    (ApiServer, &["tls-min-version"], Rises, OLD_CLIENTS),
    (ApiServer, &["tls-cipher-suites"], LosesItem, OLD_CLIENTS),
    (ApiServer, &["token-auth-file"], IsRemoved, "the tokens in that file will be rejected"),
    (ApiServer, &["token-auth-file"], LosesContent, "tokens that are not in the new file will be rejected"),
    (ApiServer, &["authentication-token-webhook-config-file"], IsRemoved, "tokens that only the webhook knows will be rejected"),
    (ApiServer, &["authentication-token-webhook-config-file", "authorization-webhook-config-file"], LosesContent, "another webhook may refuse existing clients"),
    (ApiServer, &["authentication-token-webhook-version", "authorization-webhook-version"], Differs, "the webhook must understand the new version"),
    (ApiServer, &["authorization-policy-file"], LosesContent, "clients that only the old policy allowed will be refused"),
    (ApiServer, &["enable-bootstrap-token-auth"], TurnsOff, "new nodes can't join with a bootstrap token"),
    (ApiServer, &["oidc-signing-algs"], LosesItem, "tokens that are signed with another algorithm will be rejected"),
    (ApiServer, &["service-account-lookup"], TurnsOn, "tokens whose Secret was deleted will be rejected"),
    (ApiServer, &["service-account-extend-token-expiration"], TurnsOff, "Pods that never reload their token will lose access within an hour"),
    (ApiServer, &["service-account-jwks-uri"], Differs, "anything that verifies tokens outside the cluster must reach the new URL"),
    (ApiServer, &["allow-privileged"], TurnsOff, "privileged Pods, such as those of kube-proxy and most network plugins, can't be created again"),
    (ApiServer, &["egress-selector-config-file"], IsRemoved, "it must reach nodes and webhooks without the proxy"),
    (ControllerManager, &["cluster-signing-cert-file", "cluster-signing-kubelet-client-cert-file", "cluster-signing-kubelet-serving-cert-file", "cluster-signing-kube-apiserver-client-cert-file"], LosesContent, "renewed certificates will be rejected, unless the API server trusts the new CA"),
    (ControllerManager, &["cluster-signing-cert-file"], IsRemoved, "kubelets can't get or renew their certificates, unless something else signs them"),
    (ControllerManager, &["controllers"], Stops(&["csrsigning", "certificatesigningrequest-signing-controller"]), "kubelets can't get or renew their certificates, unless something else signs them"),
    (ControllerManager, &["controllers"], Stops(&["csrapproving", "certificatesigningrequest-approving-controller"]), "kubelets can't get or renew their certificates, unless something else approves them"),
    (ControllerManager, &["controllers"], Stops(&["root-ca-cert-publisher", "root-ca-certificate-publisher-controller"]), "Pods in a new namespace can't start without the ConfigMap that has the CA"),
    (ControllerManager, &["controllers"], Stops(&["serviceaccount", "serviceaccount-controller"]), "a new namespace gets no default ServiceAccount, so its Pods are refused"),
    (ControllerManager, &["root-ca-file"], LosesContent, "Pods will reject the API server's certificate, unless the new file contains its CA"),
    (ControllerManager, &["service-account-private-key-file"], LosesContent, "new token Secrets will be rejected, unless the API server has the matching public key"),
    (ControllerManager, &["client-ca-file", "requestheader-client-ca-file"], LosesContent, OLD_CA),
    (ControllerManager, &["allocate-node-cidrs"], TurnsOff, "new nodes get no Pod range, which many network plugins need"),
    (ControllerManager, &["use-service-account-credentials"], TurnsOff, "the controllers lose the permissions of their own roles"),
    (ControllerManager, &["cluster-name"], Differs, "a cloud provider may no longer recognise its load balancers and routes"),
    (Etcd, &["trusted-ca-file", "peer-trusted-ca-file"], LosesContent, OLD_CA),
    (Etcd, &["cert-file", "peer-cert-file"], LosesContent, NEW_SERVING_CERTIFICATE),
    (Etcd, &["client-cert-auth", "peer-client-cert-auth"], TurnsOn, NO_CERTIFICATE),
    (Etcd, &["peer-cert-allowed-cn", "peer-cert-allowed-hostname", "client-cert-allowed-hostname"], Narrows, "certificates with another name will be rejected"),
    (Etcd, &["listen-client-urls", "listen-peer-urls"], StopsListening, OLD_ADDRESS),
    (Etcd, &["initial-advertise-peer-urls"], LosesItem, "the other members keep the old URL until you update this member"),
    (Etcd, &["tls-min-version"], Rises, OLD_CLIENTS),
    (Etcd, &["cipher-suites"], LosesItem, OLD_CLIENTS),
    (Etcd, &["force-new-cluster"], TurnsOn, "each start removes every other member from the cluster"),
    (Kubelet, &["cluster-dns"], LosesItem, "running Pods use the old address until they are replaced"),
    (Kubelet, &["cluster-domain"], Differs, "running Pods and existing certificates use the old domain"),
    (Kubelet, &["client-ca-file"], LosesContent, OLD_CA),
    (Kubelet, &["root-dir", "cert-dir"], Differs, "on an existing node, it will not find its volumes or certificates"),
    (Kubelet, &["hostname-override"], Differs, "an existing node's certificate is valid only for the old name"),
    (Kubelet, &["cgroup-driver"], Differs, "an existing node must be drained, and its container runtime changed too"),
    (Kubelet, &["cpu-manager-policy", "memory-manager-policy"], Differs, "on an existing node, it will not start until you delete the old state file"),
    (Kubelet, &["port"], Differs, OLD_ADDRESS),
    (Kubelet, &["address"], StopsListening, OLD_ADDRESS),
    (Kubelet, &["tls-min-version"], Rises, OLD_CLIENTS),
    (Kubelet, &["tls-cipher-suites"], LosesItem, OLD_CLIENTS),
    (Kubelet, &["read-only-port"], Differs, OLD_ADDRESS),
    (Kubelet, &["rotate-certificates"], TurnsOff, "the node will be cut off when its client certificate expires"),
    (Kubelet, &["authentication-token-webhook"], TurnsOff, "clients with a token, such as the metrics server, will be rejected"),
];

/// These differ from node to node, so they say nothing if one side is a running node.
const OF_THE_NODE: [&str; 5] = [
    "advertise-address",
    "hostname-override",
    "listen-client-urls",
    "listen-peer-urls",
    "initial-advertise-peer-urls",
];

pub fn check(change: &mut Transition) {
    let component = change.component();
    for (_, flags, when, consequence) in RULES.iter().filter(|(own, ..)| *own == component) {
        for flag in *flags {
            if applies(change, flag, *when) {
                let severity =
                    if matches!(when, IsRemoved) && ESSENTIAL.contains(flag) { Error } else { Warning };
                change.report_flag(flag, severity, consequence);
            }
        }
    }
}

fn applies(change: &Transition, flag: &str, when: When) -> bool {
    if new_cluster::is_move(change) && (matches!(when, LosesContent) || !new_cluster::FLAGS.contains(&flag)) {
        return false;
    }
    let is_given = [&change.old, &change.new].map(|state| state.line.last(flag).is_some());
    // The kubelet takes a setting that has no flag from its file, and a default may change with the release.
    let is_comparable =
        if change.component() == Kubelet { is_given == [true; 2] } else { is_given != [false; 2] };
    if !is_comparable || OF_THE_NODE.contains(&flag) && (change.is_mixed() || is_node_unknown(change, flag)) {
        return false;
    }
    let ((old, new), (old_items, new_items)) = (change.values(flag), change.items(flag));
    let uses_oidc = |state: &State| state.line.set("oidc-issuer-url").is_some();
    match when {
        LosesContent => !old.is_empty() && !new.is_empty() && !change.new.has_all_of(new, &change.old, old),
        // An issuer in a file may use any algorithm.
        LosesItem if flag.starts_with("oidc-") && !(uses_oidc(&change.old) && uses_oidc(&change.new)) => {
            false
        }
        _ => holds(when, flag, &old_items, &new_items),
    }
}

/// What follows if the kubelet's file changes the setting that this flag stands for.
pub fn of_kubelet_setting(flag: &str, old: &[&str], new: &[&str]) -> Option<&'static str> {
    let mut rules =
        RULES.iter().filter(|(component, flags, ..)| *component == Kubelet && flags.contains(&flag));
    rules.find(|(_, _, when, _)| holds(*when, flag, old, new)).map(|(.., consequence)| *consequence)
}

/// Judges by the values alone.
fn holds(when: When, flag: &str, old_items: &[&str], new_items: &[&str]) -> bool {
    let [old, new] = [old_items, new_items].map(|items| items.last().copied().unwrap_or_default());
    let [old_items, new_items] =
        [old_items, new_items].map(|items| items.iter().flat_map(|item| item.split(',')).collect::<Vec<_>>());
    let has_both = !old_items.is_empty() && !new_items.is_empty();
    let loses_item = || !dropped(&old_items, &new_items).is_empty();
    match when {
        // Port 0 is closed, so it has no clients.
        Differs if flag == "read-only-port" && old == "0" => false,
        Differs => has_both && canonical(old) != canonical(new),
        IsSet => old.is_empty() && !new.is_empty(),
        IsRemoved => !old.is_empty() && new.is_empty(),
        TurnsOn => (go::boolean(old), go::boolean(new)) == (Some(false), Some(true)),
        TurnsOff => (go::boolean(old), go::boolean(new)) == (Some(true), Some(false)),
        LosesContent => has_both && clean_path(old) != clean_path(new),
        // Without its flag, a list of ciphers is Go's own.
        LosesItem if flag.ends_with("cipher-suites") => has_both && loses_item(),
        LosesItem if flag.starts_with("requestheader-") => {
            old_items.iter().take(100).any(|old| !new_items.iter().any(|new| new.eq_ignore_ascii_case(old)))
        }
        LosesItem => loses_item(),
        Narrows => !new_items.is_empty() && (old_items.is_empty() || loses_item()),
        Stops(names) => runs(names, &old_items) && !runs(names, &new_items),
        Rises => tls_minor(old) < tls_minor(new),
        StopsListening => {
            has_both
                && !old_items.iter().take(100).all(|old| new_items.iter().any(|new| listens_on(new, old)))
        }
    }
}

/// The first item that names the controller decides. Without one, `*` does.
fn runs(names: &[&str], items: &[&str]) -> bool {
    let named = items.iter().find(|item| names.contains(&item.trim_start_matches('-')));
    named.map_or(items.contains(&"*"), |item| !item.starts_with('-'))
}

/// Whether one side leaves the node's address or name for the installer to find.
fn is_node_unknown(change: &Transition, flag: &str) -> bool {
    let (old, new) = change.values(flag);
    let is_open = |value: &str| value.contains("<node-");
    let is_written = change.new.line.last(flag).is_some_and(|one| one.arg.is_own());
    is_open(old) != is_open(new) && !(is_written && flag.starts_with("listen-"))
}

fn canonical(value: &str) -> String {
    let number = || go::integer(value).map(|number| number.to_string());
    let spelt = net::sloppy_ip(value).map(|ip| ip.to_string()).or_else(number);
    spelt.unwrap_or_else(|| value.trim_end_matches(['/', '.']).to_owned())
}

/// The `3` of `VersionTLS13` and `TLS1.3`.
fn tls_minor(version: &str) -> char {
    version.chars().next_back().filter(char::is_ascii_digit).unwrap_or('2')
}

/// Whether a listener at `new` takes the connections that went to `old`.
fn listens_on(new: &str, old: &str) -> bool {
    let [new, old] = [new, old].map(|text| {
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let (host, port) = net::split_host_port(rest.trim_end_matches('/')).unwrap_or((rest, ""));
        (scheme, if host == "localhost" { "127.0.0.1".to_owned() } else { canonical(host) }, port)
    });
    (new.0, new.2) == (old.0, old.2) && (new.1 == old.1 || matches!(&*new.1, "0.0.0.0" | "::"))
}
