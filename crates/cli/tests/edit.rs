mod support;

use std::fs;

use support::{DUPLICATE, kubeargs};

const NUMBER: &str =
    "apiVersion: kubeadm.k8s.io/v1beta3\r\nkind: ClusterConfiguration\r\nscheduler: {extraArgs: {v: 2}}\r\n";

#[test]
fn a_fix_that_changes_the_flags_needs_unsafe() {
    let safe_only = kubeargs(&["fix", "-"], DUPLICATE);
    assert_eq!((safe_only.status, &*safe_only.stdout), (1, DUPLICATE));
    assert!(safe_only.stderr.contains("needs --unsafe"));
    let with_unsafe = kubeargs(&["fix", "--unsafe", "--diff", "-"], DUPLICATE);
    assert_eq!(with_unsafe.status, 0);
    assert!(
        with_unsafe.stdout.contains("\n+kind: InitConfiguration\n") && with_unsafe.stderr.contains("op: add")
    );
}

#[cfg(unix)]
#[test]
fn write_keeps_the_mode_the_encoding_and_a_symlink() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.yaml"), folder.path().join("link.yaml"));
    fs::write(&real, utf16(NUMBER)).and_then(|()| symlink(&real, &link)).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(kubeargs(&["fix", "--write", link.to_str().unwrap()], "").status, 0);
    assert_eq!(fs::read(&real).unwrap(), utf16(&NUMBER.replace("v: 2", "v: \"2\"")));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink() && fs::read_dir(folder.path()).unwrap().count() == 2);
}

#[test]
fn write_keeps_each_byte_order_mark() {
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()];
    for encode in encodings {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, encode(format!("\u{feff}{NUMBER}"))).unwrap();
        assert_eq!(kubeargs(&["fix", "--write", file.path().to_str().unwrap()], "").status, 0);
        assert_eq!(
            fs::read(&file).unwrap(),
            encode(format!("\u{feff}{}", NUMBER.replace("v: 2", "v: \"2\"")))
        );
    }
}

#[test]
fn a_file_that_would_be_damaged_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let latin = [b"# caf\xe9\n", NUMBER.as_bytes()].concat();
    fs::write(&file, &latin).unwrap();
    assert_eq!(kubeargs(&["fix", "--write", file.path().to_str().unwrap()], "").status, 2);
    assert_eq!(fs::read(&file).unwrap(), latin);
}

#[test]
fn the_written_patch_is_read_back_together() {
    let folder = tempfile::tempdir().unwrap();
    let [config, patch] = ["kubeadm.yaml", "kube-apiserver-service-account-issuer+json.yaml"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(&config, DUPLICATE).unwrap();
    assert_eq!(kubeargs(&["fix", "--unsafe", "--write", &config], "").status, 0);
    let rendered = kubeargs(&["render", "--together", &config, &patch], "").stdout;
    let issuers: Vec<_> =
        rendered.lines().filter_map(|line| line.strip_prefix("* --service-account-issuer=")).collect();
    assert!(issuers.len() == 2 && issuers[0].starts_with("https://new.example"), "{rendered}");
}

#[test]
fn convert_says_what_it_leaves_out() {
    let run = kubeargs(&["convert", "--to", "rke", "-"], DUPLICATE);
    assert!(run.stdout.starts_with("services:\n  kube-api:\n") && run.stderr.contains("note: "));
    assert_eq!(kubeargs(&["convert", "--to", "v1beta2", "-"], DUPLICATE).status, 1);
}

#[test]
fn diff_fails_on_what_an_upgrade_breaks() {
    let config = DUPLICATE.replace("service-account-issuer: https://new.example", "cloud-provider: external");
    let run = kubeargs(&["diff", "-", "--from", "1.32", "--to", "1.34"], &config);
    assert_eq!(run.status, 1);
    assert!(
        run.stdout.contains("error[unknown-flag]")
            && run.stdout.contains("+ --feature-gates=InitialCorruptCheck=true")
    );
}
