use kubeargs_core::{Options, Source, Suggestions, suggest};

const CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";

/// `^` marks the cursor.
fn at(text: &str, version: &str) -> Suggestions {
    let before = text.split('^').next().unwrap();
    let mut options = Options::default();
    options.kubernetes_version = version.parse().ok();
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    suggest(&Source::new("", text.replace('^', "")), &options, line, column)
}

fn offers(text: &str, version: &str, label: &str) -> bool {
    at(text, version).items.iter().any(|item| item.label == label)
}

#[test]
fn flag_names_follow_the_component_and_the_release() {
    let text = format!("{CLUSTER}apiServer:\n  extraArgs:\n  - name: clo^\n");
    assert!(offers(&text, "1.32", "cloud-provider"));
    assert!(!offers(&text, "1.33", "cloud-provider"));
    assert!(offers("scheduler:\n  extraArgs:\n    v: \"2\"\n    lea^", "", "leader-elect"));
    assert!(offers("command:\n- kube-scheduler\n- --lea^", "", "leader-elect"));
}

#[test]
fn values_follow_the_flag() {
    assert!(offers("apiServer:\n  extraArgs:\n  - name: feature-gates\n    value: \"A=true,^", "", "KMSv1"));
    assert!(offers("apiServer:\n  extraArgs:\n    tls-min-version: V^", "", "VersionTLS12"));
    assert!(offers("kube-apiserver --authorization-mode=Node,R^", "", "RBAC"));
    assert!(offers("kind: KubeletConfiguration\nfeatureGates:\n  Ro^", "", "RotateKubeletServerCertificate"));
}

#[test]
fn fields_follow_the_schema() {
    assert!(offers(&format!("{CLUSTER}networking:\n  po^"), "", "podSubnet"));
    assert!(offers(&format!("{CLUSTER}apiServer:\n  extraVolumes:\n  - name: a\n    mo^"), "", "mountPath"));
    assert!(offers("kind: KubeadmConfig\nspec:\n  format: ^", "", "ignition"));
    assert!(offers("services:\n  kube-api:\n    ex^", "", "extra_args_array"));
    assert!(offers("resource \"rancher2_cluster\" \"a\" {\n  rke_config {\n    ser^", "", "services"));
}

#[test]
fn the_word_under_the_cursor_is_described() {
    let found = at("apiServer:\n  extraArgs:\n    event^-ttl: 2h", "");
    let facts = &found.items.iter().find(|item| item.label == found.word).unwrap().facts;
    assert_eq!(found.column, 5);
    assert_eq!(
        facts,
        &[
            "duration",
            "default `1h0m0s`",
            "repeated: the last value wins",
            "in 1.29 to 1.37 (measured up to 1.34)"
        ]
    );
}

#[test]
fn a_kind_cluster_and_its_patches_have_their_own_suggestions() {
    let cluster = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
    assert!(offers(&format!("{cluster}nodes:\n- role: worker\n  ex^"), "", "extraMounts"));
    assert!(offers(&format!("{cluster}nodes:\n- role: ^"), "", "worker"));
    assert!(offers(&format!("{cluster}featureGates:\n  Ima^"), "", "ImageVolume"));
    let patch = format!("{cluster}kubeadmConfigPatches:\n- |\n  kind: ClusterConfiguration\n");
    assert!(offers(&format!("{patch}  api^\nnodes: []\n"), "", "apiServer"));
    assert!(offers(&format!("{patch}  scheduler:\n    extraArgs:\n      lea^"), "", "leader-elect"));
    assert!(offers(&format!("{patch}  ---\n  kind: KubeletConfiguration\n  max^"), "", "maxPods"));
    assert!(!offers(&format!("{patch}  featureGates:\n    Ima^"), "", "ImageVolume"));
    assert!(offers(&format!("{patch}networking:\n  ip^"), "", "ipFamily"));
}
