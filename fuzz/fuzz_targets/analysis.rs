//! Valid text, on every release, with a variable filled in.

#![no_main]

#[path = "../../crates/core/tests/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = kubeargs_core::Options::default();
    options.kubernetes_version = format!("1.{}.3", 27 + text.len() % 12).parse().ok();
    options.variables.insert("A".into(), "é: [".into());
    invariants::analysis(text, &options);
});
