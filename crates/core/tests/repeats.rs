//! What the notes and the summary of a repeated flag say.

use kubeargs_core::{Component, Options, Source, analyze};

const ISSUER: &str = "service-account-issuer";
const SIGNS: &str = "signs tokens";
const STOPS: &str = "stops the component from starting";
const WILL_NOT_START: &str = "kube-apiserver will not start with these values";

/// The first note of each use of the flag, and the flag's summary.
fn remarks(text: &str, flag: &str) -> (Vec<String>, String) {
    let report = analyze(&[Source::new("", text)], &Options::default());
    let server = report.commands.iter().find(|one| one.component == Component::ApiServer).unwrap();
    let uses = server.flags.iter().filter(|one| one.arg.starts_with(&format!("--{flag}=")));
    let summary = server.effective.iter().find(|one| one.flag == flag).map(|one| one.summary.clone());
    (uses.map(|one| one.notes.first().cloned().unwrap_or_default()).collect(), summary.unwrap_or_default())
}

fn assert_remarks(text: &str, flag: &str, notes: &[&str], summary: &str) {
    assert_eq!(
        remarks(text, flag),
        (notes.iter().map(|note| note.to_string()).collect(), summary.to_owned()),
        "{text}"
    );
}

fn rke(api: &str) -> String {
    format!(
        "nodes: [{{address: a, user: u, role: [controlplane, etcd, worker]}}]\nservices:\n  kube-api: {{{api}}}\n"
    )
}

fn rke_issuers(array: &str) -> String {
    rke(&format!("extra_args_array: {{{ISSUER}: [{array}]}}"))
}

#[test]
fn a_default_issuer_signs_if_it_is_the_only_one() {
    for text in [
        "kind: ClusterConfiguration\n",
        "kind: ClusterConfiguration\nnetworking: {dnsDomain: example.test}\n",
        "kind: ClusterConfiguration\napiServer: {extraArgs: {v: '2'}}\n",
        "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n",
        &rke(""),
    ] {
        assert_remarks(text, ISSUER, &[SIGNS], "");
    }
}

#[test]
fn an_issuer_after_the_default_is_only_accepted() {
    let summary = "`rke` signs new tokens; tokens from `https://a` are still accepted";
    assert_remarks(&rke_issuers("https://a"), ISSUER, &[SIGNS, "accepted, but does not sign"], summary);
}

#[test]
fn no_issuer_signs_if_one_stops_the_server() {
    let terraform = include_str!("../../../web/examples/terraform-default-twice.tf");
    for text in [
        terraform,
        &rke_issuers("https://a, rke"),
        &rke_issuers("a, a"),
        &rke_issuers("a, ''"),
        &rke_issuers("a, ':b'"),
    ] {
        assert_remarks(text, ISSUER, &["", "", STOPS], WILL_NOT_START);
        let report = analyze(&[Source::new("", text)], &Options::default());
        assert!(!serde_json::to_string(&report).unwrap().contains("signs"), "{text}");
    }
    assert_remarks(
        &format!("kube-apiserver --{ISSUER}=a --{ISSUER}=a\n"),
        ISSUER,
        &["", STOPS],
        WILL_NOT_START,
    );
    assert_remarks(
        &format!("kind: ClusterConfiguration\napiServer: {{extraArgs: {{{ISSUER}: ''}}}}\n"),
        ISSUER,
        &[STOPS],
        "",
    );
}

#[test]
fn the_kept_one_of_two_keys_signs_only_if_it_can() {
    let label = |text: &str| {
        let report = analyze(&[Source::new("", text)], &Options::default());
        report
            .diagnostics
            .into_iter()
            .find_map(|one| one.label.filter(|label| label.contains("kept")))
            .unwrap()
    };
    let twice = |last: &str| rke(&format!("extra_args: {{{ISSUER}: a, {ISSUER}: {last}}}"));
    assert_remarks(&twice("b"), ISSUER, &[SIGNS], "");
    assert_eq!(label(&twice("b")), "this one is kept, and will sign tokens");
    assert_eq!(label(&twice("''")), "this one is kept");
    assert_eq!(
        label(&rke(&format!("extra_args_array: {{{ISSUER}: [a], {ISSUER}: [b]}}"))),
        "this one is kept"
    );
}

#[test]
fn other_repeats_that_stop_the_server_say_so() {
    for (flag, first, second, notes) in [
        ("authorization-mode", "Node,RBAC", "RBAC", ["", STOPS]),
        ("event-ttl", "1d", "2h", [STOPS, ""]),
        ("feature-gates", "NoSuchGate=true", "AllAlpha=false", [STOPS, ""]),
    ] {
        assert_remarks(
            &format!("kube-apiserver --{flag}={first} --{flag}={second}\n"),
            flag,
            &notes,
            WILL_NOT_START,
        );
    }
    let summary = "the values accumulate, and their order matters";
    assert_remarks(
        "kube-apiserver --authorization-mode=Node --authorization-mode=RBAC\n",
        "authorization-mode",
        &["", ""],
        summary,
    );
}
