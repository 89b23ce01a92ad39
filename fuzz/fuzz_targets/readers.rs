//! Any bytes, through decoding, unwrapping and each parser.

#![no_main]

#[path = "../../crates/core/tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::analysis(kubeargs_core::Source::from_bytes("", bytes).text(), &Default::default());
});
