//! Checks that apply to every installer.

pub mod files;
pub mod flags;
