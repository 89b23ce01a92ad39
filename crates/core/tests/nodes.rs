//! Each node has a title that is true, and that no other node has.

mod support;

use std::collections::HashSet;

use indoc::{formatdoc, indoc};
use kubeargs_core::{Component, Options, Report, Severity, Source, analyze, compare};

fn report(text: &str) -> Report {
    analyze(&[Source::new("", text)], &Options::default())
}

fn titles(report: &Report) -> Vec<&str> {
    let mut seen = HashSet::new();
    report.commands.iter().map(|one| &*one.node_title).filter(|title| seen.insert(*title)).collect()
}

fn has_flag(report: &Report, title: &str, component: Component, flag: &str) -> bool {
    let command = report.commands.iter().find(|one| one.node_title == title && one.component == component);
    command.unwrap().args.iter().any(|arg| arg == flag)
}

fn assert_distinct(report: &Report, name: &str) {
    let mut seen = HashSet::new();
    for one in &report.commands {
        assert!(
            !one.node_title.is_empty() && seen.insert((&one.node_title, one.component)),
            "{name}: {}",
            one.node_title
        );
    }
}

#[test]
fn a_title_and_a_component_identify_one_command_on_every_release() {
    for (source, mut options) in support::inputs() {
        let sources = [source.clone(), Source::new("copy", source.text())];
        let mut twice = analyze(&sources[..1], &options);
        assert_distinct(&twice, source.name());
        assert_distinct(&analyze(&sources, &options), source.name());
        options.kubernetes_version = Some("1.30.1".parse().unwrap());
        let older = analyze(&sources[..1], &options);
        assert_eq!(titles(&older), titles(&twice), "{}", source.name());
        twice.append(older.clone());
        twice.append(older);
        assert_distinct(&twice, source.name());
    }
}

#[test]
fn rke_lists_each_host_with_its_roles() {
    let report = report(indoc! {"
        nodes:
        - {address: 10.0.0.1, hostname_override: node-1, user: u, role: [worker, etcd, controlplane]}
        - {address: 10.0.0.5, user: u, role: [etcd]}
        - {address: 10.0.0.6, user: u, role: [etcd, worker]}
        - {address: 10.0.0.2, user: u, role: [controlplane]}
        - {address: 10.0.0.3, user: u, role: [controlplane]}
        - {address: 10.0.0.7, user: u, role: [worker]}
        - {address: 10.0.0.8, user: u, role: [worker]}
    "});
    let expected = [
        "Control plane, etcd, worker · node-1",
        "Control plane · 10.0.0.2",
        "Control plane · 10.0.0.3",
        "etcd · 10.0.0.5",
        "etcd, worker · 10.0.0.6",
        "Worker · 10.0.0.7",
        "Worker · 10.0.0.8",
    ];
    assert_eq!(titles(&report), expected);
    let on_etcd = report.commands.iter().filter(|one| one.node_title == expected[3]).map(|one| one.component);
    assert_eq!(Vec::from_iter(on_etcd), [Component::Etcd, Component::Kubelet, Component::Proxy]);
    assert!(has_flag(&report, expected[3], Component::Etcd, "--name=etcd-10.0.0.5"));
    assert!(has_flag(&report, expected[6], Component::Kubelet, "--hostname-override=10.0.0.8"));
}

#[test]
fn a_large_rke_cluster_says_which_hosts_it_leaves_out_and_compares_as_a_small_one() {
    let cluster = |workers: usize, level: u8| {
        let hosts = String::from_iter(
            (0..workers).map(|number| format!("- {{address: w{number}, user: u, role: [worker]}}\n")),
        );
        format!(
            "services: {{kubelet: {{extra_args: {{v: '{level}'}}}}}}\nnodes:\n- {{address: a, user: u, role: [controlplane, etcd]}}\n{hosts}"
        )
    };
    let large = report(&cluster(251, 3));
    assert_eq!((titles(&large).len(), large.count(Severity::Error)), (202, 0));
    assert!(large.unchecked.iter().any(|one| one.what.starts_with("the commands of 50 more hosts")));
    let changes = |workers| {
        let [old, new] = [3, 4].map(|level| [Source::new("", cluster(workers, level))]);
        compare((&old, &Options::default()), (&new, &Options::default())).commands
    };
    assert_eq!((changes(5).len(), changes(5)), (2, changes(1)));
}

#[test]
fn a_windows_worker_of_rke_never_has_the_name_of_a_linux_host() {
    let linux = "- {address: linux-1, user: u, role: [worker]}\n";
    for (workers, title, host) in [
        (
            format!("- {{address: win-1, user: u, role: [worker]}}\n{linux}"),
            "Windows worker · win-1",
            "win-1",
        ),
        (
            format!(
                "{linux}- {{address: b, user: u, role: [worker], labels: {{kubernetes.io/os: windows}}}}\n"
            ),
            "Windows worker · b",
            "b",
        ),
        (format!("{linux}- {{address: darwin, user: u, role: [worker]}}\n"), "Windows worker", "<node-name>"),
        (String::new(), "Windows worker", "<node-name>"),
        ("- {address: a, user: u, role: [worker]}\n".to_owned(), "Windows worker · if a runs Windows", "a"),
    ] {
        let report = report(&format!(
            "nodes:\n- {{address: cp, user: u, role: [controlplane, etcd, worker]}}\n{workers}\
            services: {{kubelet: {{win_extra_args: {{max-pods: '60'}}}}}}\n"
        ));
        assert_eq!(titles(&report).last(), Some(&title));
        assert!(has_flag(&report, title, Component::Kubelet, &format!("--hostname-override={host}")));
        assert!(has_flag(&report, title, Component::Kubelet, "--max-pods=60"));
        assert_eq!(titles(&report).contains(&"Worker · linux-1"), workers.contains(linux));
        assert!(!titles(&report).contains(&"Worker · win-1"));
    }
}

#[test]
fn the_label_of_an_rke_worker_decides_its_system() {
    let settings = "services: {kubelet: {win_extra_args: {max-pods: '60'}}}";
    for (name, label, settings, expected) in [
        ("a", "kubernetes.io/os: windows", "", &["Windows worker · a"][..]),
        ("a", "beta.kubernetes.io/os: windows", settings, &["Windows worker · a"]),
        ("a", "kubernetes.io/os: linux", settings, &["Worker · a", "Windows worker"]),
        ("win-1", "kubernetes.io/os: linux", settings, &["Worker · win-1", "Windows worker"]),
        ("win-1", "kubernetes.io/os: linux", "", &["Worker · win-1"]),
    ] {
        let report = report(&format!(
            "nodes:\n- {{address: cp, user: u, role: [controlplane, etcd]}}\n\
            - {{address: {name}, user: u, role: [worker], labels: {{{label}}}}}\n{settings}\n"
        ));
        assert_eq!(titles(&report)[1..], *expected);
    }
}

fn worker_template(name: &str, registration: &str) -> String {
    formatdoc! {"
        apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
        kind: KubeadmConfigTemplate
        metadata: {{name: {name}}}
        spec: {{template: {{spec: {{joinConfiguration: {{nodeRegistration: {{{registration}}}}}}}}}}}
        ---
    "}
}

#[test]
fn a_pool_with_settings_for_windows_is_a_windows_worker() {
    let pools = [
        worker_template("md-0", "kubeletExtraArgs: {v: '2'}"),
        worker_template("pipe", "criSocket: 'npipe:////./pipe/containerd-containerd'"),
        worker_template("flag", "kubeletExtraArgs: {windows-service: 'true'}"),
        worker_template("drive", "kubeletExtraArgs: {cert-dir: 'C:/k/pki'}"),
    ];
    let mut options = Options::default();
    options.kubernetes_version = Some("1.31.4".parse().unwrap());
    let report = analyze(&[Source::new("", pools.concat())], &options);
    let expected =
        ["Worker · md-0", "Windows worker · pipe", "Windows worker · flag", "Windows worker · drive"];
    assert_eq!(titles(&report), expected);
    let pipe = "--container-runtime-endpoint=npipe:////./pipe/containerd-containerd";
    assert_eq!(
        expected.map(|title| has_flag(&report, title, Component::Kubelet, pipe)),
        [false, true, true, true]
    );
}

fn class(pool_template: &str) -> String {
    let worker = |template| {
        format!(
            "[{{class: default, template: {{bootstrap: {{ref: {{kind: KubeadmConfigTemplate, name: {template}}}}}}}}}]"
        )
    };
    let (deployments, pools) = (worker("a"), worker(pool_template));
    let templates = worker_template("a", "kubeletExtraArgs: {v: '2'}") + &worker_template("b", "");
    formatdoc! {"
        {templates}apiVersion: cluster.x-k8s.io/v1beta1
        kind: ClusterClass
        metadata: {{name: standard}}
        spec: {{workers: {{machineDeployments: {deployments}, machinePools: {pools}}}}}
    "}
}

#[test]
fn worker_classes_of_one_name_are_listed_twice_only_if_they_differ() {
    assert_eq!(titles(&report(&class("a"))), ["Worker · default", "Worker · b"]);
    assert_eq!(titles(&report(&class("b"))), ["Worker · default", "Worker · default (machine pool)"]);
    let with_flag = |flag: &str| {
        class("b")
            .replace("nodeRegistration: {}", &format!("nodeRegistration: {{kubeletExtraArgs: {{{flag}}}}}"))
    };
    assert_eq!(titles(&report(&with_flag("v: '2'"))), ["Worker · default"]);
    assert_eq!(titles(&report(&with_flag("v: '3'"))).len(), 2);
    let other = with_flag("v: '2'").replace("name: a", "name: c").replace("name: b", "name: d");
    let two = format!("{}---\n{}", with_flag("v: '2'"), other.replace("standard", "large"));
    assert_eq!(titles(&report(&two)).len(), 2, "{:?}", titles(&report(&two)));
}

#[test]
fn equal_titles_get_their_cluster_their_file_or_a_number() {
    let cluster = |name| {
        formatdoc! {"
            ---
            apiVersion: cluster.x-k8s.io/v1beta1
            kind: Cluster
            metadata: {{name: {name}}}
            spec: {{topology: {{class: standard, workers: {{machineDeployments: [{{class: default, name: md-0}}]}}}}}}
        "}
    };
    let two = report(&(class("b") + &cluster("east") + &cluster("west")));
    assert_eq!(titles(&two)[..2], ["Worker · md-0 (east)", "Worker · md-0 (west)"]);

    let join = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\n";
    let named = format!("{join}nodeRegistration: {{name: gpu-1}}\n");
    let files =
        [("a.yaml", join), ("b.yaml", join), ("c.yaml", &named)].map(|(name, text)| Source::new(name, text));
    let together = analyze(&files, &Options::default());
    assert_eq!(titles(&together), ["Worker (a.yaml)", "Worker (b.yaml)", "Worker · gpu-1"]);
    assert_eq!(titles(&report(&format!("{join}---\n{join}"))), ["Worker", "Worker (2)"]);
}

#[test]
fn pods_and_command_lines_claim_no_role() {
    let pod = |name: &str, program: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec: {{containers: [{{name: a, command: [{program}, --v=2]}}]}}\n---\n"
        )
    };
    let pods = [
        pod("kube-scheduler", "kube-scheduler"),
        pod("kube-apiserver", "kube-apiserver"),
        pod("kube-apiserver-cp-2", "kube-apiserver"),
        pod("kube-proxy-x7k2p", "kube-proxy"),
    ];
    assert_eq!(titles(&report(&pods.concat())), ["Static Pod", "Static Pod · cp-2", "Pod"]);
    let lines = "kube-scheduler --v=2\nkubelet --hostname-override=a\nkubelet --hostname-override=b\n";
    assert_eq!(titles(&report(lines)), ["Command line", "Command line (a)", "Command line (b)"]);
}

#[test]
fn a_title_shows_no_secret() {
    for (name, token) in [("abcdef.0123456789abcdef", "other"), ("n-Zq7madeUp9Lm2", "Zq7madeUp9Lm2")] {
        let text = format!(
            "kind: JoinConfiguration\nnodeRegistration: {{name: {name}}}\ndiscovery: {{tlsBootstrapToken: {token}}}\n"
        );
        assert_eq!(titles(&report(&text)), ["Worker"]);
    }
}
