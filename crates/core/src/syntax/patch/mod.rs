//! Patches on the span-keeping tree, so that a patched value still points at the patch.

pub mod json;
pub mod merge;
