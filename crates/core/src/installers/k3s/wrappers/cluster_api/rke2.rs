//! What the RKE2 provider writes to `config.yaml`, and what its webhook rejects.

use super::{config_spec, fields};
use crate::diagnostic::{Problems, UncheckedKind};
use crate::installers::cluster_api::CONSUMER;
use crate::installers::cluster_api::render::{Placement, network_of};
use crate::installers::k3s::config::{Config, Item};
use crate::installers::k3s::release::Role;
use crate::installers::k3s::wrappers::kinds::RKE2_CONTROL_PLANE;
use crate::model::Document;
use crate::syntax::Node;

pub const NAME: &str = "the RKE2 provider";

const SERVER: &str = "advertiseAddress=advertise-address bindAddress=bind-address clusterDNS=cluster-dns \
    clusterDomain=cluster-domain etcd.customConfig.extraArgs=etcd-arg etcd.customConfig.extraMounts=etcd-extra-mount \
    etcd.exposeMetrics=etcd-expose-metrics kubeAPIServer.extraArgs=kube-apiserver-arg \
    kubeAPIServer.extraMounts=kube-apiserver-extra-mount kubeControllerManager.extraArgs=kube-controller-manager-arg \
    kubeControllerManager.extraMounts=kube-controller-manager-extra-mount kubeScheduler.extraArgs=kube-scheduler-arg \
    kubeScheduler.extraMounts=kube-scheduler-extra-mount secretsEncryption.provider=secrets-encryption-provider \
    serviceNodePortRange=service-node-port-range tlsSan=tls-san disableComponents.pluginComponents=disable \
    etcd.customConfig.extraEnv=etcd-extra-env kubeAPIServer.extraEnv=kube-apiserver-extra-env \
    kubeControllerManager.extraEnv=kube-controller-manager-extra-env kubeScheduler.extraEnv=kube-scheduler-extra-env";

const AGENT: &str = "cisProfile=profile containerRuntimeEndpoint=container-runtime-endpoint dataDir=data-dir \
    kubeProxy.extraArgs=kube-proxy-arg kubeProxy.extraMounts=kube-proxy-extra-mount kubelet.extraArgs=kubelet-arg \
    nodeLabels=node-label nodeTaints=node-taint podSecurityAdmissionConfigFile=pod-security-admission-config-file \
    protectKernelDefaults=protect-kernel-defaults kubeProxy.extraEnv=kube-proxy-extra-env";

const UNREAD: &str = "serverConfig.cloudControllerManager.extraArgs serverConfig.cloudControllerManager.overrideImage \
    serverConfig.pauseImage agentConfig.kubelet.extraEnv agentConfig.kubelet.extraMounts \
    agentConfig.kubelet.overrideImage agentConfig.nodeName";

/// A reference to a Secret or a ConfigMap, the setting that it leads to, and the value of that.
const REFERENCES: [(&str, &str, &str); 5] = [
    ("serverConfig.auditPolicySecret", "audit-policy-file", "/etc/rancher/rke2/audit-policy.yaml"),
    ("serverConfig.externalDatastoreSecret", "datastore-endpoint", "<from the Secret>"),
    ("agentConfig.resolvConf", "resolv-conf", "/etc/rancher/rke2/resolv.conf"),
    (
        "agentConfig.imageCredentialProviderConfigMap",
        "image-credential-provider-config",
        "/etc/rancher/rke2/credential-config.yaml",
    ),
    (
        "agentConfig.imageCredentialProviderConfigMap",
        "image-credential-provider-bin-dir",
        "<from the ConfigMap>",
    ),
];

pub fn configure(config: &mut Config, document: &Document, placement: &Placement, problems: &mut Problems) {
    let spec = config_spec(document);
    validate(document, problems);
    fields::report_unread(spec, UNREAD, NAME, problems);
    fields::copy(config, spec.get("agentConfig"), AGENT, problems);
    let is_server = config.release.role == Role::Server;
    if is_server {
        fields::copy(config, spec.get("serverConfig"), SERVER, problems);
        take_ranges(config, placement);
        let (multus, cni) = (spec.at("serverConfig.cniMultusEnable"), spec.at("serverConfig.cni"));
        // The schema and the webhook reject anything else.
        if cni.is_unknown() || matches!(cni.text_or(""), "none" | "calico" | "canal" | "cilium") {
            let first = (multus.boolean() == Some(true)).then(|| Item::derived("multus", multus));
            config.append("cni", first.into_iter().chain([Item::written(cni.text_or(""), cni)]).collect());
        }
        for item in spec.at("serverConfig.disableComponents.kubernetesComponents").items() {
            let switch = match item.text_or("") {
                "kubeProxy" => "disable-kube-proxy",
                "scheduler" => "disable-scheduler",
                "cloudController" => "disable-cloud-controller",
                _ => continue,
            };
            config.append(switch, vec![Item::derived("true", item)]);
        }
    }
    // Workers get their control plane's cloud provider.
    let server = if is_server { spec } else { placement.control_plane.map_or(Node::MISSING, config_spec) };
    fields::copy(config, server.get("serverConfig"), "cloudProviderName=cloud-provider-name", problems);
    let cloud = (
        "serverConfig.cloudProviderConfigMap",
        "cloud-provider-config",
        "/etc/rancher/rke2/cloud-provider-config",
    );
    for (owner, (path, name, value)) in REFERENCES.map(|row| (spec, row)).into_iter().chain([(server, cloud)])
    {
        let reference = owner.at(path);
        if reference.is_map() {
            let file = value.strip_prefix("/etc/rancher/rke2/").map(|file| (file, Node::MISSING.clone()));
            config.append(name, vec![Item { span: reference.key, file, ..Item::derived(value, reference) }]);
            problems.not_checked(UncheckedKind::File, reference.key, format!("what `{path}` refers to"));
        }
    }
}

pub fn take_ranges(config: &mut Config, placement: &Placement) {
    let network = network_of(placement.cluster.map_or(Node::MISSING, |cluster| &cluster.root));
    for (name, field) in [("cluster-cidr", &network.pod_subnet), ("service-cidr", &network.service_subnet)] {
        config.append(name, Vec::from_iter(field.set_text().map(|ranges| Item::written(ranges, field))));
    }
}

fn validate(document: &Document, problems: &mut Problems) {
    let spec = config_spec(document);
    let mut reject =
        |field: &Node, reason: &str| CONSUMER.reject(problems, field, reason).is_before_boot = true;
    let user_data = spec.at("agentConfig.additionalUserData");
    if !user_data.get("config").is_null() && !user_data.get("data").is_null() {
        reject(user_data, "`additionalUserData` can have `config` or `data`, but not both");
    }
    for file in spec.get("files").items() {
        let source = file.get("contentFrom");
        if !source.get("secret").is_null() && !source.get("configMap").is_null() {
            reject(source, "`contentFrom` can have `secret` or `configMap`, but not both");
        }
        if spec.at("agentConfig.format").is("ignition")
            && file.get("encoding").text_or("").starts_with("gzip")
        {
            reject(file.get("encoding"), "a file can't be compressed if `format` is `ignition`");
        }
    }
    // A patch may complete a template.
    if !document.is(&RKE2_CONTROL_PLANE) || document.partial {
        return;
    }
    let (multus, method) = (spec.at("serverConfig.cniMultusEnable"), spec.get("registrationMethod"));
    if multus.boolean() == Some(true) && spec.at("serverConfig.cni").set_text().is_none() {
        reject(multus, "`cniMultusEnable` needs a `cni`");
    }
    if method.is("address") && spec.get("registrationAddress").set_text().is_none() {
        reject(method, "this method needs a `registrationAddress`");
    }
    if spec.get("replicas").integer().is_some_and(|count| count < 1) {
        reject(spec.get("replicas"), "`replicas` must be at least 1");
    }
}
