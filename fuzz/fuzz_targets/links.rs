//! Decoding a link, and taking secrets out of any text.

#![no_main]

#[path = "../../crates/core/tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::links(text));
