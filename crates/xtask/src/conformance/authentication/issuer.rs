//! A stand-in OpenID issuer on loopback, made of `openssl` commands.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::server::Running;
use crate::process::command;

pub const URL: &str = "https://127.0.0.1:8443";
pub const CLIENT: &str = "kubernetes";

pub struct Issuer {
    /// Self-signed, so it is its own CA. Its key also signs the tokens.
    pub certificate: PathBuf,
    folder: PathBuf,
    _server: Running,
}

impl Issuer {
    pub fn start(scratch: &Path) -> Result<Self> {
        let folder = scratch.join("issuer");
        fs::create_dir_all(folder.join(".well-known"))?;
        let request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=issuer \
            -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem";
        openssl(&folder, request, &[])?;
        let modulus = String::from_utf8(openssl(&folder, "rsa -in key.pem -noout -modulus", &[])?)?;
        let digits = modulus.trim().trim_start_matches("Modulus=");
        let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16));
        let modulus = base64_url(&bytes.collect::<Result<Vec<u8>, _>>()?)?;
        let keys = json!({"keys": [{"kty": "RSA", "use": "sig", "n": modulus, "e": "AQAB"}]});
        fs::write(folder.join("keys"), keys.to_string())?;
        let discovery = json!({"issuer": URL, "jwks_uri": format!("{URL}/keys")});
        fs::write(folder.join(".well-known/openid-configuration"), discovery.to_string())?;
        let args = ["s_server", "-WWW", "-accept", "127.0.0.1:8443", "-cert", "ca.pem", "-key", "key.pem"];
        let server =
            Running::start(command("openssl", &args).current_dir(&folder), &scratch.join("issuer.log"))?;
        Ok(Self { certificate: folder.join("ca.pem"), folder, _server: server })
    }

    /// The first is valid under all flags. Each of the others differs from it in one way.
    pub fn tokens(&self) -> Result<Vec<String>> {
        let changes = [
            json!({}),
            json!({"aud": ["other", CLIENT]}),
            json!({"aud": "other"}),
            json!({"iss": format!("{URL}/")}),
            json!({"exp": 1}),
            json!({"email_verified": false}),
            json!({"email_verified": null}),
            json!({"email": null}),
            json!({"name": null}),
            json!({"groups": null, "team": null}),
            json!({"groups": 7}),
            json!({"hd": "replaced"}),
            json!({"dn": null}),
        ];
        let mut tokens =
            changes.map(|change| self.token("RS256", change)).into_iter().collect::<Result<Vec<_>>>()?;
        let (body, _) = tokens[0].rsplit_once('.').context("no signature")?;
        let (_, wrong_signature) = tokens[1].rsplit_once('.').context("no signature")?;
        tokens.push(format!("{body}.{wrong_signature}"));
        Ok(tokens)
    }

    /// A null in `changes` removes that claim.
    pub fn token(&self, algorithm: &str, changes: Value) -> Result<String> {
        let usual = json!({
            "iss": URL, "aud": CLIENT, "exp": 4_102_444_800_u64, "sub": "1234", "name": "ann",
            "email": "ann@example.com", "email_verified": true, "groups": ["dev", "ops"], "team": "blue",
            "hd": "example.com", "dn": "cn=a,dc=b",
        });
        let mut claims: serde_json::Map<_, _> =
            [usual, changes].iter().filter_map(Value::as_object).flat_map(Clone::clone).collect();
        claims.retain(|_, value| !value.is_null());
        let encode = |part: Value| base64_url(part.to_string().as_bytes());
        let body = format!("{}.{}", encode(json!({"alg": algorithm}))?, encode(claims.into())?);
        let signature =
            openssl(&self.folder, &format!("dgst -sha{} -sign key.pem", &algorithm[2..]), body.as_bytes())?;
        Ok(format!("{body}.{}", base64_url(&signature)?))
    }
}

fn base64_url(bytes: &[u8]) -> Result<String> {
    let encoded = String::from_utf8(openssl(Path::new("."), "base64 -A", bytes)?)?;
    Ok(encoded.trim_end_matches(['=', '\n']).replace('+', "-").replace('/', "_"))
}

pub fn openssl(folder: &Path, words: &str, input: &[u8]) -> Result<Vec<u8>> {
    let mut openssl = command("openssl", &words.split(' ').collect::<Vec<_>>());
    openssl.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = openssl.spawn().context("can't start openssl")?;
    child.stdin.take().context("no standard input")?.write_all(input)?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "`openssl {words}` failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
