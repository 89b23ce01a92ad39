//! Whether the API server can still read what it stored, given the flag and the file that it names.

use super::rotation;
use super::state::File;
use super::transition::Transition;
use crate::diagnostic::Severity::{Error, Warning};
use crate::features::compare::Risk;
use crate::model::{Encryption, ServerFile};
use crate::rules::files::kinds::ENCRYPTION;

pub const FLAG: &str = "encryption-provider-config";

pub fn of_files(old: &ServerFile, new: &ServerFile) -> Vec<Risk> {
    match (&old.encryption, &new.encryption) {
        (Some(old), Some(new)) => rotation::risks(old, new),
        _ => vec![Risk::new(Error, "the encryption keys were not compared, because there are too many")],
    }
}

pub fn check(change: &mut Transition) {
    let (old, new) = (change.old.file(FLAG, &ENCRYPTION), change.new.file(FLAG, &ENCRYPTION));
    let is_generated = |file: File, is_managed: bool| is_managed && matches!(file, File::Unseen);
    match (old, new) {
        (File::None, File::None) => {}
        (File::Seen(old), File::Seen(new)) => change.risks.extend(of_files(old, new)),
        (File::None, File::Seen(new)) => {
            let encryption = new.encryption.clone().map(|new| Encryption { chains: Vec::new(), loads: true, ..new });
            for risk in of_files(&ServerFile { encryption, ..new.clone() }, new) {
                change.report(&[], risk.severity, risk.message);
            }
        }
        (File::None, File::Unseen) if is_generated(new, change.new.setup.manages_encryption) => {}
        (File::None, File::Unseen) => change.report_flag(
            FLAG,
            Warning,
            "it is not known whether that file lists `identity`; without it, the data that is already stored can't be read",
        ),
        (_, File::None) => turned_off(change, old),
        _ if change.new.has_same_file(&change.old, FLAG)
            && (change.is_mixed()
                || is_generated(old, change.old.setup.manages_encryption) == is_generated(new, change.new.setup.manages_encryption)) => {}
        _ => change.report_flag(
            FLAG,
            Warning,
            "it is not known whether the new file has every old key; without them, encrypted data can't be read",
        ),
    }
}

fn turned_off(change: &mut Transition, old: File) {
    let chains = match old {
        File::Seen(ServerFile { encryption: Some(encryption), .. }) => Some(&encryption.chains),
        _ => None,
    };
    // RKE decrypts Secrets, and nothing else, before it removes the flag.
    let is_managed = change.old.setup.manages_encryption
        && change.old.setup.rewrites_secrets
        && change.old.line.invocation.installer == change.new.line.invocation.installer;
    let stays_encrypted = chains.map_or(!is_managed, |chains| {
        chains.iter().any(|chain| !(chain.writes_plain || is_managed && chain.resource == "secrets"))
    });
    let has_keys = chains.is_none_or(|chains| {
        chains.iter().flat_map(|chain| &chain.providers).any(|one| one.kind != "identity")
    });
    let (severity, consequence) = match (stays_encrypted, is_managed) {
        (true, _) => (
            Error,
            "data that is already encrypted can't be read; first put `identity` first and rewrite every object",
        ),
        _ if !has_keys => return,
        (_, true) => (Warning, "the installer will decrypt every Secret, and store it in plain text"),
        _ => (Warning, "this is safe only if every object has been rewritten in plain text"),
    };
    change.report_flag(FLAG, severity, consequence);
}
