//! What the program that reads a document does about each kind of fault.

use super::Scalars;

#[derive(Clone, Copy)]
pub struct Consumer {
    /// Completes "…, because this must be text".
    pub refuses: &'static str,
    /// What happens to an unknown field. `None` if it is refused.
    pub on_unknown: Option<&'static str>,
    /// What happens to a repeated key. `None` if it is refused.
    pub on_duplicate: Option<&'static str>,
    /// Whether a key that overrides one merged with `<<` counts as repeated.
    pub strict_merges: bool,
    /// Whether its schema is known for every release, as a CRD does not change with Kubernetes.
    pub has_fixed_schema: bool,
    pub scalars: Scalars,
    /// How to give a flag twice.
    pub how_to_repeat: &'static str,
}

impl Consumer {
    pub const KUBEADM: Self = Self {
        refuses: "kubeadm will reject this file",
        on_unknown: Some("kubeadm will ignore it and go on"),
        on_duplicate: Some("kubeadm only warns, and keeps the last"),
        strict_merges: true,
        has_fixed_schema: false,
        scalars: Scalars::Kubernetes,
        how_to_repeat: "move to v1beta4, where this is a list, then check the order of the flags",
    };

    pub const KUBELET: Self = Self {
        refuses: "the kubelet will not start",
        on_unknown: Some("it will be ignored, with only a warning in the log"),
        on_duplicate: Some("the last is kept, with only a warning in the log"),
        ..Self::KUBEADM
    };

    pub const PROXY: Self = Self { refuses: "kube-proxy will not start", ..Self::KUBELET };

    pub const SCHEDULER: Self = Self {
        refuses: "kube-scheduler will not start",
        on_unknown: None,
        on_duplicate: None,
        ..Self::KUBEADM
    };

    pub const POD: Self = Self {
        refuses: "the kubelet will not run this Pod",
        on_unknown: Some("the kubelet will ignore it without a word"),
        on_duplicate: Some("the kubelet keeps the last without a word"),
        strict_merges: false,
        ..Self::KUBEADM
    };

    pub const CLUSTER_API: Self = Self {
        refuses: "the management cluster will refuse this object",
        on_unknown: None,
        on_duplicate: Some("kubectl keeps the last without a word, even with `--validate=strict`"),
        strict_merges: false,
        has_fixed_schema: true,
        scalars: Scalars::Kubernetes,
        how_to_repeat: "add the second one with a kubeadm patch in `files`; v1beta2 refuses a repeated name too",
    };

    /// A template after its ClusterClass has patched it.
    pub const PATCHED: Self =
        Self { refuses: "the management cluster will refuse the patched object", ..Self::CLUSTER_API };

    pub const RKE: Self = Self {
        refuses: "RKE will reject this file",
        on_unknown: Some("RKE drops it without a word"),
        on_duplicate: Some("RKE keeps the last without a word"),
        strict_merges: false,
        has_fixed_schema: true,
        scalars: Scalars::AsTyped,
        how_to_repeat: "keep the first one here, and put the others into `extra_args_array`",
    };

    /// With a `custom_config`, the whole file takes a detour through JSON.
    pub const RKE_THROUGH_JSON: Self = Self { scalars: Scalars::ThroughJson, ..Self::RKE };

    /// A file for the API server, which RKE decodes and writes anew.
    pub const RKE_FILE: Self = Self {
        refuses: "the cluster will not come up",
        scalars: Scalars::Kubernetes,
        has_fixed_schema: false,
        ..Self::RKE
    };

    pub const TERRAFORM: Self = Self {
        refuses: "Terraform will reject this file",
        on_unknown: None,
        on_duplicate: Some("Terraform keeps the last without a word"),
        scalars: Scalars::Terraform,
        ..Self::RKE
    };
}
