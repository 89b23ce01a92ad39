//! Runs the binary as a user would.

mod support;

use support::{DUPLICATE, kubeargs};

#[test]
fn check_prints_like_rustc() {
    let run = kubeargs(&["check"], DUPLICATE);
    assert_eq!(run.status, 1);
    // This test is about the layout, so the core's wording is replaced with the names of its fields.
    let report: serde_json::Value =
        serde_json::from_str(&kubeargs(&["check", "--format=json"], DUPLICATE).stdout).unwrap();
    let mut layout = run.stdout;
    for field in ["message", "related/0/label", "label", "notes/0", "help"] {
        let wording = report.pointer(&format!("/diagnostics/0/{field}")).unwrap().as_str().unwrap();
        layout = layout.replace(wording, &format!("<{field}>"));
    }
    insta::assert_snapshot!(layout);
}

#[test]
fn render_prints_the_documented_json() {
    let run = kubeargs(&["render", "--format", "json", "--node-ip", "192.0.2.10"], DUPLICATE);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let diagnostic = &report["diagnostics"][0];
    assert_eq!(
        (&diagnostic["code"], &diagnostic["line"], &diagnostic["column"]),
        (&"duplicate-key".into(), &7.into(), &5.into())
    );
    assert_eq!(report["commands"][0]["args"][0], "--advertise-address=192.0.2.10");
}

#[test]
fn exit_status_separates_config_errors_from_usage_errors() {
    assert_eq!(
        kubeargs(&["check"], "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n").status,
        0
    );
    assert_eq!(kubeargs(&["check"], "").status, 1);
    assert_eq!(kubeargs(&["check", "no-such-file"], "").status, 2);
    assert_eq!(kubeargs(&["check", "--kubernetes-version", "new"], "").status, 2);
}

#[test]
fn quoted_lines_hide_secrets() {
    let text = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\ncertificateKey: hunter2hunter2\nbootstrapTokens:\n- tokn: abcdef.0123456789abcdef\n";
    let run = kubeargs(&["check"], text);
    assert!(run.stdout.contains("certificateKey: ***") && run.stdout.contains("tokn: ***"), "{}", run.stdout);
    assert!(!run.stdout.contains("hunter2") && !run.stdout.contains("0123456789abcdef"));
}

#[test]
fn the_summary_says_where_the_version_comes_from() {
    let summary = |args: &[&str]| kubeargs(args, "kube-scheduler --v=2\n").stdout;
    assert!(summary(&["check"]).contains(" (no version in the input"));
    assert!(summary(&["check", "--kubernetes-version=1.34.3"]).contains("Kubernetes 1.34.3: "));
    assert!(summary(&["check", "--kubernetes-version=1.99"]).contains("(no data for this version"));
}

#[test]
fn escape_sequences_stay_text() {
    let text = "kind: ClusterConfiguration\napiServer:\n  extraArgs:\n    etcd-prefix: \"\\e[2J\\nx\"\n";
    assert!(kubeargs(&["render"], text).stdout.contains(r"--etcd-prefix=\u{1b}[2J\nx"));
}
