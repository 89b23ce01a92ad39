//! The offers that are particular to an installer.

#[path = "support/offers.rs"]
mod offers;

use offers::{KIND, at, check, labels, offers};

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

#[test]
fn the_commands_of_k3s_and_rke2_get_their_own_options() {
    check(
        "",
        &[
            ("k3s server --cluster-i^", "cluster-init", "k3s server --cluster-init^"),
            (
                "k3s server \\\n  --tls^ \\\n  --debug",
                "tls-san",
                "k3s server \\\n  --tls-san=^ \\\n  --debug",
            ),
            ("ExecStart=/usr/bin/rke2 server --cn^", "cni", "ExecStart=/usr/bin/rke2 server --cni=^"),
            ("INSTALL_K3S_EXEC=\"--tls^\"", "tls-san", "INSTALL_K3S_EXEC=\"--tls-san=^\""),
        ],
    );
    assert!(offers("curl -sfL https://get.k3s.io | sh -s - --^", "", "disable"));
    assert!(offers("k3s agent --^", "", "server"));
    assert!(offers("#!/bin/sh\nk3s server \\\n  --debug \\\n  --tls^ a.example", "", "tls-san"));
    assert!(offers("[Service]\nExecStart=/usr/bin/kubelet \\\n  --max^", "", "max-pods"));
    assert!(labels("k3s server | grep --^").is_empty());
    assert!(!offers("k3s agent --^", "", "cluster-init"));
    assert!(!offers("k3s server --^", "", "cni"));
    assert!(!offers("k3s server --data-d^ /var/k3s", "", "cluster-init"));
    assert!(labels("k3s server && ls --^").is_empty());
    assert!(labels("curl https://get.k3s.io --^").is_empty());
}

#[test]
fn a_kind_is_offered_only_if_it_suits_the_embedded_document() {
    let text = "apiVersion: v1alpha1\nkind: Kube^\nconfiguration: {jwt: []}\n";
    assert!(offers(text, "", "KubeAuthenticationConfig"));
    assert!(!offers(text, "", "KubeAuditPolicyConfig"));
}
