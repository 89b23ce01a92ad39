//! What completion offers and writes in each syntax.

#[path = "support/offers.rs"]
mod offers;

use kubeargs_core::{Options, Source, suggest};
use offers::{ARGS, CLUSTER, KIND, OLD_CLUSTER, at, check, labels, offers};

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
