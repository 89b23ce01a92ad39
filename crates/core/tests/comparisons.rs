use kubeargs_core::{ChangeKind, Code, Comparison, Options, Severity, Source, compare};

const CONFIG: &str = "apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  extraArgs:
  - {name: service-account-issuer, value: https://new.example}
  - {name: service-account-issuer, value: https://kubernetes.default.svc.cluster.local}
  - {name: cloud-provider, value: external}
";

fn between((before, from): (&str, &str), (after, to): (&str, &str)) -> Comparison {
    let [old, new] = [from, to].map(|version| {
        let mut options = Options::default();
        options.kubernetes_version = version.parse().ok();
        options
    });
    compare((&[Source::new("a", before)], &old), (&[Source::new("b", after)], &new))
}

#[test]
fn an_upgrade_shows_only_what_is_new() {
    let comparison = between((CONFIG, "1.32.3"), (CONFIG, "1.33.4"));
    assert_eq!(comparison.new_problems.iter().map(|one| one.code).collect::<Vec<_>>(), [Code::UnknownFlag]);
    assert!(comparison.commands.is_empty() && comparison.risks.is_empty());
}

#[test]
fn a_patch_release_changes_the_signing_issuer() {
    let comparison = between((CONFIG, "1.34.3"), (CONFIG, "1.34.4"));
    assert_eq!(comparison.commands[0].changes[0].kind, ChangeKind::Reordered);
    assert!(comparison.risks[0].message.starts_with("`https://new.example` will sign tokens"));
    assert!(comparison.new_problems.is_empty());
}

#[test]
fn hand_edits_come_back_as_args() {
    let config =
        "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v1.30.3\n";
    let running = "kube-scheduler --authentication-kubeconfig=/etc/kubernetes/scheduler.conf --bind-address 0.0.0.0 \
        --authorization-kubeconfig=/etc/kubernetes/scheduler.conf --kubeconfig=/etc/kubernetes/scheduler.conf -v=4";
    for comparison in [between((config, ""), (running, "")), between((running, ""), (config, ""))] {
        let edits = comparison.hand_edits.unwrap();
        assert!(
            edits.text.ends_with("scheduler:\n  extraArgs:\n    bind-address: \"0.0.0.0\"\n    v: \"4\"\n"),
            "{}",
            edits.text
        );
        assert_eq!(
            edits.notes,
            ["kube-scheduler runs without `--leader-elect`, and the next upgrade puts it back"]
        );
    }
}

#[test]
fn unrelated_inputs_are_not_reported_as_equal() {
    for other in ["a: [", "kube-proxy --v=2"] {
        assert!(between((CONFIG, ""), (other, "")).risks[0].message.starts_with("nothing was compared"));
    }
}

/// `a1` is the key named `a` with the bytes `1`, and `-` is `identity`.
fn rotation(before: &str, after: &str) -> Vec<(Severity, String)> {
    let [before, after] = [before, after].map(|chain| {
        let provider = |key: &str| match key.split_at(1) {
            ("-", _) => "{identity: {}}".to_owned(),
            (name, bytes) => {
                format!("{{aescbc: {{keys: [{{name: {name}, secret: \"{}\"}}]}}}}", bytes.repeat(32))
            }
        };
        let providers = chain.split(' ').map(provider).collect::<Vec<_>>().join(", ");
        format!(
            "kind: EncryptionConfiguration\nresources: [{{resources: [secrets], providers: [{providers}]}}]"
        )
    });
    between((&before, ""), (&after, "")).risks.into_iter().map(|risk| (risk.severity, risk.message)).collect()
}

#[test]
fn each_step_of_a_key_rotation_is_checked() {
    for (before, after) in [("-", "- a1"), ("- a1", "a1 -"), ("a1 -", "a1 b2 -"), ("a1 b2 -", "b2 a1 -")] {
        assert_eq!(rotation(before, after), [], "{before} to {after}");
    }
    for (before, after, severity, words) in [
        ("a1", "b2 a1", Severity::Error, "becomes the write key before every API server"),
        ("b2 a1", "b2", Severity::Warning, "`aescbc a` is removed"),
        ("a1 b2", "b2", Severity::Error, "still the write key"),
        ("b2 a1", "b2 c1", Severity::Error, "renamed to `aescbc c`"),
        ("a1", "a2", Severity::Error, "a different secret"),
        ("a1 -", "a1", Severity::Warning, "`identity` is removed"),
        ("- a1", "a1", Severity::Error, "unencrypted data can no longer be read"),
        ("a1 -", "- a1", Severity::Warning, "stored in plain text"),
    ] {
        let risks = rotation(before, after);
        assert!(
            matches!(&risks[..], [(found, message)] if *found == severity && message.contains(words)),
            "{before} to {after}: {risks:?}"
        );
    }
}

#[test]
fn a_flag_added_by_hand_on_a_kind_node_comes_back_as_a_patch() {
    let cluster = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
    let report = kubeargs_core::analyze(&[Source::new("", cluster)], &Options::default());
    let scheduler =
        report.commands.iter().find(|command| command.component.as_str() == "kube-scheduler").unwrap();
    let running = format!("kube-scheduler {} --v=4\n", scheduler.args.join(" "));
    let patches = between((cluster, ""), (&running, "")).hand_edits.unwrap().text;
    assert!(patches.starts_with("kubeadmConfigPatches:"), "{patches}");
    assert_eq!(between((&format!("{cluster}{patches}"), ""), (&running, "")).commands, []);
}

#[test]
fn kind_0_31_cannot_start_a_release_without_v1beta3() {
    let sources = [Source::new("", "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n")];
    let mut newer = Options::default();
    newer.kubernetes_version = "1.37".parse().ok();
    let mut older = newer.clone();
    older.installer_versions.insert("kind".into(), "v0.31.0".parse().unwrap());
    let problems = compare((&sources, &newer), (&sources, &older)).new_problems;
    assert_eq!(problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), [Code::UnsupportedVersion]);
}

const RKE2: &str = "# /etc/rancher/rke2/config.yaml\nnode-taint: [a=b:NoSchedule]\nprofile: cis\n";

fn changed_flags(comparison: &Comparison) -> Vec<&str> {
    comparison.commands.iter().flat_map(|command| &command.changes).map(|change| &*change.flag).collect()
}

#[test]
fn the_kubelets_move_to_a_drop_in_is_no_change_of_its_settings() {
    let comparison = between((RKE2, "1.31"), (RKE2, "1.32"));
    assert_eq!(changed_flags(&comparison), ["config-dir", "feature-gates"]);
    assert!(!comparison.commands[0].is_shuffled);
    assert_eq!((comparison.risks, comparison.new_problems), (vec![], vec![]));
}

#[test]
fn settings_that_reach_only_a_file_are_compared() {
    let new = RKE2.replace("a=b", "a=c") + "etcd-arg: [grpc-keepalive-timeout=30000000000]\ncni: cilium\n";
    let comparison = between((RKE2, "1.33"), (&new, "1.33"));
    assert_eq!(changed_flags(&comparison), ["grpc-keepalive-timeout", "register-with-taints"]);
    assert_eq!(comparison.commands[0].changes[0].after, ["30s"]);
    assert!(comparison.not_compared.contains(&"the changes to `cni`, which reach no flag".to_owned()));
}

#[test]
fn a_running_rke2_component_differs_only_by_its_edits() {
    let mut options = Options::default();
    options.kubernetes_version = "1.33".parse().ok();
    let on_node = format!("{RKE2}node-ip: 192.0.2.7\nnode-name: cp-7\n");
    for command in kubeargs_core::analyze(&[Source::new("", on_node)], &options).commands {
        let running =
            format!("root 2841 4.1 3.0 ? Ssl 10:02 1:15 {} {}", command.component, command.args.join(" "));
        let comparison = between((RKE2, "1.33"), (&running, ""));
        assert_eq!((comparison.commands, comparison.risks), (vec![], vec![]), "{running}");
        assert_eq!(comparison.hand_edits, None);
        if command.component.as_str() != "etcd" {
            let edits = between((RKE2, "1.33"), (&format!("{running} --v=4"), "")).hand_edits.unwrap();
            assert!(
                edits.text.ends_with(&format!("\n{}-arg:\n  - v=4\n", command.component)),
                "{}",
                edits.text
            );
        }
    }
}

#[test]
fn a_talos_config_is_compared_with_the_files_that_talos_writes() {
    let config = |key: &str, rest: &str| {
        format!(
            "version: v1alpha1\nmachine: {{type: controlplane}}\ncluster:\n  secretboxEncryptionSecret: {key}{}=\n  \
             controlPlane: {{endpoint: 'https://k8s.example:6443'}}\n{rest}",
            "A".repeat(42)
        )
    };
    let risks = |new: &str| {
        let comparison = between((&config("a", ""), "1.34.3"), (new, "1.34.3"));
        assert_eq!(comparison.not_compared, [""; 0]);
        Vec::from_iter(comparison.risks.into_iter().map(|risk| risk.message))
    };
    assert!(risks(&config("a", "")).is_empty());
    assert!(risks(&config("b", ""))[0].contains("`secretbox key2` has the same name but a different secret"));
    let authorizers =
        "  apiServer: {authorizationConfig: [{type: Node, name: node}, {type: RBAC, name: rbac}]}\n";
    assert!(risks(&config("a", authorizers)).is_empty());
    let issuer = "  apiServer: {extraArgs: {service-account-issuer: 'https://new.example'}}\n";
    assert!(risks(&config("a", issuer))[0].starts_with("`https://new.example` will sign tokens"));
}

#[test]
fn a_running_talos_component_does_not_differ_from_its_config() {
    let config =
        "machine: {type: controlplane}\ncluster:\n  controlPlane: {endpoint: 'https://k8s.example:6443'}\n";
    let mut options = Options::default();
    (options.node_ip, options.node_name) = (Some("192.0.2.7".into()), Some("cp-7".into()));
    options.kubernetes_version = "1.34.3".parse().ok();
    let commands = kubeargs_core::analyze(&[Source::new("", config)], &options).commands;
    assert_eq!(commands.len(), 6);
    for command in commands {
        let args = command.args.join(" ").replace("$(POD_IP)", "192.0.2.7").replace("$(NODE_NAME)", "cp-7");
        let comparison = between((config, "1.34.3"), (&format!("{} {args}", command.component), ""));
        assert_eq!((comparison.commands, comparison.risks), (vec![], vec![]), "{args}");
    }
}
