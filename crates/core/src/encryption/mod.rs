//! EncryptionConfiguration: what the API server refuses, and what then encrypts what.

mod chains;
mod providers;
mod resources;

use crate::code::Code;
use crate::document::Document;
use crate::invocation::Invocation;
use crate::report::Component;
use crate::rules::line::Line;
use crate::server_files::{REFUSES, Verdict};
pub use chains::{Chain, Encryption, Provider, describe};

/// What the flags that are in sight say about the servers that load the file.
#[derive(Default)]
pub struct Servers {
    has_kms_v1: bool,
    reloads: bool,
}

impl Servers {
    pub fn among(invocations: &[Invocation]) -> Self {
        let servers = invocations.iter().filter(|one| one.program.component == Component::ApiServer);
        servers.take(1).map(Line::parse).fold(Self::default(), |_, line| Self {
            has_kms_v1: line.gate("KMSv1") == Some(true),
            reloads: line.boolean("encryption-provider-config-automatic-reload") == Some(true),
        })
    }
}

pub fn validate(verdict: &mut Verdict, document: &Document, servers: &Servers) {
    if document.is_loose_json {
        let message = format!("{REFUSES}, because a file that starts with `{{` must be strict JSON");
        verdict
            .problems
            .add(Code::Syntax, document.root.key, message)
            .help("quote every key and text, and remove trailing commas");
    }
    let entries = verdict.required(&document.root, "resources").items();
    resources::validate(verdict, entries);
    providers::validate(verdict, entries, servers);
}
