mod support;

use std::fs;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

fn config(provider: &str, key: &str) -> String {
    format!(
        "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\nresources:\n- resources: [secrets]\n  \
         providers:\n  - {provider}: {{keys: [{{name: {key}, secret: MDEyMzQ1Njc4OWFiY2RlZg==}}]}}\n"
    )
}

fn read_until(lines: &Receiver<String>, end: &str) -> String {
    let mut text = String::new();
    while !text.contains(end) {
        text +=
            &lines.recv_timeout(Duration::from_secs(60)).unwrap_or_else(|_| panic!("no {end:?} in {text}"));
    }
    text
}

#[test]
fn valid_then_typo_then_missing_then_valid() {
    let folder = tempfile::tempdir().unwrap();
    let (path, temporary) = (folder.path().join("encryption.yaml"), folder.path().join("temporary"));
    let save_by_rename =
        |text: String| fs::write(&temporary, text).and_then(|()| fs::rename(&temporary, &path)).unwrap();
    save_by_rename(config("aescbc", "old"));
    let mut child = support::command(&["watch", path.to_str().unwrap()]).spawn().unwrap();
    let (sender, lines) = channel();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || {
        stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line + "\n"))
    });

    assert!(read_until(&lines, "0 errors").contains("writes      aescbc old"));
    save_by_rename(config("aesbcb", "new"));
    let rejected = read_until(&lines, "1 error");
    for part in ["Last valid result", "writes      aescbc old", "a restart would fail", "`aescbc`"] {
        assert!(rejected.contains(part), "{rejected}");
    }
    assert!(!rejected.contains("MDEyMzQ1"), "{rejected}");
    fs::remove_file(&path).unwrap();
    read_until(&lines, "still watching");
    fs::write(&path, config("aescbc", "new")).unwrap();
    assert!(read_until(&lines, "0 errors").contains("writes      aescbc new"));
    child.kill().and_then(|()| child.wait()).unwrap();
}
