//! Compares kubeargs with the real kubeadm and talosctl, on generated configs, and with the real kube-apiserver.

pub mod authentication;
mod edits;
mod generate;
mod kubeadm;
pub mod talos;

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::data::release_of;
use crate::process::{Run, command, root};
use kubeadm::{Commands, Kubeadm};

const CONFIGS: u64 = 300;
const CONVERSIONS: u64 = 50;

pub fn run(folders: &[&str]) -> Result<()> {
    command("cargo", &["build", "--locked", "--package", "kubeargs"]).run()?;
    let mut failures = 0;
    for folder in folders {
        let folder = Path::new(folder).canonicalize()?;
        if folder.join("talosctl").is_file() {
            failures +=
                usize::from(talos::run(&folder, 0).inspect_err(|error| eprintln!("{error}")).is_err());
            if !folder.join("kubeadm").is_file() {
                continue;
            }
        }
        let (version, minor) = release_of(&folder)?;
        let kubeadm = Kubeadm::new(&folder)?;
        failures += count_failures(
            &version,
            "generated configs give the same flags in the same order",
            0..CONFIGS,
            |seed| {
                let config = generate::config(seed, &version, minor);
                ensure_same(&kubeadm.render(&config)?, &rendered(&kubeadm, &config)?, &config)
            },
        );
        failures += count_failures(
            &version,
            "repeated flags keep their order after the fix",
            0..edits::REPEATS,
            |seed| edits::repeated_flag(&kubeadm, seed, &version, minor),
        );
        failures +=
            usize::from(authentication::run(&folder).inspect_err(|error| eprintln!("{error}")).is_err());
        failures += count_failures(
            &version,
            "merged blocks and joined lists give the intended flags",
            0..edits::FAULTS.len() as u64,
            |seed| edits::mended(&kubeadm, seed, &version),
        );
        if minor >= 31 {
            failures += count_failures(&version, "conversions keep a repeated key", 0..2, |seed| {
                edits::repeated_key(&kubeadm, seed, &version)
            });
            // A config for 1.30 is always v1beta3.
            failures += count_failures(
                &version,
                "conversions to v1beta4 keep the flags, as `config migrate` does",
                0..CONVERSIONS,
                |seed| edits::conversion(&kubeadm, &generate::config(seed, &version, 30)),
            );
        }
    }
    ensure!(failures == 0, "{failures} comparisons failed");
    Ok(())
}

fn count_failures(
    version: &str,
    what: &str,
    seeds: std::ops::Range<u64>,
    check: impl Fn(u64) -> Result<()>,
) -> usize {
    let total = seeds.clone().count();
    let failures = seeds
        .filter_map(|seed| check(seed).err().map(|error| eprintln!("{version}, seed {seed}: {error}")))
        .count();
    println!("kubeadm {version}: {} of {total} {what}", total - failures);
    failures
}

fn ensure_same(real: &Commands, other: &Commands, config: &str) -> Result<()> {
    ensure!(real.len() >= 4, "kubeadm rendered only {:?}", real.keys());
    let differing = real.iter().find(|(component, args)| other.get(*component) != Some(args));
    ensure!(
        real == other,
        "{differing:?}\ndiffers from {:?}\nfor\n{config}",
        differing.map(|(name, _)| other.get(name))
    );
    Ok(())
}

fn kubeargs(kubeadm: &Kubeadm, args: &[&str], config: &str) -> Result<String> {
    let output = command(root().join("target/debug/kubeargs"), args).arg(kubeadm.write(config)?).output()?;
    Ok(String::from_utf8(output.stdout)?)
}

fn rendered(kubeadm: &Kubeadm, config: &str) -> Result<Commands> {
    let args = ["render", "--format=json", "--node-name", &kubeadm.host_name];
    let report: Value = serde_json::from_str(&kubeargs(kubeadm, &args, config)?)?;
    let commands = report["commands"].as_array().into_iter().flatten();
    commands
        .map(|command| {
            Ok((
                serde_json::from_value(command["component"].clone())?,
                serde_json::from_value(command["args"].clone())?,
            ))
        })
        .collect()
}
