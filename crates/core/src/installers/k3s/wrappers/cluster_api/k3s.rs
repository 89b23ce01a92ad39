//! What the k3s provider writes to `config.yaml`.

use super::{config_spec, fields};
use crate::base::Component;
use crate::diagnostic::{Code, Problems};
use crate::installers::k3s::config::{Config, Item};
use crate::installers::k3s::entries::Entry;
use crate::installers::k3s::release::Role;
use crate::model::{Document, header};
use crate::syntax::Node;

pub const NAME: &str = "the k3s provider";

const SERVER: &str = "advertiseAddress=advertise-address advertisePort=advertise-port bindAddress=bind-address \
    clusterCidr=cluster-cidr clusterDNS=cluster-dns clusterDomain=cluster-domain disableComponents=disable \
    httpsListenPort=https-listen-port kubeAPIServerArg=kube-apiserver-arg \
    kubeControllerManagerArgs=kube-controller-manager-arg kubeSchedulerArgs=kube-scheduler-arg \
    serviceCidr=service-cidr tlsSan=tls-san";

const AGENT: &str = "kubeProxyArgs=kube-proxy-arg kubeletArgs=kubelet-arg nodeLabels=node-label nodeName=node-name \
    nodeTaints=node-taint";

const CIPHER_SUITES: &str = "tls-cipher-suites=\
    TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,\
    TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,\
    TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305,\
    TLS_RSA_WITH_AES_128_GCM_SHA256,TLS_RSA_WITH_AES_256_GCM_SHA384";

pub fn configure(config: &mut Config, document: &Document, problems: &mut Problems) {
    let spec = config_spec(document);
    let server = spec.get("serverConfig");
    // v1beta1 has one switch for what v1beta2 has two fields for.
    let old_switch = match header(&document.root, "apiVersion").text_or("").ends_with("/v1beta1") {
        true => server.get("disableExternalCloudProvider"),
        false => {
            fields::report_unread(server, "disableExternalCloudProvider", "v1beta2", problems);
            Node::MISSING
        }
    };
    let is_external = old_switch.boolean() != Some(true);
    let name = server.get("cloudProviderName");
    let cloud = name.text().or(is_external.then_some("external")).filter(|name| !name.is_empty());
    let cloud = Vec::from_iter(cloud.map(|cloud| Item::derived(&format!("cloud-provider={cloud}"), name)));

    fields::copy(config, spec.get("agentConfig"), AGENT, problems);
    config.append("kubelet-arg", cloud.clone());
    if config.release.role == Role::Agent {
        for (field, _) in SERVER.split(' ').filter_map(|row| row.split_once('=')) {
            fields::report_unread(server, field, "a worker", problems);
        }
        return;
    }
    fields::copy(config, server, SERVER, problems);
    report_kept_ciphers(config, problems);
    config.append("kube-apiserver-arg", vec![Item::added("anonymous-auth=true"), Item::added(CIPHER_SUITES)]);
    config.append("kube-controller-manager-arg", cloud);
    config.append("cluster-init", vec![Item::added("true")]);
    let switch = server.get("disableCloudController");
    if switch.boolean().unwrap_or(is_external) {
        config.append("disable-cloud-controller", vec![Item::derived("true", switch)]);
    }
}

fn report_kept_ciphers(config: &Config, problems: &mut Problems) {
    let mut entries = config.entries(Component::ApiServer).map(Entry::parse);
    if let Some(entry) =
        entries.find(|entry| entry.is_plain("tls-cipher-suites") && entry.item.text != CIPHER_SUITES)
    {
        let message = "kube-apiserver will accept more cipher suites than these, because the k3s provider adds its own list";
        problems.add(Code::DefaultKept, entry.item.span, message).help(
            "to replace the provider's entries, write `kube-apiserver-arg` to a file in `config.yaml.d`",
        );
    }
}
