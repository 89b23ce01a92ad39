//! Runs the binary as a user would.

mod support;

use support::{DUPLICATE, kubeargs};

#[test]
fn check_prints_like_rustc() {
    let run = kubeargs(&["check"], DUPLICATE);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn render_gives_the_json_contract() {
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
fn exit_status_tells_faults_from_trouble() {
    assert_eq!(
        kubeargs(&["check"], "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n").status,
        0
    );
    assert_eq!(kubeargs(&["check"], "").status, 1);
    assert_eq!(kubeargs(&["check", "no-such-file"], "").status, 2);
    assert_eq!(kubeargs(&["check", "--kubernetes-version", "new"], "").status, 2);
}

#[test]
fn quoted_lines_hold_no_secret() {
    let text = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\ncertificateKey: hunter2hunter2\nbootstrapTokens:\n- tokn: abcdef.0123456789abcdef\n";
    let run = kubeargs(&["check"], text);
    assert!(run.stdout.contains("certificateKey: ***") && run.stdout.contains("tokn: ***"), "{}", run.stdout);
    assert!(!run.stdout.contains("hunter2") && !run.stdout.contains("0123456789abcdef"));
}

#[test]
fn escape_sequences_stay_text() {
    let text = "kind: ClusterConfiguration\napiServer:\n  extraArgs:\n    etcd-prefix: \"\\e[2J\\nx\"\n";
    assert!(kubeargs(&["render"], text).stdout.contains(r"--etcd-prefix=\u{1b}[2J\nx"));
}
