//! Checks that apply to every installer.

mod client_connection;
pub mod files;
pub mod flags;
mod leader_election;
mod required_claims;
pub mod settings;
