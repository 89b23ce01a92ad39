//! No input causes a panic, and every reported location is inside the text.

#[path = "support/hostile.rs"]
mod hostile;
#[path = "support/invariants.rs"]
mod invariants;
mod support;

use kubeargs_core::{Code, Options, Source, analyze};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn every_fourth_prefix_of_every_case_analyses() {
    for (source, options) in support::core_inputs() {
        analyse_prefixes(source.text(), &options, 4);
    }
}

#[test]
fn sampled_prefixes_of_the_bulk_inputs_analyse() {
    for (source, options) in support::bulk_inputs() {
        analyse_prefixes(source.text(), &options, 1 + source.text().len() / 25);
    }
}

fn analyse_prefixes(text: &str, options: &Options, step: usize) {
    for (end, _) in text.char_indices().step_by(step) {
        invariants::analysis(&text[..end], options);
    }
}

#[test]
fn hostile_inputs_hit_their_limit_on_a_small_stack() {
    let check = || {
        for (name, outcome, text) in hostile::inputs() {
            let report = analyze(&[Source::new("", text)], &Options::default());
            let is_limited = report.diagnostics.iter().any(|one| one.code == Code::LimitExceeded);
            assert!(outcome == "any" || is_limited == (outcome == "limit"), "{name}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

const SPLICES: &[&str] = &[
    "\n", "\r\n", "\r", "\t", " ", "  ", ": ", "- ", "---\n", "...\n", "```\n", "<<", "<<EOF\n", "&a ", "*a",
    "|", "#", "\"", "'", "\\", "{", "}", "[", "]", ",", "=", "${A}", "${A:=é}", "{{ .x }}", "%{", "$$", "é",
    "😀", "\u{a0}", "\u{feff}", "\u{2028}", "“", "\0", "null", "010",
];

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mutated_cases_keep_every_invariant(
        text in prop::sample::select(support::cases().into_iter().map(|case| case.text).collect::<Vec<_>>()),
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, prop::sample::select(SPLICES)), 1..4),
    ) {
        let mut text = text;
        for (place, cut, splice) in changes {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + cut), splice);
        }
        invariants::analysis(&text, &Options::default());
        invariants::edits(&text);
        invariants::links(&text);
    }
}
