//! Which of the wrappers' fields a link may keep.

use super::kinds;
use crate::installers::cluster_api::contents::MACHINES;
use crate::installers::k3s::contents::SETTINGS;
use crate::installers::k3s::kinds::{CONFIG, split_path};
use crate::model::Content::{Document, Environment, File, Flags, Harmless, Private, Script, Secret};
use crate::model::{Contents, OBJECT};
use crate::rules::files::kinds::AUDIT_POLICY;

/// For the Cluster and for Terraform. Charts, manifests and registries often have credentials.
pub static RANCHER: Contents = Contents::new(&[
    OBJECT,
    &[
        (
            Document(&kinds::SETTINGS),
            "machineGlobalConfig machineSelectorConfig.config machine_global_config machine_selector_config.config",
        ),
        (Environment, "agentEnvVars agent_env_vars"),
        (Private, "additionalManifest additional_manifest chartValues chart_values userdata"),
        (
            Harmless,
            "controlPlaneConcurrency defaultPodSecurityAdmissionConfigurationTemplateName \
             default_pod_security_admission_configuration_template_name effect k8sDistro k8s_distro kubernetesVersion \
             kubernetes_version matchExpressions.key matchExpressions.values matchLabels.* match_expressions.key \
             match_expressions.values match_labels.* operator workerConcurrency",
        ),
    ],
]);

pub static RANCHER_SETTINGS: Contents = Contents::new(&[
    SETTINGS,
    &[
        (Document(&AUDIT_POLICY), "audit-policy-file"),
        (Secret, "cloud-provider-config"),
        (Private, "flannel-conf"),
    ],
]);

pub static PROVIDERS: Contents = Contents::new(&[
    OBJECT,
    MACHINES,
    &[
        (
            Flags,
            "extraArgs kubeAPIServerArg kubeControllerManagerArgs kubeProxyArgs kubeSchedulerArgs kubeletArgs",
        ),
        (Environment, "extraEnv"),
        (
            File(|path, _| split_path(path).filter(|_| path.starts_with("/etc/rancher/")).map(|_| &CONFIG)),
            "content",
        ),
        (Script, "preRKE2Commands postRKE2Commands preK3sCommands postK3sCommands additionalUserData"),
        (
            Harmless,
            "advertiseAddress advertisePort bindAddress cloudProviderName clusterCidr clusterDNS clusterDomain \
             containerRuntimeEndpoint dataDir disableComponents extraMounts.* httpsListenPort nodeLabels nodeName \
             nodeTaints owner path permissions podSecurityAdmissionConfigFile registrationAddress secret.key serviceCidr \
             serviceNodePortRange snapshotter tlsSan",
        ),
    ],
]);
