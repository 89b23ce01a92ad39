mod support;

use std::fs;

use serde_json::Value;
use support::{DUPLICATE, kubeargs};

const DEPRECATED: &str = "kubelet --max-pods=50\n";

fn repository(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    folder
}

const UNRELATED: [(&str, &str); 5] = [
    ("chart/values.yaml", "apiServer:\n  replicas: 3\n"),
    ("chart/templates/cp.yaml", "{{- if .Values.a }}\napiVersion: kubeadm.k8s.io/v1beta4\n{{- end }}\n"),
    ("broken.json", "{"),
    ("service.yml", "apiVersion: v1\nkind: Service\n"),
    ("notes.txt", DUPLICATE),
];

#[test]
fn a_config_is_read_with_its_drop_ins_and_not_with_those_of_another_machine() {
    let folder = repository(&[
        ("one/config.yaml", "cni: canal\nkube-apiserver-arg: [oidc-issuer-url=https://login.example.com]\n"),
        ("one/config.yaml.d/client.yaml", "kube-apiserver-arg+: [oidc-client-id=kubernetes]\n"),
        ("two/config.yaml", "cluster-init: true\n"),
        ("two/config.yaml.d/verbose.yaml", "v: 4\n"),
    ]);
    let run = kubeargs(&["render", folder.path().to_str().unwrap()], "");
    assert_eq!((run.status, run.stdout.matches("* --oidc-client-id").count()), (0, 1), "{}", run.stdout);
    assert!(run.stdout.contains("--v=4"), "{}", run.stdout);
    let run = kubeargs(&["check", folder.path().to_str().unwrap()], "");
    assert!(run.stdout.contains("(RKE2 server config.yaml, k3s server config.yaml)"), "{}", run.stdout);
}

#[test]
fn unrelated_and_ignored_files_do_not_fail_a_folder() {
    let cluster = "resource \"rancher2_cluster\" \"a\" {\n rke_config {\n services {\n scheduler { extra_args = { v = var.level } }\n }\n }\n}\n";
    let related = [
        (".gitignore", "out/\n"),
        ("out/bad.yaml", DUPLICATE),
        ("tf/main.tf", cluster),
        ("tf/variables.tf", "variable \"level\" { default = 7 }\n"),
    ];
    let folder = repository(&[&UNRELATED[..], &related].concat());
    let run = kubeargs(&["render", folder.path().to_str().unwrap()], "");
    assert_eq!(run.status, 0, "{}", run.stdout);
    assert!(
        run.stdout.contains("--v=7")
            && run.stdout.ends_with(
                "Files: 2 checked, 1 template not checked, 3 skipped as unrelated, 0 unreadable\n"
            ),
        "{}",
        run.stdout
    );
}

#[test]
fn a_kustomize_patch_may_leave_fields_out_but_not_misspell_them() {
    let patch =
        "apiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\nspec: {replicas: 3}\n";
    let lists = "patches: [{path: a.yaml}, {path: sub/typo.yaml}]\npatchesStrategicMerge: [../base/b.yaml]\n";
    let folder = repository(&[
        ("prod/kustomization.yaml", lists),
        ("prod/a.yaml", patch),
        ("prod/sub/typo.yaml", &patch.replace("replicas", "replica")),
        ("base/b.yaml", patch),
        ("base/whole.yaml", patch),
    ]);
    let files_with_problems = |path: &str| {
        let run = kubeargs(&["check", "--format=json", folder.path().join(path).to_str().unwrap()], "");
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let name =
            |diagnostic: &Value| diagnostic["file"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
        let mut names: Vec<String> = report["diagnostics"].as_array().unwrap().iter().map(name).collect();
        names.dedup();
        names
    };
    assert_eq!(files_with_problems("."), ["whole.yaml", "typo.yaml"]);
    assert!(files_with_problems("prod/a.yaml").is_empty());
}

#[test]
fn a_folder_with_nothing_to_check_fails() {
    let folder = repository(&UNRELATED);
    assert_eq!(kubeargs(&["check", folder.path().to_str().unwrap()], "").status, 1);
    assert_eq!(
        kubeargs(&["check", "--skip-unrelated", folder.path().join("service.yml").to_str().unwrap()], "")
            .status,
        0
    );
}

#[test]
fn the_order_is_stable_and_an_unreadable_file_stops_nothing() {
    let names: Vec<String> = (10..50).map(|number| format!("{number}.yaml")).collect();
    let broken = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: [";
    let folder = repository(
        &names
            .iter()
            .zip([DUPLICATE, broken].into_iter().cycle())
            .map(|(name, text)| (name.as_str(), text))
            .collect::<Vec<_>>(),
    );
    let run = kubeargs(&["check", "--format=json", "missing.yaml", folder.path().to_str().unwrap()], "");
    assert!(run.status == 2 && run.stderr.contains("can't read missing.yaml"));
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let files = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|diagnostic| diagnostic["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap());
    assert_eq!(files.collect::<Vec<_>>(), names);
}

#[test]
fn warnings_can_fail_a_run_and_codes_can_be_ignored() {
    assert_eq!(kubeargs(&["check"], DEPRECATED).status, 0);
    assert_eq!(kubeargs(&["check", "--deny-warnings"], DEPRECATED).status, 1);
    assert_eq!(kubeargs(&["check", "--deny-warnings", "--ignore", "deprecated-flag"], DEPRECATED).status, 0);
    assert_eq!(kubeargs(&["check", "--ignore", "syntax"], "a: [").status, 2);
}

#[test]
fn text_stays_text_in_annotations_and_yaml() {
    let config = "kind: ClusterConfiguration\nclusterName: \"on\"\napiServer: {extraArgs: {v: \"a%0A\\n::error::b\"}}\nscheduler: {extraArgs: {\"on\": \"\\u0085\"}}\n";
    let annotations = kubeargs(&["check", "--format=github"], config).stdout;
    assert!(
        annotations.contains("::error file=<stdin>,line=3,col=25,endColumn=26,title=invalid-flag-value::")
            && annotations.contains("`a%250A\\n::error::b`"),
        "{annotations}"
    );
    assert_eq!(annotations.lines().filter(|line| line.starts_with("::")).count(), 3);
    let [yaml, json] = ["--format=yaml", "--format=json"]
        .map(|format| kubeargs(&["render", format, "--resource=on"], config).stdout);
    assert_eq!(serde_yaml::from_str::<Value>(&yaml).unwrap(), serde_json::from_str::<Value>(&json).unwrap());
    assert!(yaml.contains("version: \"1."));
}

#[test]
fn sarif_names_the_rule_and_both_locations() {
    let sarif: Value =
        serde_json::from_str(&kubeargs(&["check", "--format=sarif"], DUPLICATE).stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "duplicate-key");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 7);
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 6);
}

#[test]
fn sarif_percent_encodes_the_path() {
    let folder = repository(&[("a b#é%_~-.yaml", DUPLICATE)]);
    let run = kubeargs(&["check", "--format=sarif", folder.path().to_str().unwrap()], "");
    assert!(run.stdout.contains("/a%20b%23%C3%A9%25_~-.yaml\""), "{}", run.stdout);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder =
        repository(&[("a.yaml", &format!("{DUPLICATE}---\n").replace("apiVersion", "#").repeat(500))]);
    let mut child =
        support::command(&["render", folder.path().join("a.yaml").to_str().unwrap()]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

#[test]
fn a_link_to_several_files_has_their_names_and_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a/kubeadm.yaml", "b/kubeadm.yaml", "a/etcd+json.yaml"].map(|name| folder.path().join(name));
    for path in &paths {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "kind: InitConfiguration # pl4nted\n").unwrap();
    }
    let paths = paths.each_ref().map(|path| path.to_str().unwrap());
    let link = kubeargs(&[&["link", "--base-url", "x"], &paths[..]].concat(), "");
    assert!(link.stdout.starts_with("x#v2.") && link.stderr.contains("line 1 of etcd+json.yaml: comment"));
    let files = kubeargs_core::Snapshot::from_fragment(&link.stdout[1..]).unwrap().sources();
    assert_eq!(
        Vec::from_iter(files.iter().map(|file| file.name())),
        ["kubeadm.yaml", "2/kubeadm.yaml", "etcd+json.yaml"]
    );
    assert!(files.iter().all(|file| !file.text().contains("pl4nted")));
}

#[test]
fn completions_explain_and_link_work() {
    assert!(kubeargs(&["completions", "bash"], "").stdout.contains("--deny-warnings"));
    assert!(kubeargs(&["explain", "flag-reordered"], "").stdout.contains("Good:"));
    assert!(kubeargs(&["explain", "flag-reorderd"], "").stderr.contains("`flag-reordered`"));
    let link = kubeargs(
        &["link", "-", "--base-url", "https://tools.example/k/#old"],
        "token: abcdef.0123456789abcdef\n",
    );
    let fragment = link.stdout.strip_prefix("https://tools.example/k/#").unwrap();
    let text = kubeargs_core::Snapshot::from_fragment(fragment).unwrap().text;
    assert!(text.starts_with("token: ") && !text.contains("0123456789abcdef"), "{text}");
}
