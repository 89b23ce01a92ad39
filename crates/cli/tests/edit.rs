mod support;

use std::fs;
use std::path::Path;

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

const PATCH: &str = "kube-apiserver-service-account-issuer+json.yaml";

/// Each name in the folder, with its content if it is a file.
fn contents(folder: &Path) -> Vec<(String, Option<String>)> {
    let entry = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).ok())
    };
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(entry).collect();
    entries.sort();
    entries
}

fn fix_in(folder: &Path, flag: &str, names: &[&str]) -> support::Run {
    let paths: Vec<String> =
        names.iter().map(|name| folder.join(name).to_str().unwrap().to_owned()).collect();
    let args: Vec<&str> =
        ["fix", "--unsafe", flag].into_iter().chain(paths.iter().map(String::as_str)).collect();
    kubeargs(&args, "")
}

fn two_configs() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.yaml"), NUMBER).unwrap();
    fs::write(folder.path().join("b.yaml"), DUPLICATE).unwrap();
    folder
}

#[test]
fn fix_takes_several_files() {
    let folder = two_configs();
    let (folder, names) = (folder.path(), ["a.yaml", "b.yaml", "./a.yaml"]);
    assert_eq!(fix_in(folder, "--", &names).status, 2);
    assert_eq!(fix_in(folder, "--diff", &names).stdout.matches("+++ ").count(), 2);
    let run = fix_in(folder, "--write", &names);
    assert!(run.status == 0 && run.stderr.contains("b.yaml: fixed "), "{}", run.stderr);
    let written = contents(folder);
    assert_eq!(written.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["a.yaml", "b.yaml", PATCH]);
    assert_eq!(written[0].1, Some(NUMBER.replace("v: 2", "v: \"2\"")));

    // The patch exists now, with the right content.
    fs::write(folder.join("b.yaml"), DUPLICATE).unwrap();
    assert_eq!(fix_in(folder, "--write", &names).status, 0);
    assert_eq!(contents(folder), written);
}

#[cfg(unix)]
#[test]
fn if_one_file_cannot_be_written_none_is_changed() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    type Obstacle = fn(&Path) -> std::io::Result<()>;
    let obstacles: [(&str, &str, Obstacle); 7] = [
        (PATCH, "it already exists with other content", |path| fs::write(path, "mine")),
        (PATCH, "it is not a regular file", |path| fs::create_dir(path)),
        (PATCH, "it is not a regular file", |path| symlink("nowhere", path)),
        ("b.yaml", "it is read-only", |path| fs::set_permissions(path, fs::Permissions::from_mode(0o444))),
        ("b.yaml", "it has another hard link", |path| fs::hard_link(path, path.with_extension("old"))),
        ("c.yaml", "No such file", |path| fs::remove_file(path)),
        (PATCH, "two of the configs need different content", |path| {
            let other = DUPLICATE.replace("https://", "https://other.");
            fs::write(path.with_file_name("c.yaml"), other)
        }),
    ];
    for (name, cause, set_up) in obstacles {
        let folder = two_configs();
        let folder = folder.path();
        fs::write(folder.join("c.yaml"), NUMBER).and_then(|()| set_up(&folder.join(name))).unwrap();
        let before = contents(folder);
        let run = fix_in(folder, "--write", &["a.yaml", "b.yaml", "c.yaml"]);
        assert!(run.status == 2 && run.stderr.contains(&format!("{name}: {cause}")), "{}", run.stderr);
        assert!(!run.stderr.contains("fixed "), "{}", run.stderr);
        assert_eq!(contents(folder), before);
    }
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
