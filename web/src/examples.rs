//! The configurations of the Examples menu. Each shows one real mistake.

use kubeargs_core::{SecondSide, Snapshot};

pub struct Example {
    pub title: &'static str,
    pub lesson: &'static str,
    text: &'static str,
    version: &'static str,
    /// The text and the version of a second side.
    against: Option<(&'static str, &'static str)>,
}

macro_rules! example {
    ($file:literal, $title:literal, $lesson:literal) => {
        Example {
            title: $title,
            lesson: $lesson,
            text: include_str!(concat!("../examples/", $file)),
            version: "",
            against: None,
        }
    };
}

/// The first one greets a new visitor.
pub const EXAMPLES: &[Example] = &[
    example!(
        "duplicate-issuer.yaml",
        "Cluster API: an issuer twice",
        "A map holds each name once, and kubectl keeps the last without a word."
    ),
    example!(
        "issuer-by-patch.yaml",
        "Cluster API: a patch only on the first node",
        "Init and join inherit nothing from each other, so later nodes lack the second issuer."
    ),
    example!(
        "unmounted-policy.yaml",
        "Cluster API: an audit policy that does nothing",
        "A file on the machine is not in the Pod, and one typo makes a rule match everyone."
    ),
    example!(
        "class-patch.yaml",
        "ClusterClass: a patch that prints a number",
        "A template's output is read as YAML, and `add` throws away the flags that were there."
    ),
    example!(
        "sorted-issuers.yaml",
        "kubeadm: the wrong issuer signs",
        "Many releases sort repeated flags by value. Try 1.34's newest patch."
    ),
    example!(
        "misplaced-args.yaml",
        "kubeadm: a wrong indent",
        "kubeadm warns, drops the field, and builds the cluster without your flags."
    ),
    Example {
        against: Some(("", "1.34.3")),
        ..example!(
            "removed-flag.yaml",
            "kubeadm: what breaks on upgrade",
            "Today this works with a warning. On 1.34 the API server does not come back."
        )
    },
    Example {
        against: Some((include_str!("../examples/hand-edit.txt"), "")),
        ..example!(
            "hand-edit.yaml",
            "ps line: a hand edit",
            "The next upgrade writes the manifests anew, and erases what only they hold."
        )
    },
    example!(
        "static-pod.yaml",
        "Static Pod: a boolean in two items",
        "A boolean takes its value only after `=`, so `false` is left over."
    ),
    Example {
        version: "1.30.3",
        ..example!(
            "plain-secrets.yaml",
            "Encryption: Secrets in plain text",
            "Up to 1.30 a wrong indent loads without a word, and nothing is encrypted."
        )
    },
    Example {
        against: Some((include_str!("../examples/rotation-after.yaml"), "")),
        ..example!(
            "rotation-before.yaml",
            "Encryption: a key swapped in one step",
            "The API server reloads this as a success, and can then read no Secret."
        )
    },
    example!(
        "rke-array.yaml",
        "RKE: a new issuer that never signs",
        "`extra_args_array` only appends, so the default `rke` stays first."
    ),
    example!(
        "terraform-default-twice.tf",
        "Terraform: the default given twice",
        "`rke` is already there, and a repeated issuer stops the API server."
    ),
];

impl Example {
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        snapshot.text = self.text.to_owned();
        snapshot.options.kubernetes_version = self.version.parse().ok();
        if let Some((text, version)) = self.against {
            let side = snapshot.comparison.get_or_insert_with(SecondSide::default);
            (side.text, side.kubernetes_version) = (text.to_owned(), version.parse().ok());
        }
        snapshot
    }
}
