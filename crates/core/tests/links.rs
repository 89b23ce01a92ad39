use base64::prelude::Engine;
use kubeargs_core::{LinkError, Options, Snapshot, Source, analyze};

fn snapshot(text: &str) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.text = text.to_owned();
    snapshot
}

#[test]
fn a_bad_link_says_what_is_wrong_with_it() {
    let shared = snapshot("kind: ClusterConfiguration # é\n");
    let link = shared.to_fragment().unwrap();
    assert_eq!(Snapshot::from_fragment(&format!("#{link}).")), Ok(shared));
    for length in 2..link.len() {
        assert_eq!(Snapshot::from_fragment(&link[..length]), Err(LinkError::CutOff), "{length}");
    }
    assert_eq!(
        Snapshot::from_fragment(&format!("{}AAAA{}", &link[..link.len() - 6], &link[link.len() - 2..])),
        Err(LinkError::Damaged)
    );
    assert_eq!(Snapshot::from_fragment("section-2"), Err(LinkError::Damaged));
    assert_eq!(Snapshot::from_fragment(&link.replacen("v1", "v3", 1)), Err(LinkError::Newer));
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 17 << 20], 1);
    assert_eq!(
        Snapshot::from_fragment(&format!("v1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bomb))),
        Err(LinkError::TooLarge)
    );
}

#[test]
fn only_a_link_with_other_files_has_the_second_format() {
    let json = |snapshot: &Snapshot| serde_json::to_string(snapshot).unwrap();
    let mut shared = snapshot("a");
    assert!(json(&shared).starts_with(r#"{"text":"a","options":"#));
    shared.name = "a.yaml".into();
    assert!(shared.to_fragment().unwrap().starts_with("v1."));
    shared.other_files.push(Source::new("b.yaml", "b"));
    let link = shared.to_fragment().unwrap();
    assert!(link.starts_with("v2."));
    assert_eq!(shared.sources(), [Source::new("a.yaml", "a"), Source::new("b.yaml", "b")]);
    assert_eq!(Snapshot::from_fragment(&link), Ok(shared));
}

/// Each line has a link, and the content that it must still decode to.
#[test]
fn frozen_links_still_open() {
    fn contains(wanted: &serde_json::Value, got: &serde_json::Value) -> bool {
        wanted
            .as_object()
            .map_or(wanted == got, |fields| fields.iter().all(|(name, value)| contains(value, &got[name])))
    }
    let frozen = include_str!("../../../tests/cases/links.txt");
    assert!(frozen.lines().count() >= 3);
    for (link, wanted) in frozen.lines().map(|line| line.split_once(' ').unwrap()) {
        let got = serde_json::to_value(Snapshot::from_fragment(link).unwrap()).unwrap();
        assert!(contains(&serde_json::from_str(wanted).unwrap(), &got), "{link}: {got}");
    }
}

const CLUSTER: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const INIT: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\npatches: {directory: /p}\n";
const PATCH: &str = "kube-apiserver1+json.yaml";

fn of_files(files: &[(&str, &str)]) -> Snapshot {
    let mut sent = snapshot(files[0].1);
    sent.name = files[0].0.to_owned();
    sent.other_files = files[1..].iter().map(|(name, text)| Source::new(*name, *text)).collect();
    sent
}

fn shared(files: &[(&str, &str)]) -> String {
    serde_json::to_string(&of_files(files).without_secrets().0).unwrap()
}

/// Each line has an operation, a path below `/spec` and a value.
fn patch(lines: &str) -> String {
    let operation = |line: &str| {
        let parts: Vec<&str> = line.splitn(3, ' ').collect();
        format!("- {{op: {}, path: /spec/{}, value: {}}}\n", parts[0], parts[1], parts[2])
    };
    lines.lines().map(operation).collect()
}

#[test]
fn a_json_patch_keeps_no_word_that_may_be_a_password() {
    for lines in [
        "add containers/1/args/- --password\nadd containers/1/args/- zqSummer24",
        "add containers/1/args/- -pzqHunter2",
        "add containers/1/args/- --pin=zqhunter",
        "add containers/0/command/- -pzqHunter2",
        "add containers/0/command/- -p\nadd containers/0/command/- zqhunter",
        "add containers/0/args [-pzqHunter2]",
        "add containers/0/command/- --oidc-client-secret\nadd containers/0/command/- zqhunter",
        "add containers/0/command/1 zqhunter\nadd containers/0/command/1 --oidc-client-secret",
        "add containers/0/command/- --audit-log-path\nadd containers/0/args/- zqhunter",
        "add initContainers/0/command [login, zqHunter5]",
        "replace containers/0/command [login, zqHunter5]",
        "replace containers/0/command/3 zqhunter",
        "test containers/0/command/3 zqhunter",
        "add containers/0 {name: a, image: b, args: []}\nadd containers/0/args/- --pin=zqhunter",
    ] {
        let (patch, config) = (patch(lines), format!("{CLUSTER}---\n{INIT}"));
        let embedded = format!(
            "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nspec:\n  files:\n  \
            - path: /p/{PATCH}\n    content: |\n      {}",
            patch.replace('\n', "\n      ")
        );
        let file = |path: &str, text: &str| {
            format!("- path: {path}\n  content: |\n    {}\n", text.replace('\n', "\n    "))
        };
        let user_data = format!(
            "#cloud-config\nwrite_files:\n{}{}",
            file("/k.yaml", &config),
            file(&format!("/p/{PATCH}"), &patch)
        );
        for files in [
            &[("k.yaml", CLUSTER), (PATCH, &patch)][..],
            &[("k.yaml", &config), (PATCH, &patch)],
            &[("capi.yaml", &embedded)],
            &[("user-data", &user_data)],
        ] {
            let link = shared(files);
            assert!(!link.contains("zq") && link.contains("path: /spec/"), "{link}");
            let problems = analyze(&of_files(files).sources(), &Options::default()).diagnostics;
            assert!(!serde_json::to_string(&problems).unwrap().contains("zq"), "{problems:#?}");
        }
    }
}

#[test]
fn a_json_patch_keeps_the_flags_of_the_component_wherever_that_is() {
    let config = format!("{CLUSTER}---\n{INIT}");
    let own = patch("add containers/0/command/- --audit-log-path\nadd containers/0/command/- /var/log/a");
    assert!(!shared(&[("k.yaml", &config), (PATCH, &own)]).contains("STANDIN"));
    let moved = patch("add containers/0 {name: a, image: b}\nadd containers/1/command/- --event-ttl=2h");
    assert!(!shared(&[("k.yaml", &config), (PATCH, &moved)]).contains("STANDIN"));
}

#[test]
fn a_value_that_is_patched_by_position_stays_only_if_its_flag_is_harmless() {
    for (flag, stays) in [("oidc-client-secret", false), ("oidc-client-id", true)] {
        let text = indoc::formatdoc! {"
            kind: Cluster
            apiVersion: kind.x-k8s.io/v1alpha4
            nodes: [{{role: control-plane, image: 'kindest/node:v1.36.1'}}]
            kubeadmConfigPatchesJSON6902:
            - group: kubeadm.k8s.io
              version: v1beta4
              kind: ClusterConfiguration
              patch: |
                - {{op: add, path: /apiServer/extraArgs, value: [{{name: {flag}, value: a}}]}}
                - {{op: replace, path: /apiServer/extraArgs/0/value, value: zqhunter}}
        "};
        assert_eq!(shared(&[("kind.yaml", &text)]).contains("zqhunter"), stays, "{flag}");
    }
}

fn with_issuer(path: &str) -> String {
    format!(
        "{CLUSTER}apiServer:\n  extraArgs:\n  - {{name: oidc-client-id, value: kubernetes}}\n  \
        - {{name: oidc-issuer-url, value: 'https://h.example.com/{path}/v2.0'}}\n"
    )
}

fn secret_object(field: &str, value: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{field}:\n  tenant: {value}\n")
}

#[test]
fn a_secret_is_found_in_a_flag_however_another_file_holds_it() {
    let encoded = |text: String| secret_object("data", &base64::prelude::BASE64_STANDARD.encode(text));
    for (secret, stays) in [
        ("zqS3cr3tValue99", false),
        ("zqcorrecthorse", false),
        ("Summer2024", false),
        ("production", true),
        ("cluster-issuer", true),
    ] {
        for (name, text) in [
            ("s.yaml", secret_object("stringData", secret)),
            ("s.yaml", encoded(secret.to_owned())),
            ("s.yaml", encoded(format!("{secret}\n"))),
            ("s.yaml", encoded(format!("user=a\npassword={secret}\n"))),
            ("s.yaml", encoded(format!("a,b,2\n{secret},admin,1\n"))),
            ("tokens.csv", format!("{secret},admin,1")),
            ("users.csv", format!("é,b,2\r\n\"{secret}\",admin,1,\"a,b\"\r\n")),
            (".env", format!("PASSWORD={secret}\n")),
        ] {
            let link = shared(&[("k.yaml", &with_issuer(secret)), (name, &text)]);
            assert_eq!(link.contains(secret), stays, "{text}\n{link}");
        }
    }
}

#[test]
fn a_secret_in_the_name_of_a_file_is_replaced_and_listed() {
    let token = format!("ghp_{}", "zq7A".repeat(9));
    for (name, wanted) in [
        (format!("{token}.txt"), "STANDIN-1.txt"),
        (token.clone(), "STANDIN-1"),
        (format!("é {token} {token}.txt"), "é STANDIN-1.txt"),
        (format!("etcd-{token}+json.yaml"), "etcd-STANDIN-1+json.yaml"),
        (format!("{token}.md"), "_STANDIN-1.md"),
        (
            "bootstrap-token-zqcdef.0123456789abcdef.yaml".into(),
            "bootstrap-token-standi.n000000000000001.yaml",
        ),
        ("zqcdef.0123456789abcdef.old.yaml".into(), "STANDIN-1.yaml"),
        ("for-zqS3cr3tV4lue_x.txt".into(), "for-STANDIN-1.txt"),
    ] {
        let sent = of_files(&[(&name, "# a\n"), ("STANDIN-1.md", "PASSWORD=zqS3cr3tV4lue_x\n")]);
        let (received, replaced) = sent.without_secrets();
        assert_eq!((&*received.name, &*replaced[0].place), (wanted, "the name of file 1"));
        assert!(!serde_json::to_string(&(received, &replaced)).unwrap().contains("zq"), "{name}");
        assert_eq!(sent.without_secrets_except(&Vec::from_iter(0..replaced.len())).0, sent);
    }
    for name in
        ["kube-apiserver-service-account-issuer+json.yaml", "disk-encryption-for-k8s-v1.33.4.yaml", ".env"]
    {
        assert_eq!(of_files(&[(name, ""), ("b", "")]).without_secrets().1, []);
    }
}

#[test]
fn a_url_loses_only_the_secret_of_another_file() {
    let id = "9188040d-6c67-4c5b-b112-36a304b66dad";
    for path in ["ID", "t-ID-x", "ID/a/ID"] {
        let files = [with_issuer(&path.replace("ID", id)), secret_object("stringData", id)];
        let received = of_files(&[("k.yaml", &files[0]), ("s.yaml", &files[1])]).without_secrets().0;
        assert_eq!(received.text, with_issuer(&path.replace("ID", "STANDIN-1")));
    }
}
