//! What the program that reads a document does about each kind of fault.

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
    pub timeless: bool,
}

impl Consumer {
    pub const KUBEADM: Self = Self {
        refuses: "kubeadm will reject this file",
        on_unknown: Some("kubeadm will ignore it and go on"),
        on_duplicate: Some("kubeadm only warns, and keeps the last"),
        strict_merges: true,
        timeless: false,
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
        timeless: true,
    };
}
