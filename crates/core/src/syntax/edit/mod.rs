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

use crate::base::{Order, Source, Sources};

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

/// Like `apply`, for edits whose offsets are spans. They must be in order, and each within one source.
pub fn apply_to_all(sources: &[Source], edits: &[Edit]) -> Vec<Source> {
    let (mut edited, mut edits) = (Vec::new(), edits.iter().peekable());
    for file in Sources::new(sources).files() {
        let (old, mut text, mut done) = (file.source.text(), String::new(), 0);
        while let Some(edit) = edits.next_if(|edit| edit.start <= file.end()) {
            text += &old[done..edit.start - file.start];
            text += &edit.text;
            done = edit.end - file.start;
        }
        edited.push(file.source.with_text(&(text + &old[done..])));
    }
    edited
}
