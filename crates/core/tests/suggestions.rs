#[path = "support/completion.rs"]
mod completion;

use kubeargs_core::{Options, Source, Suggestions, suggest};

const CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const OLD_CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\n";
const KIND: &str = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
const ARGS: &str = "apiServer:\n  extraArgs:\n";

/// `^` marks the cursor.
fn at(text: &str, version: &str) -> Suggestions {
    let mut options = Options::default();
    options.kubernetes_version = version.parse().ok();
    completion::suggest_at(&text.replace('^', ""), text.find('^').unwrap(), &options)
}

fn offers(text: &str, version: &str, label: &str) -> bool {
    at(text, version).items.iter().any(|item| item.label == label && item.completion.is_some())
}

fn labels(text: &str) -> Vec<String> {
    at(text, "").items.into_iter().filter(|item| item.completion.is_some()).map(|item| item.label).collect()
}

/// Each case is the text after `start`, the label to accept, and what that text becomes. Two `^` mark a selection.
#[track_caller]
fn check(start: &str, cases: &[(&str, &str, &str)]) {
    for (typed, label, expected) in cases {
        let text = format!("{start}{typed}");
        let item = at(&text, "").items.into_iter().find(|item| item.label == *label);
        let found =
            item.and_then(|item| item.completion).unwrap_or_else(|| panic!("no `{label}` in\n{text}"));
        let (mut result, cursor) = completion::apply(&text.replace('^', ""), text.find('^').unwrap(), &found);
        if found.selected > 0 {
            result.insert(cursor + found.selected, '^');
        }
        result.insert(cursor, '^');
        assert_eq!(result, format!("{start}{expected}"));
    }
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

#[test]
fn a_map_of_flags_gets_keys_and_strings() {
    check(
        &format!("{OLD_CLUSTER}{ARGS}    "),
        &[
            ("audit-log-max^age: \"1\"", "audit-log-maxsize", "audit-log-maxsize^: \"1\""),
            ("'prof^': x", "profiling", "'profiling'^: x"),
            ("prof^", "profiling", "profiling: \"^\""),
            ("--prof^ # why", "profiling", "profiling: \"^\" # why"),
            ("prof^\n    v: \"2\"", "profiling", "profiling: \"^\"\n    v: \"2\""),
            ("profiling: f^", "false", "profiling: \"false\"^"),
            ("profiling:^", "false", "profiling: \"false\"^"),
            ("profiling: ^# why", "false", "profiling: \"false\"^ # why"),
            ("profiling: 't^rue'", "false", "profiling: 'false^'"),
            ("profiling: \"f^", "false", "profiling: \"false^\""),
            ("authorization-mode: Node,R^", "RBAC", "authorization-mode: Node,RBAC^"),
            ("feature-gates: Ima^", "ImageVolume", "feature-gates: ImageVolume=^"),
            ("feature-gates: KMS^v1=true,A=false", "ImageVolume", "feature-gates: ImageVolume^=true,A=false"),
            ("feature-gates: \"KMSv1=^\"", "true", "feature-gates: \"KMSv1=true^\""),
        ],
    );
    let etcd = format!("{OLD_CLUSTER}kubernetesVersion: v1.30.0\netcd:\n  local:\n    extraArgs:\n      ");
    check(&etcd, &[("proxy: o^", "off", "proxy: \"off\"^")]);
}

#[test]
fn a_list_of_flags_gets_pairs() {
    check(
        &format!("{CLUSTER}{ARGS}"),
        &[
            ("    prof^", "profiling", "    - name: profiling\n      value: \"^\""),
            ("  - prof^", "profiling", "  - name: profiling\n    value: \"^\""),
            (
                "    prof^: \"false\" # why",
                "profiling",
                "    - name: profiling^\n      value: \"false\" # why",
            ),
            ("  -^", "profiling", "  - name: profiling\n    value: \"^\""),
            ("  - na^", "name", "  - name: ^"),
            ("  - name: prof^ # why\n", "profiling", "  - name: profiling # why\n    value: \"^\"\n"),
            ("  - name: prof^\r\n", "profiling", "  - name: profiling\r\n    value: \"^\"\r\n"),
            ("  - value: x\n    name: prof^", "profiling", "  - value: x\n    name: profiling^"),
            (
                "  - value: ^\n    name: profiling # why",
                "true",
                "  - value: \"true\"^\n    name: profiling # why",
            ),
            ("  - name: v\n    ^", "value", "  - name: v\n    value: \"^\""),
            ("    ^\n  - {name: v}", "profiling", "  - name: profiling\n    value: \"^\"\n  - {name: v}"),
            (
                "  - name: v\n    value: a\n    prof^",
                "profiling",
                "  - name: v\n    value: a\n  - name: profiling\n    value: \"^\"",
            ),
            (
                "    - {name: v}\n    # why\n    prof^",
                "profiling",
                "    - {name: v}\n    # why\n    - name: profiling\n      value: \"^\"",
            ),
        ],
    );
}

#[test]
fn flow_style_and_json_keep_their_syntax() {
    check(
        &format!("{CLUSTER}apiServer: "),
        &[
            ("{extraA^}", "extraArgs", "{extraArgs: [^]}"),
            ("{extraArgs: [^]}", "v", "{extraArgs: [{name: v, value: \"^\"}]}"),
            ("{extraArgs: [{name: ^}]}", "v", "{extraArgs: [{name: v, value: \"^\"}]}"),
            (
                "{extraArgs: [{name: \"pro^}]}",
                "profiling",
                "{extraArgs: [{name: \"profiling\", value: \"^\"}]}",
            ),
            (
                "{certSANs: [\"é #😀\"], extraArgs: [{value: ^, name: profiling}]}",
                "true",
                "{certSANs: [\"é #😀\"], extraArgs: [{value: \"true\"^, name: profiling}]}",
            ),
            (
                "{extraArgs: [{name: feature-gates, value: K^}]}",
                "KMSv1",
                "{extraArgs: [{name: feature-gates, value: \"KMSv1=^\"}]}",
            ),
        ],
    );
    check(
        "{\n  \"kind\": \"KubeletConfiguration\",\n  ",
        &[
            ("^\n  \"port\": 1\n}", "maxPods", "\"maxPods\": ^0^,\n  \"port\": 1\n}"),
            ("\"fail^\"\n}", "failSwapOn", "\"failSwapOn\": ^false^\n}"),
        ],
    );
}

#[test]
fn fields_get_their_colon_and_their_dash() {
    check(
        CLUSTER,
        &[
            ("net^", "networking", "networking:^"),
            ("net^\n  podSubnet: a", "networking", "networking:^\n  podSubnet: a"),
            (
                "networking: # why\n  # which\n  pod^",
                "podSubnet",
                "networking: # why\n  # which\n  podSubnet: ^",
            ),
            (
                "scheduler:\n  extraVolumes:\n    ho^",
                "hostPath",
                "scheduler:\n  extraVolumes:\n    - hostPath: ^",
            ),
            (
                "scheduler:\n  extraVolumes:\n  - readOnly: \"^\"",
                "true",
                "scheduler:\n  extraVolumes:\n  - readOnly: true^",
            ),
            ("featureGates:\n  Root^", "RootlessControlPlane", "featureGates:\n  RootlessControlPlane: ^"),
            (
                "featureGates: {RootlessControlPlane: ^}",
                "true",
                "featureGates: {RootlessControlPlane: true^}",
            ),
        ],
    );
    check(
        "\u{feff}kind: EncryptionConfiguration # why\nresources:\n- providers:\n  - ",
        &[("aes^", "aescbc", "aescbc:^")],
    );
    let plugin =
        "kind: AdmissionConfiguration\nplugins:\n- configuration:\n    kind: PodSecurityConfiguration\n    ";
    check(plugin, &[("ex^", "exemptions", "exemptions:^")]);
    let profile = "kind: KubeSchedulerConfiguration\nprofiles:\n- pluginConfig:\n  - name: NodeResourcesFit\n    args:\n      ";
    check(profile, &[("sc^", "scoringStrategy", "scoringStrategy:^")]);
}

#[test]
fn a_header_can_be_written_from_nothing() {
    check(
        "",
        &[
            ("^", "apiVersion", "apiVersion: ^"),
            ("# why\nClu^\n", "ClusterConfiguration", &format!("# why\n{}^\n", CLUSTER.trim_end())),
            ("apiVersion: v1\nk^", "kind", "apiVersion: v1\nkind: ^"),
            (
                "apiVersion: kubeadm.k8s.io/v1^",
                "kubeadm.k8s.io/v1beta4",
                "apiVersion: kubeadm.k8s.io/v1beta4^",
            ),
        ],
    );
    assert_eq!(labels("apiVersion: audit.k8s.io/v1\nkind: ^"), ["Policy"]);
    assert_eq!(
        labels("apiVersion: ^\nkind: ClusterConfiguration\nkubernetesVersion: v1.30.1"),
        ["kubeadm.k8s.io/v1beta3"]
    );
    assert_eq!(
        labels(&format!("apiVersion: ^\nkind: ClusterConfiguration\n{ARGS}  - name: v")),
        ["kubeadm.k8s.io/v1beta4"]
    );
    assert_eq!(labels(&format!("{KIND}kubeadmConfigPatches:\n- |\n  kind: ^")).len(), 5);
}

#[test]
fn each_installer_gets_its_own_form_of_flags() {
    let cluster_api = |version| {
        format!(
            "apiVersion: bootstrap.cluster.x-k8s.io/{version}\nkind: KubeadmConfig\nspec:\n  joinConfiguration:\n    nodeRegistration:\n      kubeletExtraArgs:\n        "
        )
    };
    check(&cluster_api("v1beta1"), &[("^", "v", "v: \"^\"")]);
    check(&cluster_api("v1beta2"), &[("^", "v", "- name: v\n          value: \"^\"")]);
    let patch = |image| {
        format!(
            "{KIND}nodes:\n- image: kindest/node:{image}\nkubeadmConfigPatches:\n- |\n  kind: ClusterConfiguration\n  scheduler:\n    extraArgs:\n      "
        )
    };
    check(&patch("v1.33.0"), &[("^", "v", "v: \"^\"")]);
    check(
        &patch("v1.36.0"),
        &[
            ("^", "v", "- name: v\n        value: \"^\""),
            ("profiling: a\n      ^", "v", "profiling: a\n      v: \"^\""),
        ],
    );
    check(
        "services:\n  kube-api:\n    ",
        &[
            ("extra_args:\n      ^", "v", "extra_args:\n      v: \"^\""),
            ("extra_args_array:\n      ^", "api-audiences", "extra_args_array:\n      api-audiences:^"),
            (
                "extra_args_array:\n      authorization-mode: [^]",
                "Node",
                "extra_args_array:\n      authorization-mode: [Node^]",
            ),
            (
                "secrets_encryption_config:\n      custom_config:\n        r^",
                "resources",
                "secrets_encryption_config:\n      custom_config:\n        resources:^",
            ),
        ],
    );
}

#[test]
fn k3s_gets_entries_and_keys_that_have_a_value() {
    check(
        "cluster-init: true\n",
        &[
            ("kubelet-arg:\n  - max-^\n", "max-pods", "kubelet-arg:\n  - max-pods=^\n"),
            ("kubelet-arg:\n  ^\n", "max-pods", "kubelet-arg:\n  - max-pods=^\n"),
            ("kubelet-arg+: [\"--max-^\"]\n", "max-pods", "kubelet-arg+: [\"--max-pods=^\"]\n"),
            ("kubelet-arg: max-^=3\n", "max-pods", "kubelet-arg: max-pods^=3\n"),
            (
                "kube-apiserver-arg:\n- authorization-mode+=We^\n",
                "Webhook",
                "kube-apiserver-arg:\n- authorization-mode+=Webhook^\n",
            ),
            ("secrets-^\n", "secrets-encryption", "secrets-encryption: ^true^\n"),
            ("kube-sch^\n", "kube-scheduler-arg", "kube-scheduler-arg: [^]\n"),
        ],
    );
    check(
        "k3s server ",
        &[
            ("--kubelet-arg=max-^", "max-pods", "--kubelet-arg=max-pods=^"),
            ("--kube-proxy-arg 'proxy-mode=ip^'", "ipvs", "--kube-proxy-arg 'proxy-mode=ipvs^'"),
        ],
    );
    assert!(!offers("kubelet-arg:\ndi^\n  - v=2\n", "1.34", "disable"));
    assert!(offers("etcd-arg:\n- ^", "1.34", "quota-backend-bytes"));
    assert!(!offers("etcd-arg:\n- ^", "1.34", "cert-file"));
    assert!(offers("cni: cilium\npro^", "1.34", "profile"));
    assert!(!offers("cluster-init: true\npro^", "1.34", "profile"));
    assert!(!offers("cni: cilium\npri^", "1.33.4", "prime"));
}

#[test]
fn terraform_gets_blocks_and_attributes() {
    check(
        "resource \"rancher2_cluster\" \"a\" { // why\n rke_config {\n  services {\n   kube_api {\n    ",
        &[
            ("audit^\n", "audit_log", "audit_log {\n      ^\n    }\n"),
            ("extra^\n", "extra_args", "extra_args = {\n      ^\n    }\n"),
            ("always^\n", "always_pull_images", "always_pull_images = ^false^\n"),
            (
                "extra_args = { v = \"#\", pro^ }",
                "profiling",
                "extra_args = { v = \"#\", profiling = \"^\" }",
            ),
            (
                "extra_args = merge(var.a, { \"profiling\" = ^ })",
                "true",
                "extra_args = merge(var.a, { \"profiling\" = \"true\"^ })",
            ),
            (
                "extra_args_array {\nname = \"api^\"",
                "api-audiences",
                "extra_args_array {\nname = \"api-audiences\"^",
            ),
            (
                "extra_args_array {\nvalue = [^]\nname = \"authorization-mode\"",
                "Node",
                "extra_args_array {\nvalue = [\"Node\"^]\nname = \"authorization-mode\"",
            ),
            (
                "secrets_encryption_config {\ncustom_config = <<EOF\nr^\nEOF\n",
                "resources",
                "secrets_encryption_config {\ncustom_config = <<EOF\nresources:^\nEOF\n",
            ),
        ],
    );
}

#[test]
fn a_command_line_gets_dashes_and_no_quotes() {
    check(
        "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - command:\n    - kube-apiserver\n    ",
        &[
            ("- ^", "event-ttl", "- --event-ttl=^"),
            ("- --audit-log-max^age=1", "audit-log-maxsize", "- --audit-log-maxsize^=1"),
            ("- --profiling=^", "false", "- --profiling=false^"),
            ("args: [\"--feature-gates=KMSv1=^\"]", "true", "args: [\"--feature-gates=KMSv1=true^\"]"),
        ],
    );
    check(
        "root 1 0 10:00 ? 00:01:02 /usr/bin/kube-apiserver --v=2 ",
        &[
            ("--eve^", "event-ttl", "--event-ttl=^"),
            ("\\\n  --prof^ \\\n  --a", "profiling", "\\\n  --profiling^ \\\n  --a"),
            ("--authorization-mode Node,^", "RBAC", "--authorization-mode Node,RBAC^"),
        ],
    );
    check("KUBELET_EXTRA_ARGS=\"", &[("--node-i^\"", "node-ip", "--node-ip=^\"")]);
}

#[test]
fn what_is_already_there_is_not_offered_again() {
    assert!(!offers(&format!("{CLUSTER}net^\nnetworking: {{}}"), "", "networking"));
    assert!(!offers(&format!("{OLD_CLUSTER}{ARGS}    ^\n    v: a"), "", "v"));
    assert!(!offers("kube-apiserver --^ --v=2", "", "v"));
    assert!(!offers("kube-apiserver --authorization-mode=^,Node", "", "Node"));
    let pairs = format!("{CLUSTER}{ARGS}  - {{name: v}}\n  - {{name: service-account-issuer}}\n  - ^");
    assert!(!offers(&pairs, "", "v") && offers(&pairs, "", "service-account-issuer"));
}

#[test]
fn flags_that_an_alias_shares_must_suit_each_component() {
    for alias in ["{extraArgs: *shared}", "\n  extraArgs:\n    <<: *shared"] {
        let text =
            format!("{OLD_CLUSTER}controllerManager:\n  extraArgs: &shared\n    ^\nscheduler: {alias}");
        assert!(offers(&text, "", "profiling") && !offers(&text, "", "cluster-name"), "{text}");
    }
}

#[test]
fn nothing_is_offered_where_nothing_would_be_valid() {
    for typed in [
        "# net^",
        "networking: ^",
        "networking:\n^\n  podSubnet: a",
        "clusterName: a\n  ^",
        "apiServer:\n  extraArgs:\n    prof^: a\n    v: a",
        "apiServer:\n  extraArgs:\n    prof^: false",
        "apiServer:\n  extraArgs:\n    prof^: |\n      a",
        "apiServer:\n  extraArgs: [{name: v} ^]",
        "apiServer:\n  extraArgs:\n    - ^\n    v: a",
        "clusterName: etcd ^",
    ] {
        assert_eq!(labels(&format!("{CLUSTER}{typed}")), [""; 0], "{typed}");
    }
    assert_eq!(labels(&format!("- ^\n{KIND}nodes:\n- role: worker")), [""; 0]);
    assert_eq!(labels(&format!("{CLUSTER}net^working:\n  podSubnet: a")), ["networking"]);
    assert_eq!(
        labels("kubernetesVersion: v1.30.0\napiServer:\n  extraArgs:\n    feature-gates: KMSv2=^"),
        ["true"]
    );
}

#[test]
fn the_release_is_the_one_that_the_text_is_checked_against() {
    let flag = format!("{CLUSTER}{ARGS}  - name: clo^\n");
    assert!(!offers(&flag, "", "cloud-provider"));
    assert!(offers(&format!("{flag}kubernetesVersion: v1.32.0"), "", "cloud-provider"));
    assert!(offers(&format!("{flag}kubernetesVersion: ${{VERSION:=v1.32.0}}"), "", "cloud-provider"));
    assert!(!offers(&format!("{flag}kubernetesVersion: v1.32.0"), "1.33", "cloud-provider"));
    assert!(offers(
        &format!("{flag}    value: a\n  - {{name: cloud-config, value: a}}"),
        "",
        "cloud-provider"
    ));
    assert!(offers("services:\n  kube-api:\n    extra_args: {clo^", "", "cloud-provider"));
}

#[test]
fn an_api_version_says_which_releases_read_it() {
    let found = at("kind: ClusterConfiguration\napiVersion: kubeadm.k8s.io/v1^beta4 # why", "1.30");
    let item = found.items.iter().find(|item| item.label == found.word).unwrap();
    assert_eq!((&*item.facts[0], &item.completion), ("for Kubernetes 1.31 to 1.37", &None));
}

#[test]
fn a_word_that_is_not_offered_is_still_described() {
    for (typed, fact) in [
        ("  - {name: cloud-pro^vider, value: a}", "not in kube-apiserver 1.33"),
        ("    event^-ttl: 2h\n    v: a", "duration"),
        ("  - name: v\n  - name: ^v", "Level"),
    ] {
        let found = at(&format!("{CLUSTER}{ARGS}{typed}"), "1.33");
        let item = found.items.iter().find(|item| item.label == found.word).expect(typed);
        assert!(item.completion.is_none() && item.facts.iter().any(|own| own == fact), "{item:?}");
    }
}

#[test]
fn a_key_is_renamed_only_if_its_value_is_known_to_fit() {
    let template = "ki^: KubeadmConfigTemplate\nspec:\n  template:\n    spec:\n      joinConfiguration: {}";
    assert!(!offers(template, "", "apiVersion"));
    assert!(offers("apiV^: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration", "", "apiVersion"));
    assert!(!offers("clusterN^: a\nkind: ClusterConfiguration", "", "apiVersion"));
    assert!(!offers("clusterN^: a\napiServer:\n  extraArgs: []", "", "kind"));
    assert!(!offers(&format!("{KIND}containerd^ConfigPatches: ['[a']"), "", "kubeadmConfigPatches"));
    assert!(offers(&format!("{KIND}kubeadmC^: ['kind: InitConfiguration']"), "", "kubeadmConfigPatches"));
    let service = "resource \"rancher2_cluster\" \"a\" {\n rke_config {\n services {\n scheduler {\n";
    assert!(offers(&format!("{service}im^ = \"a\"\n"), "", "image"));
    assert!(!offers(&format!("{service}im^ = local.args\n"), "", "image"));
    for typed in ["run^\n  a: *list", "run^: {a: *list}", "run^:\n  <<: *list"] {
        assert!(!offers(&format!("{KIND}nodes: &list []\n{typed}"), "", "runtimeConfig"), "{typed}");
    }
}

#[test]
fn a_name_after_the_cursor_is_kept() {
    check(
        &format!("{OLD_CLUSTER}{ARGS}    "),
        &[
            (
                "enable-admission-plugins: Alw^NodeRestriction",
                "AlwaysAdmit",
                "enable-admission-plugins: AlwaysAdmit^,NodeRestriction",
            ),
            ("authorization-mode: 'Node,W^RBAC'", "Webhook", "authorization-mode: 'Node,Webhook^,RBAC'"),
            (
                "feature-gates: APIServerT^ImageVolume=true",
                "APIServerTracing",
                "feature-gates: APIServerTracing=^true^,ImageVolume=true",
            ),
            (
                "audit-log-maxa^profiling: \"false\"",
                "audit-log-maxage",
                "audit-log-maxage: \"^\"\n    profiling: \"false\"",
            ),
            ("'ev^v': a\r\n", "event-ttl", "'event-ttl': \"^\"\r\n    'v': a\r\n"),
            ("{ev^v: a}", "event-ttl", "{event-ttl: \"^\", v: a}"),
            ("audit-log-maxsi^age: a", "audit-log-maxsize", "audit-log-maxsize^: a"),
        ],
    );
    check(
        CLUSTER,
        &[
            ("net^etcd:\n  local: {}", "networking", "networking:^\netcd:\n  local: {}"),
            (
                "scheduler:\n  extraVolumes:\n  - ho^name: a",
                "hostPath",
                "scheduler:\n  extraVolumes:\n  - hostPath: ^\n    name: a",
            ),
        ],
    );
    check(
        "{\n  \"kind\": \"KubeletConfiguration\",\n  ",
        &[("\"clusterDo^port\": 1\n}", "clusterDomain", "\"clusterDomain\": \"^\",\n  \"port\": 1\n}")],
    );
    check(
        "resource \"rancher2_cluster\" \"a\" {\n  ",
        &[("desc^name = \"a\"\n}", "description", "description = \"^\"\n  name = \"a\"\n}")],
    );
    check(
        "kube-controller-manager ",
        &[
            ("--cluster-n^--v=2", "cluster-name", "--cluster-name=^ --v=2"),
            ("--cluster-n^v=2", "cluster-name", "--cluster-name=^ --v=2"),
            ("--authen^-kubeconfig=a", "authentication-kubeconfig", "--authentication-kubeconfig^=a"),
            (
                "--controllers=tt^-ttl-controller",
                "job-controller",
                "--controllers=job-controller^,-ttl-controller",
            ),
        ],
    );
    check(
        "command:\n- kube-apiserver\n",
        &[
            ("- --ev^--v=2", "event-ttl", "- --event-ttl=^\n- --v=2"),
            ("args: [\"--ev^--v=2\"]", "event-ttl", "args: [\"--event-ttl=^\", \"--v=2\"]"),
        ],
    );
    for typed in [
        "  - name: aud^profiling\n    value: a",
        "  - name: tls-min-version\n    value: V^VersionTLS12",
        "  - {name: authorization-mode, value: N^RBAC}",
    ] {
        assert_eq!(labels(&format!("{CLUSTER}{ARGS}{typed}")), [""; 0], "{typed}");
    }
}

#[test]
fn the_first_service_shows_that_a_text_is_a_cluster_yml() {
    check(
        "cluster_name: a\nservices:\n  ",
        &[
            ("kube-^", "kube-api", "kube-api:^"),
            ("kubel^:", "kubelet", "kubelet^:"),
            ("kube-c^\n  etcd: {}", "kube-controller", "kube-controller:^\n  etcd: {}"),
        ],
    );
    assert!(offers("services:\n  kube-^", "", "kube-api"));
    assert_eq!(labels("services:\n  web^"), [""; 0]);
    assert_eq!(labels("services:\n  kube-state-metrics:\n    image: a\n^"), [""; 0]);
}

#[test]
fn a_patch_file_is_not_offered_a_header() {
    let count = |name, text: &str| {
        let column = text.lines().last().unwrap_or_default().len() + 1;
        suggest(&Source::new(name, text), &Options::default(), text.lines().count().max(1), column)
            .items
            .len()
    };
    for name in
        ["kubeletconfiguration+strategic.yaml", "patches/etcd+merge.yaml", "kube-apiserver0+json.yaml"]
    {
        assert_eq!(["", "max", "kind: "].map(|text| count(name, text)), [0; 3], "{name}");
    }
    assert!(count("kubeadm.yaml", "") > 0);
    assert!(count("kubeletconfiguration+strategic.yaml", "kind: KubeletConfiguration\nmax") > 0);
}

#[test]
fn offers_stay_within_their_document() {
    for typed in ["net^---\nkind: InitConfiguration", "certSANs: |\ncluster^\n  text"] {
        assert_eq!(labels(&format!("{CLUSTER}{typed}")), [""; 0], "{typed}");
    }
    for (start, end) in [("EOF", "EOF"), ("'END'", "END"), ("-YAML", "YAML")] {
        assert_eq!(labels(&format!("cat > a <<{start}\n{CLUSTER}net^{end}\n")), [""; 0], "{start}");
    }
    let indented = "  kind: InitConfiguration\n  ^\n  ---\n  kind: ClusterConfiguration";
    assert!(offers(indented, "", "nodeRegistration") && !offers(indented, "", "networking"));
}

#[test]
fn the_wrappers_of_k3s_and_rke2_offer_fields_settings_and_flags() {
    let rancher = "apiVersion: provisioning.cattle.io/v1\nkind: Cluster\nspec:\n  rkeConfig:\n";
    let terraform = "resource \"rancher2_cluster_v2\" \"a\" {\n  rke_config {\n";
    let rke2 = "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: RKE2ControlPlane\nspec:\n";
    let k3s = "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: KThreesControlPlane\nspec:\n";
    let drop_in = "  files:\n  - path: /etc/rancher/rke2/config.yaml.d/a.yaml\n    content: |\n      kubelet-arg:\n      - root^";
    let cases = [
        (rancher, "    machineG^", "machineGlobalConfig"),
        (rancher, "    machineGlobalConfig:\n      kubelet^", "kubelet-arg"),
        (rancher, "    machineGlobalConfig:\n      kube-apiserver-arg:\n      - event^", "event-ttl"),
        (rancher, "    machineSelectorConfig:\n    - config:\n        kubelet-arg: [root^]", "root-dir"),
        (terraform, "    machine_g^", "machine_global_config"),
        (
            terraform,
            "    machine_global_config = <<-EOT\n      kubelet-arg:\n      - root^\n    EOT\n",
            "root-dir",
        ),
        (terraform, "    machine_global_config = yamlencode({\n      kubelet^\n    })\n", "kubelet-arg"),
        (
            terraform,
            "    machine_global_config = yamlencode({\n      kubelet-arg = [\"root^\"]\n    })\n",
            "root-dir",
        ),
        (rke2, "  serverConfig:\n    kubeS^", "kubeScheduler"),
        (rke2, "  serverConfig:\n    kubeScheduler:\n      extraArgs:\n      - leader^", "leader-elect"),
        (rke2, drop_in, "root-dir"),
        (
            k3s,
            "  kthreesConfigSpec:\n    serverConfig:\n      kubeAPIServerArg:\n      - event^",
            "event-ttl",
        ),
    ];
    let missing = cases.iter().filter(|(start, typed, label)| !offers(&format!("{start}{typed}"), "", label));
    assert_eq!(Vec::from_iter(missing), [&("", "", ""); 0]);

    let on_rke2 = rancher.replace("spec:\n", "spec:\n  kubernetesVersion: v1.33.4+rke2r1\n");
    let settings = format!("{on_rke2}    machineGlobalConfig:\n      c^");
    assert!(
        offers(&settings, "", "cni")
            && !offers(&settings, "", "flannel-backend")
            && !offers(&settings, "", "token")
    );

    let hovered =
        at(&format!("{rancher}    machineGlobalConfig:\n      kube-apiserver-arg: [event^-ttl=2h]"), "");
    assert!(hovered.items.iter().any(|item| item.label == hovered.word && !item.facts.is_empty()));
}

#[test]
fn talos_offers_follow_its_own_release() {
    let old = "machine:\n  install:\n    image: registry.example/installer:v1.11.2\n";
    assert!(offers("machine:\n  install:\n    disk: /dev/sda\n    gr^", "", "grubUseUKICmdline"));
    assert!(!offers(&format!("{old}    gr^"), "", "grubUseUKICmdline"));
    assert!(offers("machine:\n  kube^", "", "kubelet"));
    assert!(offers("machine:\n  type: ^", "", "controlplane"));
    assert!(offers("apiVersion: v1alpha1\nkind: HostnameConfig\nho^", "", "hostname"));
    assert!(offers(
        "apiVersion: v1alpha1\nkind: KubeSchedulerConfig\nextraArgs:\n  lea^",
        "",
        "leader-elect"
    ));
    assert!(offers("apiVersion: v1alpha1\nkind: KubeletConfig\nconfig:\n  max^", "", "maxPods"));
    assert!(offers("cluster:\n  apiServer:\n    auditPolicy:\n      ru^", "", "rules"));
}

#[test]
fn what_talos_refuses_is_described_but_not_offered() {
    let (args, config) =
        ("cluster:\n  apiServer:\n    extraArgs:\n      ", "machine:\n  kubelet:\n    extraConfig:\n      ");
    assert!(
        offers(&format!("{args}etcd-^"), "", "etcd-prefix")
            && !offers(&format!("{args}etcd-^"), "", "etcd-servers")
    );
    assert!(
        offers(&format!("{config}po^"), "", "podPidsLimit") && !offers(&format!("{config}po^"), "", "port")
    );
    assert!(offers(&format!("{args}oidc^"), "", "oidc-client-id"));
    assert!(!offers(
        "apiVersion: v1alpha1\nkind: KubeAPIServerConfig\nextraArgs:\n  oidc^",
        "",
        "oidc-client-id"
    ));
    for (flag, note) in
        [("etcd-servers", "Talos does not allow it"), ("feature-gates", "Talos adds your items to its own")]
    {
        let found = at(&format!("{args}{flag}^: a"), "");
        assert_eq!(found.items.iter().find(|item| item.label == flag).unwrap().facts.last().unwrap(), note);
    }
}
