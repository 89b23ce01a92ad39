//! Parses text into trees. Every node's span refers to the text as the user wrote it.

pub mod continuation;
pub mod edit;
pub mod environment;
mod events;
mod excerpt;
pub mod hcl;
pub mod interpolation;
pub mod jinja;
pub mod lines;
mod mask;
mod node;
pub mod paste;
pub mod patch;
pub mod placeholder;
pub mod scalar;
pub mod script;
pub mod shell;
pub mod skeleton;
pub mod sops;
pub mod stream;
pub mod syntax_error;
pub mod variables;
pub mod yaml;

pub use excerpt::Excerpt;
pub use node::{Entry, EntryForm, Node, Style, Value};
