//! Which settings of k3s and RKE2 a link may keep.

use crate::model::Content::{Command, Environment, Flags, Harmless, Secret};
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
    &[(Command, "words"), (Harmless, "program role version")],
]);
