//! A document next to the fields of the main document that it replaces.

use super::Validator;
use crate::installers::talos::kinds::COMPONENT_KEYS;

/// Besides each component's section.
const REPLACED: [(&str, &str); 22] = [
    ("DiscoveryIdentityConfig", "cluster.id cluster.secret"),
    ("DiscoveryServiceConfig", "cluster.discovery"),
    ("HostnameConfig", "machine.network.hostname"),
    ("KubeAPIServerCAConfig", "cluster.ca"),
    ("KubeAPIServerConfig", "cluster.controlPlane.localAPIServerPort"),
    ("KubeAdmissionControlConfig", "cluster.apiServer.admissionControl.0"),
    ("KubeAggregatorCAConfig", "cluster.aggregatorCA"),
    ("KubeAuditPolicyConfig", "cluster.apiServer.auditPolicy"),
    // Talos looks at the admission plugins here too, and not at `authorizationConfig`.
    ("KubeAuthorizerConfig", "cluster.apiServer.admissionControl.0"),
    ("KubeClusterConfig", "cluster.clusterName cluster.controlPlane.endpoint"),
    ("KubeControllerManagerConfig", "machine.controlPlane.controllerManager"),
    ("KubeCoreDNSConfig", "cluster.coreDNS"),
    ("KubeCredentialProviderConfig", "machine.kubelet"),
    ("KubeEtcdEncryptionConfig", "cluster.secretboxEncryptionSecret cluster.aescbcEncryptionSecret"),
    ("KubeFlannelCNIConfig", "cluster.network"),
    ("KubeNetworkConfig", "cluster.network"),
    (
        "KubeNodeConfig",
        "cluster.allowSchedulingOnControlPlanes cluster.allowSchedulingOnMasters machine.kubelet.skipNodeRegistration \
         machine.kubelet.registerWithFQDN machine.kubelet.nodeIP machine.nodeLabels machine.nodeAnnotations \
         machine.nodeTaints",
    ),
    ("KubePrismConfig", "machine.features.kubePrism"),
    ("KubeSchedulerConfig", "machine.controlPlane.scheduler"),
    ("KubeServiceAccountConfig", "cluster.serviceAccount"),
    ("KubeTalosAPIAccessConfig", "machine.features.kubernetesTalosAPIAccess"),
    ("UnattendedInstallConfig", "machine.install"),
];

pub fn check(validator: &mut Validator) {
    let config = validator.config;
    for (kind, paths) in COMPONENT_KEYS.iter().map(|keys| (keys.document, keys.section)).chain(REPLACED) {
        let document = config.at(kind).get("kind");
        for path in paths.split(' ').filter(|_| document.is_written()) {
            let name = path.trim_end_matches(".0");
            if config.at(name).is_written() && config.main.has_any(&[path]) {
                validator
                    .reject(document, &format!("{kind} conflicts with `{name}`"))
                    .related(config.at(name).key, "the older field is here")
                    .help("keep only one of them");
            }
        }
    }
    let stable = config.at("machine.features.stableHostname");
    if stable.boolean() == Some(true) && config.at("HostnameConfig").is_map() {
        validator.reject(stable, "this conflicts with HostnameConfig");
    }
}
