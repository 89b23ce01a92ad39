//! Checks with the real kube-apiserver that `--to authentication-config` maps every token to the same user.

mod issuer;
mod server;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::data::release_of;
use crate::process::{Run, command, on_path, root};
use issuer::{CLIENT, Issuer, URL};
use server::{ApiServer, start_etcd};

/// Set for the copy of this program that runs in the private network.
const ISOLATED: &str = "KUBEARGS_XTASK_ISOLATED";
const FILE: &str = "authentication-config.yaml";

/// Flags besides the issuer, the client and the CA, and the user that they make of the first token.
const CASES: [(&[&str], &str); 5] = [
    (&["groups-prefix=unused:"], "https://127.0.0.1:8443#1234"),
    (&["username-claim=email", "groups-claim=groups"], "ann@example.com"),
    (&["username-claim=name", "username-prefix=-", "groups-claim=team", "groups-prefix=-"], "ann"),
    (
        &["username-claim=email", "username-prefix=sso: ", "groups-claim=groups", "groups-prefix=sso:"],
        "sso: ann@example.com",
    ),
    (
        &[
            "username-claim=name",
            "username-prefix=",
            "signing-algs=RS256",
            "required-claim=hd=replaced",
            "required-claim= hd = example.com",
            "required-claim=dn=cn=a,dc=b",
        ],
        "https://127.0.0.1:8443#ann",
    ),
];

/// Runs in a network of its own, which has only loopback. The servers end with it.
pub fn run(folder: &Path) -> Result<()> {
    if std::env::var_os(ISOLATED).is_some() {
        return compare_all(folder);
    }
    command("unshare", &["--net", "--pid", "--kill-child", "--map-root-user"])
        .arg(std::env::current_exe()?)
        .arg("authentication")
        .arg(folder.canonicalize()?)
        .env(ISOLATED, "1")
        .run()
}

fn compare_all(folder: &Path) -> Result<()> {
    let ((version, minor), scratch) = (release_of(folder)?, TempDir::new()?);
    let scratch = scratch.path();
    command("ip", &["link", "set", "lo", "up"]).run()?;
    let etcd = Some(folder.join("etcd")).filter(|etcd| etcd.exists()).or_else(|| on_path("etcd"));
    let _etcd = start_etcd(&etcd.context("etcd must be next to kube-apiserver, or on the PATH")?, scratch)?;
    let issuer = Issuer::start(scratch)?;
    let (tokens, other_algorithm) = (issuer.tokens()?, issuer.token("RS384", json!({}))?);
    let users = |flags: &[String]| {
        let mut server = ApiServer::start(folder, scratch, flags)?;
        server.wait_for(&tokens[0])?;
        let users: Result<Vec<Value>> = tokens.iter().map(|token| server.user_of(token)).collect();
        anyhow::Ok((users?, !server.user_of(&other_algorithm)?.is_null()))
    };
    for (index, (flags, user)) in CASES.into_iter().enumerate() {
        let ca = format!("ca-file={}", issuer.certificate.display());
        let common = [&*format!("issuer-url={URL}"), &format!("client-id={CLIENT}"), &ca].map(str::to_owned);
        let flags = common.iter().map(String::as_str).chain(flags.iter().copied());
        let flags: Vec<String> = flags.map(|flag| format!("--oidc-{flag}")).collect();
        let converted = convert(scratch, &version, &flags)?;
        if index == 0 {
            let failure = users(&converted).err().context("it starts without the CA")?.to_string();
            ensure!(failure.contains("certificateAuthority"), "without the CA: {failure}");
        }
        fill_in_certificate(scratch, &issuer.certificate)?;
        let ((before, took_other), (after, takes_other)) = (users(&flags)?, users(&converted)?);
        ensure!(
            before[0]["username"] == user && before.iter().any(Value::is_null),
            "{flags:?} give {before:?}"
        );
        ensure!(before == after, "{flags:?} give\n{before:?}\nbut the file gives\n{after:?}");
        ensure!(!took_other && takes_other == (minor > 29), "RS384: {took_other}, then {takes_other}");
        let rejected = before.iter().filter(|user| user.is_null()).count();
        println!(
            "kube-apiserver {version}: {} tokens ({rejected} rejected) map alike for {:?}",
            tokens.len(),
            &flags[3..]
        );
    }
    Ok(())
}

/// Converts a Pod with these flags. Returns its new flags, with the file's path changed to where it was written.
fn convert(scratch: &Path, version: &str, flags: &[String]) -> Result<Vec<String>> {
    let image = format!("registry.k8s.io/kube-apiserver:v{version}");
    let container = json!({"name": "api", "image": image, "command": ["kube-apiserver"], "args": flags});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "api"}, "spec": {"containers": [container]}});
    let (path, file) = (scratch.join("pod.yaml"), scratch.join(FILE));
    fs::write(&path, serde_yaml::to_string(&pod)?)?;
    if file.exists() {
        fs::remove_file(&file)?;
    }
    let args = ["convert", "--to", "authentication-config", "--write"];
    let (_, log) = command(root().join("target/debug/kubeargs"), &args).arg(&path).capture()?;
    ensure!(file.exists(), "the Pod was not converted: {log}");
    let pod: Value = serde_yaml::from_str(&fs::read_to_string(path)?)?;
    let flags: Vec<String> = serde_json::from_value(pod["spec"]["containers"][0]["args"].clone())?;
    let local = |flag: String| {
        if flag.ends_with(FILE) { format!("--authentication-config={}", file.display()) } else { flag }
    };
    Ok(flags.into_iter().map(local).collect())
}

/// The step that the conversion leaves to the user.
fn fill_in_certificate(scratch: &Path, certificate: &Path) -> Result<()> {
    let (file, pem) = (scratch.join(FILE), fs::read_to_string(certificate)?);
    let reminder = json!(format!("REPLACE with the PEM text of {}", certificate.display())).to_string();
    Ok(fs::write(&file, fs::read_to_string(&file)?.replace(&reminder, &json!(pem).to_string()))?)
}
