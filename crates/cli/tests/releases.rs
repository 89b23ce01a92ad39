mod support;

use serde_json::Value;
use support::kubeargs;

const REMOVED_IN_1_33: &str = "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.32.3
apiServer:
  extraArgs:
  - {name: cloud-provider, value: external}
  - {name: token-auth-file, value: /etc/kubernetes/pki/tokens.csv}
";

#[test]
fn each_release_has_a_row() {
    let run = kubeargs(&["releases"], REMOVED_IN_1_33);
    assert_eq!(run.status, 0);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn only_the_current_release_decides_the_status() {
    let run = kubeargs(&["releases", "--kubernetes-version", "1.28", "--format", "json"], REMOVED_IN_1_33);
    assert_eq!(run.status, 1);
    let data: Value = serde_json::from_str(&run.stdout).unwrap();
    let rows = data["releases"].as_array().unwrap();
    let current: Vec<&Value> = rows.iter().filter(|row| row["is_current"] == true).collect();
    assert_eq!((rows.len(), current), (10, vec![&rows[0]]));
    assert_eq!(rows[0]["version"], "1.28");
}

#[test]
fn an_input_that_cannot_be_checked_is_not_fine() {
    let run = kubeargs(&["releases"], "apiVersion: v1\nkind: Service\n");
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("nothing was checked") && !run.stdout.contains("fine"), "{}", run.stdout);
}

#[test]
fn two_inputs_without_a_version_are_compared_on_one_release() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old.yaml"), folder.path().join("new.yaml"));
    let unversioned = REMOVED_IN_1_33.replace("kubernetesVersion: v1.32.3\n", "");
    std::fs::write(&old, &unversioned).unwrap();
    std::fs::write(&new, unversioned.replace("  - {name: cloud-provider, value: external}\n", "")).unwrap();
    let run = kubeargs(&["diff", old.to_str().unwrap(), new.to_str().unwrap()], "");
    let summary = "1 changed flag, 0 risks, 0 new problems; not checked: 1 file\n";
    assert!(run.stdout.ends_with(summary), "{}", run.stdout);
}

#[test]
fn the_summary_is_one_line_if_all_was_checked() {
    let sound =
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.33.4\n";
    let summary = "Checked 1 document against Kubernetes 1.33.4 (from line 3): 0 errors, 0 warnings\n";
    assert_eq!(kubeargs(&["check"], sound).stdout, summary);
}
