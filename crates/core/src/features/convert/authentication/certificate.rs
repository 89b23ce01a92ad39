//! The issuer's CA. The flag names a file, but the configuration needs the certificate itself.

use super::Rewrite;
use super::servers::Server;
use crate::base::go::text::clean_path;
use crate::diagnostic::Problems;
use crate::diagnostic::wording::quote;
use crate::installers::host_file::{HostFile, path_on_node};
use crate::pipeline::Analysis;
use crate::syntax::edit::Departure;
use crate::syntax::placeholder;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

/// Without the field, kube-apiserver would trust the host's CAs instead. So if the input lacks the certificate,
/// the field gets a reminder, with which kube-apiserver does not start.
pub fn authority(server: &Server, written: &Analysis, rewrite: &mut Rewrite) -> Option<String> {
    let flag = server.line.set("oidc-ca-file")?;
    if server.filled.set("oidc-ca-file").is_none() {
        rewrite
            .departures
            .push(Departure::gone(flag.value_span, "it is empty, so the host's CAs are trusted"));
        return None;
    }
    rewrite.departures.push(Departure::respelt(flag.value_span));
    let in_container = clean_path(flag.value);
    let mount = path_on_node(server.line.invocation, &in_container);
    let path = mount.filter(|(mount, _)| !mount.host_path.is_empty()).map_or(in_container, |(_, path)| path);
    if let Some(certificates) = from_input(server, written, &path) {
        let note = "is copied into `certificateAuthority`; from now on, renew it there";
        rewrite.notes.push(format!("the CA in {} {note}", quote(&path)));
        return Some(certificates);
    }
    rewrite.notes.push(format!(
        "one step is left, and kube-apiserver will not start without it: set `certificateAuthority` to the \
         PEM text of {} on the node, which the input does not contain",
        quote(&path)
    ));
    Some(format!("REPLACE with the PEM text of {path}"))
}

fn from_input(server: &Server, written: &Analysis, path: &str) -> Option<String> {
    let files = HostFile::all(&server.node_setup()?.files);
    let mut at_path = files.iter().filter(|file| file.path == path);
    let file = at_path.next().filter(|file| file.item.get("append").boolean() != Some(true))?;
    let content = file.read(&written.sources, &mut Problems::default(), false)?;
    let is_complete = at_path.next().is_none() && !placeholder::is_in(&content.text);
    Some(certificates_in(&content.text)).filter(|certificates| is_complete && !certificates.is_empty())
}

/// Leaves out whatever else a bundle has, such as a private key.
fn certificates_in(bundle: &str) -> String {
    let (mut certificates, mut is_inside) = (String::new(), false);
    for line in bundle.lines().map(str::trim_end) {
        is_inside |= line == BEGIN;
        if is_inside {
            certificates.extend([line, "\n"]);
        }
        is_inside &= line != END;
    }
    certificates
}
