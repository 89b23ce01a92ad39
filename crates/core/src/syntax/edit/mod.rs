//! Edits a tree by changing its text, so that comments, layout and line endings are kept.

mod additions;
mod args;
mod departure;
mod history;
mod merge;

pub mod spell;
mod text;

pub use additions::hcl_value;
pub use args::pair;
pub use departure::Departure;
pub use history::History;
pub use text::{Text, name_in, path_to, shifted};

use serde::{Deserialize, Serialize};

use crate::base::Order;

/// Replaces the bytes from `start` up to `end`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

/// Sorts the edits and drops duplicates, which aliases cause. `None` if two overlap, or one is out of range.
pub fn apply(text: &str, edits: &mut Vec<Edit>) -> Option<String> {
    edits.order_by_key(|edit| (edit.start, edit.end));
    edits.dedup();
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend([text.get(done..edit.start)?, &edit.text]);
        done = edit.end;
    }
    Some(edited + text.get(done..)?)
}
