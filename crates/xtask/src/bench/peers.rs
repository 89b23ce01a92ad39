//! Times the CLI against kubeadm and kubeconform, including process start-up.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use super::measure::{kubeargs, peak_megabytes, time_both};
use crate::data::release_of;
use crate::process::{command, root};

const COPIES: usize = 24;

pub fn one_file(binaries: &Path) -> Result<()> {
    const RUNS: usize = 50;
    let (version, folder) = (release_of(binaries)?.0, TempDir::new()?);
    let example =
        fs::read_to_string(root().join("web/examples/sorted-issuers.yaml"))?.replace("1.34.3", &version);
    let init = "---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.10}\n\
        nodeRegistration: {criSocket: \"unix:///run/c.sock\"}\n";
    let file = folder.path().join("kubeadm.yaml");
    fs::write(&file, example + init)?;
    // Both run in a loop inside one network namespace, whose set-up would otherwise count against each run.
    let script = format!(r#"i=0; while [ $i -lt {RUNS} ]; do "$@" || exit 9; i=$((i + 1)); done"#);
    let looped = |program: &Path, args: &[&str]| {
        let mut looped = command("unshare", &["--net", "--map-root-user", "sh", "-c", &script, "sh"]);
        looped.arg(program).args(args).arg(&file);
        looped
    };
    let commands = [
        looped(&root().join("target/release/kubeargs"), &["check"]),
        looped(&binaries.join("kubeadm"), &["config", "validate", "--config"]),
    ];
    let [kubeargs, peer] = time_both(5, commands)?.map(|all| all / RUNS as f64);
    println!(
        "one kubeadm file: {:.1} times faster than kubeadm {version} ({:.1} ms), target 15",
        peer / kubeargs,
        peer * 1e3
    );
    Ok(())
}

pub fn many_files(corpus: &Path, crds: &Path, kubeconform: Option<&str>) -> Result<()> {
    let Some(kubeconform) = kubeconform else {
        println!("comparison with kubeconform: skipped, because its path was not given");
        return Ok(());
    };
    let (copies, schemas) = (TempDir::new()?, TempDir::new()?);
    for (index, entry) in fs::read_dir(corpus)?.enumerate() {
        let path = entry?.path();
        for copy in (0..COPIES).filter(|_| path.extension().is_some_and(|extension| extension == "yaml")) {
            fs::copy(&path, copies.path().join(format!("{copy}-{index}.yaml")))?;
        }
    }
    for entry in fs::read_dir(crds)? {
        let (path, name) =
            entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().to_lowercase()))?;
        if let Ok(mut schema) = serde_json::from_slice(&fs::read(path)?) {
            forbid_unknown_fields(&mut schema);
            fs::write(schemas.path().join(name), serde_json::to_vec(&schema)?)?;
        }
    }
    let location =
        format!("{}/{{{{.ResourceKind}}}}.{{{{.ResourceAPIVersion}}}}.json", schemas.path().display());
    let mut commands = [
        kubeargs("check"),
        command(kubeconform, &["-strict", "-ignore-missing-schemas", "-schema-location", &location]),
    ];
    commands.iter_mut().for_each(|command| _ = command.arg(copies.path()));
    let (kubeargs_memory, peer_memory) = (peak_megabytes(&commands[0])?, peak_megabytes(&commands[1])?);
    let [kubeargs, peer] = time_both(11, commands)?;
    let files = fs::read_dir(copies.path())?.count();
    println!(
        "{files} files: {:.1} times faster than kubeconform ({peer:.2} s), target 4; {kubeargs_memory:.0} MB vs. {peer_memory:.0} MB",
        peer / kubeargs
    );
    Ok(())
}

/// Rejects unknown fields, which kubeconform's `-strict` doesn't do for custom schemas.
fn forbid_unknown_fields(schema: &mut Value) {
    let Some(members) = schema.as_object_mut() else { return };
    members.values_mut().for_each(forbid_unknown_fields);
    if members.get("type").is_some_and(|kind| kind == "object") && members.contains_key("properties") {
        members.entry("additionalProperties").or_insert(false.into());
    }
}
