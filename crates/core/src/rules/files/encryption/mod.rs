//! EncryptionConfiguration: what the API server rejects, and which provider encrypts each resource.

mod chains;
pub mod kms;
pub mod plaintext;
mod providers;
mod resources;

use super::{FileValidator, Server};
use crate::syntax::Node;

pub use chains::describe;

pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) {
    let entries = validator.required(config, "resources").items();
    resources::validate(validator, entries);
    providers::validate(validator, entries, server);
}
