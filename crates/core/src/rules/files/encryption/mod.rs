//! EncryptionConfiguration: what the API server rejects, and which provider encrypts each resource.

mod chains;
pub mod kms;
pub mod plaintext;
mod providers;
mod resources;

use super::{FileValidator, REJECTS};
use crate::base::Component;
use crate::diagnostic::Code;
use crate::model::{CommandLine, Document, Invocation};

pub use chains::describe;

/// What the flags in the input say about the API servers that load the file.
#[derive(Default)]
pub struct Servers {
    has_kms_v1: bool,
    reloads: bool,
}

impl Servers {
    pub fn among(invocations: &[Invocation]) -> Self {
        let servers = invocations.iter().filter(|one| one.program.component == Component::ApiServer);
        servers.take(1).map(CommandLine::parse).fold(Self::default(), |_, line| Self {
            has_kms_v1: line.gate("KMSv1") == Some(true),
            reloads: line.boolean("encryption-provider-config-automatic-reload") == Some(true),
        })
    }
}

pub fn validate(validator: &mut FileValidator, document: &Document, servers: &Servers) {
    if document.is_loose_json {
        let message = format!("{REJECTS}, because a file that starts with `{{` must be strict JSON");
        validator
            .problems
            .add(Code::Syntax, document.root.key, message)
            .help("quote every key and string, and remove trailing commas");
    }
    let entries = validator.required(&document.root, "resources").items();
    resources::validate(validator, entries);
    providers::validate(validator, entries, servers);
}
