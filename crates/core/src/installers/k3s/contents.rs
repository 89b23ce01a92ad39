//! Which settings of k3s and RKE2 a link may keep.

use crate::model::Content::{Environment, Flags, Harmless, Secret, Variable};
use crate::model::{Content, Contents};

/// The wrappers hold the same settings. Those of S3 and of the VPN are left out, as many are credentials.
pub const SETTINGS: &[(Content, &str)] = &[
    (
        Flags,
        "etcd-arg helm-controller-arg kube-apiserver-arg kube-cloud-controller-arg kube-cloud-controller-manager-arg \
         kube-controller-arg kube-controller-manager-arg kube-proxy-arg kube-scheduler-arg kubelet-arg",
    ),
    (
        Environment,
        "cloud-controller-manager-extra-env etcd-extra-env kube-apiserver-extra-env kube-controller-manager-extra-env \
         kube-proxy-extra-env kube-scheduler-extra-env",
    ),
    // An external etcd's URL reaches a flag. That of an SQL database has its password.
    (Variable, "datastore-endpoint"),
    (Secret, "agent-token etcd-s3-access-key etcd-s3-secret-key etcd-s3-session-token token vpn-auth"),
    (
        Harmless,
        "advertise-address agent-token-file apiserver-bind-address bind-address cloud-controller-manager-extra-mount \
         cloud-provider-name cluster-cidr cluster-dns cluster-domain container-runtime-endpoint data-dir \
         datastore-cafile datastore-certfile datastore-keyfile default-local-storage-path default-runtime disable \
         etcd-extra-mount etcd-image etcd-snapshot-dir etcd-snapshot-schedule-cron flannel-backend flannel-iface \
         image-credential-provider-bin-dir image-credential-provider-config ingress-controller \
         kube-apiserver-extra-mount kube-apiserver-image kube-controller-manager-extra-mount \
         kube-controller-manager-image kube-proxy-extra-mount kube-proxy-image kube-scheduler-extra-mount \
         kube-scheduler-image node-external-ip node-ip node-label node-name node-taint pause-image \
         pod-security-admission-config-file private-registry profile resolv-conf secrets-encryption-provider server \
         service-cidr service-node-port-range snapshotter system-default-registry tls-san token-file vmodule \
         write-kubeconfig write-kubeconfig-group write-kubeconfig-mode",
    ),
];

pub static CONTENTS: Contents = Contents::new(&[
    SETTINGS,
    // A wrapper has the contents of these files in the same keys.
    &[(Harmless, "audit-policy-file cloud-provider-config config flannel-conf")],
    &[
        (Secret, "t K3S_AGENT_TOKEN K3S_TOKEN RKE2_AGENT_TOKEN RKE2_TOKEN"),
        (
            Harmless,
            "c d i o s INSTALL_K3S_CHANNEL INSTALL_K3S_VERSION INSTALL_RKE2_CHANNEL INSTALL_RKE2_EXEC \
             INSTALL_RKE2_TYPE INSTALL_RKE2_VERSION K3S_CLUSTER_INIT K3S_CONFIG_FILE K3S_DATA_DIR \
             K3S_KUBECONFIG_MODE K3S_NODE_NAME K3S_RESOLV_CONF K3S_TOKEN_FILE K3S_URL RKE2_CONFIG_FILE \
             RKE2_DATA_DIR RKE2_NODE_NAME RKE2_TOKEN_FILE RKE2_URL",
        ),
    ],
]);
