//! The configs in the Examples menu. Each shows one real mistake.

use kubeargs_core::{SecondSide, Snapshot, Source};

pub struct Example {
    pub title: &'static str,
    pub description: &'static str,
    path: &'static str,
    text: &'static str,
    /// The name and the text of a second file.
    beside: Option<(&'static str, &'static str)>,
    version: &'static str,
    /// The text and the version to compare with.
    compare_with: Option<(&'static str, &'static str)>,
}

macro_rules! example {
    ($file:literal, $title:literal, $description:literal) => {
        Example {
            title: $title,
            description: $description,
            path: $file,
            text: include_str!(concat!("../examples/", $file)),
            beside: None,
            version: "",
            compare_with: None,
        }
    };
}

/// A new visitor sees the first one.
pub const EXAMPLES: &[Example] = &[
    example!(
        "duplicate-issuer.yaml",
        "Cluster API: a duplicate issuer",
        "A map can have each key only once, and kubectl silently keeps the last."
    ),
    example!(
        "issuer-by-patch.yaml",
        "Cluster API: a patch only on the first node",
        "Joining nodes don't inherit the init config, so they never get the second issuer."
    ),
    example!(
        "unmounted-policy.yaml",
        "Cluster API: an audit policy that does nothing",
        "The policy file isn't mounted into the Pod, and a typo makes one rule match everyone."
    ),
    example!(
        "class-patch.yaml",
        "ClusterClass: a patch that prints a number",
        "A template's output is parsed as YAML, and `add` overwrites the existing flags."
    ),
    example!(
        "sorted-issuers.yaml",
        "kubeadm: the wrong issuer signs",
        "Many releases sort repeated flags by value. Compare with the latest 1.34 patch."
    ),
    Example {
        beside: Some(("kube-apiserver0+json.yaml", include_str!("../examples/patched-twice.patch.yaml"))),
        ..example!(
            "patched-twice.yaml",
            "kubeadm: a patch that overrides a flag",
            "The patch in the second tab adds the flag again, and the last value wins."
        )
    },
    example!(
        "misplaced-args.yaml",
        "kubeadm: wrong indentation",
        "kubeadm warns, drops the field, and builds the cluster without your flags."
    ),
    Example {
        compare_with: Some(("", "1.34.3")),
        ..example!(
            "removed-flag.yaml",
            "kubeadm: what breaks on upgrade",
            "Today this works with a warning. On 1.34 the API server won't start."
        )
    },
    Example {
        compare_with: Some((include_str!("../examples/hand-edit.txt"), "")),
        ..example!(
            "hand-edit.yaml",
            "ps output: a manual edit",
            "The next upgrade regenerates the manifests, and flags that were added by hand are lost."
        )
    },
    example!(
        "kind-replaced-gates.yaml",
        "kind: a patch that drops a feature gate",
        "A patch's flag replaces the one that kind builds, and a worker ignores an InitConfiguration."
    ),
    example!(
        "k3s-lost-entries.yaml",
        "k3s: a lost default and a lost entry",
        "`name=` replaces the default, and an entry without `=` makes the kubelet lose the next one."
    ),
    example!(
        "rke2-drop-in.txt",
        "RKE2: a drop-in that turns off single sign-on",
        "Without `+`, a key in a drop-in replaces the whole list."
    ),
    example!(
        "rancher-lost-flags.yaml",
        "Rancher: flags that never arrive",
        "Rancher drops a key that ends in `+`, and a selector's list replaces the global one."
    ),
    example!(
        "static-pod.yaml",
        "Static Pod: a boolean flag split in two",
        "A boolean flag takes a value only after `=`, so `false` becomes a stray argument."
    ),
    Example {
        version: "1.30.3",
        ..example!(
            "plain-secrets.yaml",
            "Encryption: Secrets in plain text",
            "Up to 1.30, a wrongly indented file loads without any warning, and nothing is encrypted."
        )
    },
    Example {
        compare_with: Some((include_str!("../examples/rotation-after.yaml"), "")),
        ..example!(
            "rotation-before.yaml",
            "Encryption: a key replaced in one step",
            "The API server reloads this without an error, but then can't read existing Secrets."
        )
    },
    example!(
        "talos-issuer.yaml",
        "Talos: an issuer that replaces the default",
        "`talosctl validate` accepts this, but existing tokens stop working and the CA file isn't mounted."
    ),
    example!(
        "rke-array.yaml",
        "RKE: a new issuer that never signs",
        "`extra_args_array` only appends, so the default `rke` stays first."
    ),
    example!(
        "terraform-default-twice.tf",
        "Terraform: the default issuer repeated",
        "RKE already adds `rke`, and the API server won't start with a duplicate issuer."
    ),
];

impl Example {
    pub fn has_file(&self, name: &str) -> bool {
        name == self.file_name() || self.beside.is_some_and(|(beside, _)| name == beside)
    }

    fn file_name(&self) -> &'static str {
        match self.path.rsplit('.').next() {
            Some("tf") => "example.tf",
            Some("txt") => "example.sh",
            _ => "example.yaml",
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        (snapshot.name, snapshot.text) = (self.file_name().to_owned(), self.text.to_owned());
        snapshot.other_files.extend(self.beside.map(|(name, text)| Source::new(name, text)));
        snapshot.options.kubernetes_version = self.version.parse().ok();
        if let Some((text, version)) = self.compare_with {
            let side = snapshot.comparison.get_or_insert_with(SecondSide::default);
            (side.text, side.kubernetes_version) = (text.to_owned(), version.parse().ok());
        }
        snapshot
    }
}
