//! Applies patches to the tree and keeps spans, so that a patched value still points at its patch.

pub mod json;
pub mod json_v4;
pub mod merge;
pub mod strategic;
