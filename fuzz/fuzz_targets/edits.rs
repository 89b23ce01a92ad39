//! Fixes, conversions, comparisons and completion.

#![no_main]

#[path = "../../crates/core/tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::edits(text));
