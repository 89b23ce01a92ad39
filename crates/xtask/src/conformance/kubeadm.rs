//! Dry runs of the real kubeadm.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_yaml::Value;
use tempfile::TempDir;

use crate::process::{Run, command, isolated};

/// Each component's flags.
pub type Commands = BTreeMap<String, Vec<String>>;

pub struct Kubeadm {
    program: PathBuf,
    pub scratch: TempDir,
    pub host_name: String,
}

impl Kubeadm {
    pub fn new(folder: &Path) -> Result<Self> {
        let host_name = command("uname", &["-n"]).capture()?.1.trim().to_lowercase();
        Ok(Self { program: folder.join("kubeadm"), scratch: TempDir::new()?, host_name })
    }

    pub fn write(&self, config: &str) -> Result<PathBuf> {
        let path = self.scratch.path().join("config.yaml");
        fs::write(&path, config)?;
        Ok(path)
    }

    /// kubeadm's own conversion to its newest API version.
    pub fn migrate(&self, config: &str) -> Result<String> {
        let new = self.scratch.path().join("migrated.yaml");
        let (passed, log) = isolated(&self.program, &["config", "migrate", "--old-config"])
            .arg(self.write(config)?)
            .arg("--new-config")
            .arg(&new)
            .capture()?;
        ensure!(passed, "kubeadm failed: {log}");
        Ok(fs::read_to_string(new)?)
    }

    pub fn render(&self, config: &str) -> Result<Commands> {
        let (config, output) = (self.write(config)?, TempDir::new()?);
        for phase in ["control-plane all", "etcd local", "kubelet-start"] {
            let (passed, log) = isolated(&self.program, &["init", "phase"])
                .args(phase.split(' '))
                .args(["--dry-run", "--config"])
                .arg(&config)
                .env("KUBEADM_INIT_DRYRUN_DIR", output.path())
                .capture()?;
            ensure!(passed, "kubeadm failed: {log}");
        }
        let mut commands = Commands::new();
        collect(output.path(), &mut commands)?;
        Ok(commands)
    }
}

fn collect(folder: &Path, commands: &mut Commands) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        match path.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
            _ if path.is_dir() => collect(&path, commands)?,
            "kubeadm-flags.env" => {
                let text = fs::read_to_string(&path)?;
                let (_, quoted) = text.split_once('=').context("the kubelet's flags have no `=`")?;
                let flags: String = serde_json::from_str(quoted)?;
                commands.insert("kubelet".into(), flags.split_whitespace().map(str::to_owned).collect());
            }
            name if name == "etcd.yaml" || name.starts_with("kube-") && name.ends_with(".yaml") => {
                let pod: Value = serde_yaml::from_str(&fs::read_to_string(&path)?)?;
                let mut command: Vec<String> =
                    serde_yaml::from_value(pod["spec"]["containers"][0]["command"].clone())?;
                commands.insert(command.remove(0), command);
            }
            _ => {}
        }
    }
    Ok(())
}
