//! The node's role, name, labels and taints.

use super::Validator;
use crate::base::go::label;
use crate::base::go::text::decode_base64;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quote;
use crate::secrets::stand_in;
use crate::syntax::{Node, placeholder};

const CONTROL_PLANE_KINDS: &str = "KubeAPIServerConfig KubeAdmissionControlConfig KubeAggregatorCAConfig \
    KubeAuditPolicyConfig KubeAuthenticationConfig KubeAuthorizerConfig KubeControllerManagerConfig KubeCoreDNSConfig \
    KubeEtcdEncryptionConfig KubeFlannelCNIConfig KubeProxyConfig KubeSchedulerConfig KubeServiceAccountConfig \
    KubeTalosAPIAccessConfig";

const SHORTEST_KEY: usize = 100;

const ROLES: &str =
    "os:admin os:operator os:reader os:etcd:backup os:image:verifier os:meta:writer os:impersonator";

pub fn check(validator: &mut Validator) {
    let config = validator.config;
    if config.at("persist").boolean() == Some(false) {
        validator.reject(config.at("persist"), "`persist` can't be turned off");
    }
    let install = config.at("machine.install");
    if config.is_on("machine.install.grubUseUKICmdline") && !install.get("extraKernelArgs").items().is_empty()
    {
        let message = "on bare metal, Talos will reject this config, because `grubUseUKICmdline` is `true`";
        validator.problems.at(Code::SuspiciousValue, install.get("extraKernelArgs"), message);
    }
    let access = config.at("KubeTalosAPIAccessConfig machine.features.kubernetesTalosAPIAccess");
    if access.get("kind").is_written() || access.get("enabled").boolean() == Some(true) {
        validator.require(
            access.get("allowedRoles"),
            &|role| ROLES.split(' ').any(|own| own == role),
            "a role",
        );
    }
    check_host_name(validator, config.at("HostnameConfig"));
    let is_taint = |text: &str| {
        let (value, effect) = text.split_once(':').unwrap_or(("", text));
        label::is_value(value) && matches!(effect, "NoSchedule" | "PreferNoSchedule" | "NoExecute")
    };
    let (labels, taints) = (
        config.at("KubeNodeConfig.labels machine.nodeLabels"),
        config.at("KubeNodeConfig.taints machine.nodeTaints"),
    );
    labels
        .children()
        .for_each(|value| validator.require(value, &label::is_value, "a valid value for a label"));
    let effect = "an effect such as `NoSchedule`, or `value:effect`";
    for value in taints.children() {
        validator.require(value, &is_taint, effect);
        if value.is("") || value.is_null() && !config.is_excerpt {
            validator.reject(value, &format!("a taint needs {effect}"));
        }
    }
    let annotations = config.at("KubeNodeConfig.annotations machine.nodeAnnotations");
    for entry in [labels, taints, annotations].into_iter().flat_map(Node::entries) {
        if !label::is_key(&entry.name) && !placeholder::is_in(&entry.name) {
            validator.reject(&entry.node, &format!("{} is not a valid key", quote(&entry.name)));
        }
    }
}

pub fn check_worker(validator: &mut Validator) {
    let config = validator.config;
    let role = config.at("machine.type");
    let mut refuse = |node: &Node, name: &str| {
        let problem = validator.reject(node, &format!("`{name}` is only for control-plane nodes"));
        problem.related(role.key, "this is a worker");
        problem
            .notes
            .extend(role.is_null().then(|| "a config without `machine.type` is for a worker".to_owned()));
    };
    for kind in CONTROL_PLANE_KINDS.split(' ') {
        config.all(kind).for_each(|root| refuse(root.get("kind"), kind));
    }
    if config.at("cluster.etcd").is_map() {
        refuse(config.at("cluster.etcd"), "cluster.etcd");
    }
    // What is left of a key that was stripped is no PEM. A link's stand-in keeps a key's length.
    let is_key = |text: &str| {
        decode_base64(text).is_some_and(|key| key.starts_with(b"-----BEGIN"))
            || stand_in::is_one(text) && text.len() > SHORTEST_KEY
    };
    for path in ["machine.ca.key", "cluster.ca.key"] {
        if config.at(path).text().is_some_and(is_key) {
            refuse(config.at(path), path);
        }
    }
    if config.is_on("machine.features.kubernetesTalosAPIAccess.enabled") {
        refuse(config.at("machine.features.kubernetesTalosAPIAccess"), "kubernetesTalosAPIAccess");
    }
    for device in
        config.at("machine.network.interfaces").items().iter().filter(|device| device.get("vip").is_map())
    {
        refuse(device.get("vip"), "vip");
    }
}

fn check_host_name(validator: &mut Validator, document: &Node) {
    let (name, auto) = (document.get("hostname"), document.get("auto"));
    validator.require(auto, &|text| ["stable", "off"].contains(&&*text.to_lowercase()), "`stable` or `off`");
    let is_name = |text: &str| {
        text.len() <= 253 && text.split('.').next().is_some_and(|host| (1..=63).contains(&host.len()))
    };
    validator.require(name, &is_name, "a host name");
    if name.set_text().is_some() && auto.is("stable") {
        validator
            .reject(name, "`hostname` conflicts with `auto: stable`")
            .related(auto.key, "set here")
            .help("write `auto: off`");
    } else if document.is_map()
        && validator.config.is_whole
        && name.set_text().is_none()
        && auto.text_or("off") == "off"
    {
        validator.reject(document.get("kind"), "HostnameConfig needs `hostname` or `auto: stable`");
    }
}
