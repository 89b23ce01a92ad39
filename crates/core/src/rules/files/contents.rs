//! Which fields of the components' own files a link may keep.

use super::kinds::ADMISSION;
use crate::model::Content::{Document, Harmless, Secret};
use crate::model::{Contents, OBJECT};

pub static OF_SERVER: Contents = Contents::new(&[
    OBJECT,
    &[
        (Secret, "secret keys.*"),
        (Harmless, "keys.name"),
        (Document(&ADMISSION), "configuration"),
        (
            Harmless,
            "apiGroup audienceMatchPolicy audiences audit audit-version caBundle certificateAuthority claim \
             clientCert clientKey discoveryURL egressSelectorType endpoint enforce enforce-version expression \
             extra.key failurePolicy group groups kubeConfigFile level matchConditionSubjectAccessReviewVersion \
             matchContains message namespaces nonResourceURLs omitStages operator path \
             podNodeSelectorPluginConfig.* prefix proxyProtocol requiredValue resource resourceNames resources \
             runtimeClasses scopeName staticManifestsDir subjectAccessReviewVersion type udsName url userGroups \
             usernames users valueExpression values verbs warn warn-version",
        ),
    ],
]);

pub static OF_COMPONENTS: Contents = Contents::new(&[
    OBJECT,
    &[
        (Secret, "staticPodURLHeader keyData"),
        (Harmless, "acceptContentTypes contentType featureGates.* filePattern format kubeconfig mode"),
        (Harmless, KUBELET),
        (Harmless, PROXY),
        (Harmless, SCHEDULER),
    ],
]);

const KUBELET: &str = "address allowedUnsafeSysctls cgroupDriver cgroupRoot clientCAFile clusterDNS clusterDomain \
    configMapAndSecretChangeDetectionStrategy containerLogMaxSize containerRuntimeEndpoint cpuManagerPolicy \
    cpuManagerPolicyOptions.* effect endpoint enforceNodeAllocatable evictionHard.* evictionMinimumReclaim.* \
    evictionSoft.* evictionSoftGracePeriod.* hairpinMode healthzBindAddress imagePullCredentialsVerificationPolicy \
    imageServiceEndpoint kubeReserved.* kubeReservedCgroup kubeletCgroups limits.* memoryManagerPolicy memoryReservationPolicy defaultPodSysctls.* podCIDR \
    podLogsDir preloadedImagesVerificationAllowlist providerID qosReserved.* registerWithTaints.key \
    registerWithTaints.value reservedSystemCPUs resolvConf showHiddenMetricsForVersion staticPodPath staticPodURL \
    swapBehavior systemCgroups systemReserved.* systemReservedCgroup tlsCertFile tlsCipherSuites tlsMinVersion \
    tlsPrivateKeyFile topologyManagerPolicy topologyManagerPolicyOptions.* topologyManagerScope volumePluginDir";

const PROXY: &str = "bindAddress bridgeInterface clusterCIDR detectLocalMode excludeCIDRs hostnameOverride \
    interfaceNamePrefix metricsBindAddress networkName nodePortAddresses portRange rootHnsEndpointName scheduler \
    sourceVip";

const SCHEDULER: &str = "bindVerb caData caFile certData certFile defaultingType filterVerb ignoredResourceGroups \
    ignoredResources keyFile matchExpressions.key matchFields.key matchLabelKeys matchLabels.* nodeAffinityPolicy \
    nodeTaintsPolicy operator preemptVerb prioritizeVerb resourceLock resourceName resourceNamespace schedulerName \
    serverName topologyKey type urlPrefix values whenUnsatisfiable";
