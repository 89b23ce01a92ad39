//! Measures the time and the memory of whole commands.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::process::{Run, command, root};

pub fn kubeargs(task: &str) -> Command {
    command(root().join("target/release/kubeargs"), &[task])
}

/// Alternates the two commands, so that other load affects both. Returns the times of the round with the median ratio.
pub fn time_both(rounds: usize, mut commands: [Command; 2]) -> Result<[f64; 2]> {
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

pub fn peak_megabytes(measured: &Command) -> Result<f64> {
    let (_, output) = command("time", &["--format=%M"])
        .arg(measured.get_program())
        .args(measured.get_args())
        .capture()
        .context("this needs GNU time")?;
    Ok(output.lines().last().unwrap_or_default().parse::<f64>()? / 1024.0)
}
