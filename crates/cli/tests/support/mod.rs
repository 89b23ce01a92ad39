#![allow(dead_code, reason = "each test binary uses only some of these")]

use std::io::Write;
use std::process::{Command, Stdio};

pub const DUPLICATE: &str = "\
apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
apiServer:
  extraArgs:
    service-account-issuer: https://new.example
    service-account-issuer: https://kubernetes.default.svc.cluster.local
";

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubeargs"));
    command
        .args(args)
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn kubeargs(args: &[&str], stdin: &str) -> Run {
    let mut child = command(args).spawn().unwrap();
    // On a usage error, the command exits without reading its input.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
