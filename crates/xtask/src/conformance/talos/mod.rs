//! Compares kubeargs with the real talosctl, on generated configs and patches.

mod generate;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tempfile::TempDir;

use super::CONFIGS;
use crate::process::{Run, command, isolated, root};
use generate::{Generator, Sample};

const KUBERNETES: &str = "1.34.3";

/// The errors that only a node shows, each by a part of its message. `docs/talos.md` has the rules.
const ONLY_ON_THE_NODE: [(&str, &str); 5] = [
    ("in `extraArgs`", "a denied flag"),
    ("will not start", "a flag or an embedded file that its component refuses"),
    ("the node will not set up the kubelet", "a fault in `extraConfig`"),
    ("the node will not write the control plane's config files", "a fault in the audit policy"),
    ("Talos silently drops it", "a field that Talos drops"),
];

pub fn run(folder: &Path, seed: u64) -> Result<()> {
    command("cargo", &["build", "--locked", "--package", "kubeargs"]).run()?;
    let talos = Talos::new(folder)?;
    let generator =
        Generator::new(&talos.read("controlplane.yaml")?, &talos.read("worker.yaml")?, &talos.version)?;
    let mut outcomes: BTreeMap<&str, usize> = BTreeMap::new();
    for index in seed * CONFIGS..(seed + 1) * CONFIGS {
        let sample = generator.sample(index);
        let outcome = talos.compare(&sample).unwrap_or_else(|error| {
            eprintln!("sample {index}: {error}\n{}\n", sample.changes.join("\n"));
            "FAILED"
        });
        *outcomes.entry(outcome).or_default() += 1;
    }
    println!("talosctl {}, seed {seed}: {CONFIGS} generated configs and patches", talos.version);
    outcomes.iter().for_each(|(outcome, count)| println!("{count:5}  {outcome}"));
    ensure!(!outcomes.contains_key("FAILED"), "kubeargs and talosctl disagree");
    Ok(())
}

struct Talos {
    program: PathBuf,
    scratch: TempDir,
    version: String,
}

impl Talos {
    fn new(folder: &Path) -> Result<Self> {
        let program = folder.join("talosctl").canonicalize().context("can't find talosctl")?;
        let mut talos = Self { program, scratch: TempDir::new()?, version: String::new() };
        let (_, text) = talos.call("version --client --short")?;
        let version = text.split_whitespace().find_map(|word| word.strip_prefix("v1."));
        talos.version =
            format!("1.{}", version.with_context(|| format!("talosctl printed no version: {text}"))?);
        let (passed, log) = talos.call(&format!(
            "gen config demo https://127.0.0.1:6443 --kubernetes-version {KUBERNETES} --with-docs=false --with-examples=false"
        ))?;
        ensure!(passed, "talosctl failed: {log}");
        Ok(talos)
    }

    fn call(&self, args: &str) -> Result<(bool, String)> {
        isolated(&self.program, &Vec::from_iter(args.split(' '))).current_dir(self.scratch.path()).capture()
    }

    fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.scratch.path().join(name))?)
    }

    /// The errors, and every command's flags.
    fn kubeargs(&self, files: &[&str]) -> Result<(Vec<String>, Vec<Value>)> {
        let options = ["--kubernetes-version", KUBERNETES, "--talos-version", &self.version];
        let mut call =
            command(root().join("target/debug/kubeargs"), &["render", "--format=json", "--together"]);
        let output = call.args(options).args(files).current_dir(self.scratch.path()).output()?;
        let report: Value = serde_json::from_slice(&output.stdout).context("kubeargs printed no report")?;
        let all = |key: &str| report[key].as_array().into_iter().flatten();
        let errors = all("diagnostics").filter(|one| one["severity"] == "error");
        Ok((
            errors.map(|one| one["message"].to_string()).collect(),
            all("commands").map(|one| one["args"].clone()).collect(),
        ))
    }

    fn compare(&self, sample: &Sample) -> Result<&'static str> {
        fs::write(self.scratch.path().join("config.yaml"), &sample.config)?;
        let (mut files, mut result, mut verdict) =
            (vec!["config.yaml"], "config.yaml", (true, String::new()));
        if let Some(patch) = &sample.patch {
            fs::write(self.scratch.path().join("patch.yaml"), patch)?;
            files.push("patch.yaml");
            result = "patched.yaml";
            verdict =
                self.call("machineconfig patch config.yaml --patch @patch.yaml --output patched.yaml")?;
        }
        if verdict.0 {
            verdict = self.call(&format!("validate --mode cloud --config {result}"))?;
        }
        let (errors, flags) = self.kubeargs(&files)?;
        let alone = if sample.patch.is_some() {
            self.kubeargs(&["--as=talos", "patch.yaml"])?.0
        } else {
            errors.clone()
        };
        if let (false, log) = verdict {
            let mut reasons =
                log.lines().filter(|line| !line.trim().is_empty() && !line.ends_with("occurred:"));
            if errors.is_empty() && reasons.all(|reason| reason.contains("CA key is required")) {
                return Ok("refused only for a missing key, which is no fault here");
            }
            ensure!(!errors.is_empty(), "kubeargs has no error, but talosctl says {log}");
            return Ok(match alone.is_empty() {
                true => "refused by both, if kubeargs gets the config with the patch",
                false => "refused by both",
            });
        }
        ensure!(flags == self.kubeargs(&[result])?.1, "talosctl's patched config gives other flags");
        let mut outcome = "accepted by both";
        for error in errors.iter().chain(&alone).rev() {
            let Some((_, rule)) = ONLY_ON_THE_NODE.iter().find(|(words, _)| error.contains(words)) else {
                bail!("talosctl accepts it, but kubeargs says {error}");
            };
            outcome = rule;
        }
        Ok(outcome)
    }
}
