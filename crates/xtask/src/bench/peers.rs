//! Times the CLI against kubeadm and kubeconform, including process start-up.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::data::release_of;
use crate::process::{Run, command, root};

const COPIES: usize = 24;

/// Alternates the two commands, so that other load affects both. Returns the times of the round with the median ratio.
fn time_both(rounds: usize, mut commands: [Command; 2]) -> Result<[f64; 2]> {
    let mut times = Vec::new();
    for _ in 0..rounds {
        times.push([seconds(&mut commands[0])?, seconds(&mut commands[1])?]);
    }
    times.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    Ok(times[rounds / 2])
}

fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{:?} exited with {status}", command.get_program());
    Ok(start.elapsed().as_secs_f64())
}

fn peak_megabytes(measured: &Command) -> Result<f64> {
    let (_, output) = command("time", &["--format=%M"])
        .arg(measured.get_program())
        .args(measured.get_args())
        .capture()
        .context("this needs GNU time")?;
    Ok(output.lines().last().unwrap_or_default().parse::<f64>()? / 1024.0)
}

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
        "one kubeadm file: {:.1} times faster than kubeadm {version} ({:.1} ms), target 10",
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
        command(root().join("target/release/kubeargs"), &["check"]),
        command(kubeconform, &["-strict", "-ignore-missing-schemas", "-schema-location", &location]),
    ];
    commands.iter_mut().for_each(|command| _ = command.arg(copies.path()));
    let (kubeargs_memory, peer_memory) = (peak_megabytes(&commands[0])?, peak_megabytes(&commands[1])?);
    let [kubeargs, peer] = time_both(11, commands)?;
    let files = fs::read_dir(copies.path())?.count();
    println!(
        "{files} files: {:.1} times faster than kubeconform ({peer:.2} s), target 5; {kubeargs_memory:.0} MB vs. {peer_memory:.0} MB",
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
