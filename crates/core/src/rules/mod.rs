//! Checks that hold whichever installer is used.

pub mod files;
pub mod flags;
