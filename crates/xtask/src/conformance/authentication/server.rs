//! The real etcd and kube-apiserver, on loopback.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::issuer::openssl;
use crate::process::{Run, command};

const ETCD: &str = "http://127.0.0.1:2379";
const PAUSE: Duration = Duration::from_millis(250);
const ATTEMPTS: usize = 480;

/// A process that ends when this is dropped.
pub struct Running {
    child: Child,
    log: PathBuf,
}

impl Running {
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(log)?).spawn();
        Ok(Self {
            child: child.with_context(|| format!("can't start {:?}", command.get_program()))?,
            log: log.into(),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn start_etcd(program: &Path, scratch: &Path) -> Result<Running> {
    let args = ["--listen-client-urls", ETCD, "--advertise-client-urls", ETCD, "--data-dir", "etcd"];
    Running::start(command(program, &args).current_dir(scratch), &scratch.join("etcd.log"))
}

pub struct ApiServer(Running);

impl ApiServer {
    pub fn start(folder: &Path, scratch: &Path, flags: &[String]) -> Result<Self> {
        openssl(scratch, "ecparam -name prime256v1 -genkey -noout -out accounts.key", &[])?;
        let base = [
            &format!("--etcd-servers={ETCD}"),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=serving",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
        ];
        let mut server = command(folder.join("kube-apiserver"), &base);
        Running::start(server.args(flags).current_dir(scratch), &scratch.join("kube-apiserver.log")).map(Self)
    }

    /// The server fetches the issuer's keys only after it has started.
    pub fn wait_for(&mut self, valid_token: &str) -> Result<()> {
        for _ in 0..ATTEMPTS {
            if self.user_of(valid_token).is_ok_and(|user| !user.is_null()) {
                return Ok(());
            }
            if self.0.child.try_wait()?.is_some() {
                break;
            }
            std::thread::sleep(PAUSE);
        }
        let log = fs::read_to_string(&self.0.log)?;
        bail!("kube-apiserver accepts no token: {:#?}", log.lines().rev().take(3).collect::<Vec<_>>())
    }

    /// The name, groups and other attributes of the token's user. Null if the token is rejected.
    pub fn user_of(&self, token: &str) -> Result<Value> {
        let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
        // Over HTTP/2, the server may close the connection before its 401 is read.
        let (_, reply) =
            command("curl", &["--silent", "--http1.1", "--insecure", "--noproxy", "*", "--max-time", "20"])
                .args(["--header", &format!("Authorization: Bearer {token}")])
                .args(["--header", "Content-Type: application/json", "--data", &review.to_string()])
                .arg("https://127.0.0.1:6443/apis/authentication.k8s.io/v1/selfsubjectreviews")
                .capture()?;
        let reply: Value = serde_json::from_str(&reply)?;
        match &reply["status"]["userInfo"] {
            Value::Null if reply["code"] != 401 => bail!("kube-apiserver answers {reply}"),
            user => Ok(user.clone()),
        }
    }
}
