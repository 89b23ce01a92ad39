//! Text in, trees out. Every node's span refers to the text as the user wrote it.

mod events;
mod excerpt;
mod node;
pub mod placeholder;
pub mod scalar;
mod syntax_error;
pub mod yaml;

pub use excerpt::Excerpt;
pub use node::{Entry, EntryForm, Node, Style, Value};
