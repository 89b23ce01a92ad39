//! Sorts the files of a repository into inputs: one for each cluster, with all that it refers to.
//!
//! Each file is scanned on its own, so a caller can do that in parallel, and check the inputs in parallel too.

mod graph;
mod input_set;
mod layout;
mod pieces;
mod resolve;
mod scan;

pub use graph::input_sets;
pub use input_set::InputSet;
pub use scan::Scan;

/// The index of a scan, and of one of its pieces.
type PieceId = (usize, usize);
