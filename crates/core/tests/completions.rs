//! Accepting an offer adds no syntax, type or unknown-name error, wherever the cursor is.

#[path = "support/completion.rs"]
mod completion;
#[path = "support/hostile.rs"]
mod hostile;
mod support;

use std::time::{Duration, Instant};

use completion::{apply, suggest_at};
use kubeargs_core::{Code, Diagnostic, Options, Source, Version, analyze};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// The cursors are spread over the inputs, so that more inputs don't make the test slower.
const CURSORS: usize = 3000;
const OFFERS_PER_CURSOR: usize = 3;
const LONGEST_INPUT: usize = 20_000;

struct Random(TestRng);

impl Random {
    fn new() -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[2; 32]))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

fn is_forbidden(diagnostic: &Diagnostic) -> bool {
    const CODES: [Code; 6] = [
        Code::Syntax,
        Code::WrongType,
        Code::DuplicateKey,
        Code::UnknownField,
        Code::UnknownFlag,
        Code::UnsupportedVersion,
    ];
    CODES.contains(&diagnostic.code)
}

fn errors(text: &str, options: &Options) -> Vec<String> {
    let report = analyze(&[Source::new("", text)], options);
    report.diagnostics.into_iter().filter(is_forbidden).map(|one| one.message).collect()
}

/// A text as someone might be typing it, and the offset of the cursor.
fn half_typed(text: &str, random: &mut Random) -> (String, usize) {
    let at = text[..text.floor_char_boundary(random.below(text.len()))].trim_end_matches('\r').len();
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
    let word_end = text.len() - text[at..].trim_start_matches(is_word).len();
    let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line_end = at + text[at..].find(['\r', '\n']).unwrap_or(text.len() - at);
    let line = &text[line_start..line_end];
    match random.below(5) {
        4 => {
            let start = text[..at].trim_end_matches(is_word).len();
            ([&text[..start], "z", &text[start..]].concat(), start + 1)
        }
        0 => (text.to_owned(), at),
        1 if text[line_start..at].ends_with(char::is_alphabetic) => {
            ([&text[..at], &text[word_end..]].concat(), at)
        }
        _ if line.ends_with([',', '[']) || line.ends_with('\\') => (text.to_owned(), line_end),
        _ => {
            let indent = line.len() - line.trim_start_matches([' ', '-']).len();
            let indent = " ".repeat((indent + 2).saturating_sub(*random.pick(&[0, 2, 2, 2, 3, 4, 4, 6])));
            let typed = *random.pick(&["", "", "", "a", "\"a", "- ", "- a", "- name: "]);
            // A new dash would take the lines below it from their own item.
            let below = text[line_end..].lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let takes_lines = typed.starts_with('-') && below.len() - below.trim_start().len() > indent.len();
            let typed = if takes_lines { "" } else { typed };
            let before = [&text[..line_end], "\n", &indent, typed].concat();
            ([&before, &text[line_end..]].concat(), before.len())
        }
    }
}

#[test]
fn accepting_an_offer_adds_no_error() {
    let (mut random, mut accepted, mut failures) = (Random::new(), 0, Vec::new());
    let mut groups = [support::core_inputs(), support::bulk_inputs()];
    for inputs in &mut groups {
        inputs.retain(|(source, _)| (1..LONGEST_INPUT).contains(&source.text().len()));
    }
    for round in 0..CURSORS {
        let (source, options) = random.pick(&groups[round % 2]);
        let text = if random.below(8) == 0 {
            &source.text().replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            source.text()
        };
        let (typed, at) = half_typed(text, &mut random);
        let mut offers: Vec<_> =
            suggest_at(&typed, at, options).items.into_iter().filter_map(|item| item.completion).collect();
        if offers.is_empty() {
            continue;
        }
        let Some(release) = release_if_sound(text, options) else { continue };
        for _ in 0..OFFERS_PER_CURSOR.min(offers.len()) {
            let (result, cursor) = apply(&typed, at, &offers.swap_remove(random.below(offers.len())));
            accepted += 1;
            if let Some(error) = added_error(&typed, at, &result, options, release) {
                let (before, after) = (excerpt(&typed, at), excerpt(&result, cursor));
                failures.push(format!("{}: {error}\n{before}\n-- became --\n{after}\n", source.name()));
                break;
            }
        }
    }
    println!("accepted {accepted} offers");
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
    assert!(accepted > CURSORS / 3, "only {accepted} offers were accepted");
}

/// The release that a text is checked against, unless it has an error that could hide another.
fn release_if_sound(text: &str, options: &Options) -> Option<Version> {
    let report = analyze(&[Source::new("", text)], options);
    let is_sound = !report.diagnostics.iter().any(is_forbidden);
    report.releases.first().map(|release| release.version).filter(|_| is_sound)
}

/// The first error that accepting an offer added.
fn added_error(typed: &str, at: usize, result: &str, options: &Options, release: Version) -> Option<String> {
    // Cutting a name short can give another field's, and accepting that changes nothing.
    let error = errors(result, options).into_iter().next().filter(|_| result != typed)?;
    // A dash that was typed at the wrong indentation is an error already.
    let has_dash = typed[..at].rsplit('\n').next()?.trim_start().starts_with("- ");
    if has_dash && errors(typed, options).contains(&error) {
        return None;
    }
    // A value that doesn't suit its new key can make an earlier release the one with the fewest errors.
    let mut pinned = options.clone();
    pinned.kubernetes_version = Some(release);
    errors(result, &pinned).into_iter().next()
}

fn excerpt(text: &str, at: usize) -> String {
    let (start, end) = (text.floor_char_boundary(at.saturating_sub(160)), text.floor_char_boundary(at + 60));
    format!("{}^{}", &text[start..at], &text[at..end])
}

#[test]
fn broken_text_gives_completions_that_can_be_applied() {
    const SPLICES: &[&str] = &[
        "\n", "\r\n", "\r", "\t", " ", ": ", "- ", "---\n", "<<EOF\n", "&a ", "!t ", "|", "#", "\"", "'",
        "\\", "{", "}", "[", "]", "(", ")", ",", "=", "${", "/*", "é", "😀", "\u{feff}", "\0",
    ];
    let (inputs, mut random) = (support::core_inputs(), Random::new());
    for _ in 0..CURSORS / 2 {
        let (source, options) = random.pick(&inputs);
        let mut text = source.text().to_owned();
        let mut at = text.floor_char_boundary(random.below(text.len() + 1));
        if random.below(4) == 0 {
            text.truncate(at);
        }
        for _ in 0..=random.below(3) {
            text.insert_str(
                text.floor_char_boundary(at.saturating_sub(random.below(8))),
                SPLICES[random.below(SPLICES.len())],
            );
        }
        at =
            text[..text.floor_char_boundary(at + random.below(4))].trim_end_matches(['\r', '\u{feff}']).len();
        for completion in
            suggest_at(&text, at, options).items.iter().filter_map(|item| item.completion.as_ref())
        {
            assert!(completion.cursor <= completion.text.chars().count());
            apply(&text, at, completion);
        }
    }
}

#[test]
fn large_and_hostile_texts_are_quick_on_a_small_stack() {
    let check = || {
        let pairs = "  - name: v\n    value: \"2\"\n".repeat(40_000);
        let large = format!("kind: ClusterConfiguration\napiServer:\n  extraArgs:\n{pairs}  - name: ");
        assert!(suggest_at(&large, large.len(), &Options::default()).items.len() > 100);
        let hostile = hostile::inputs().map(|(name, _, text)| (name, text));
        // A short text is also analysed, and other tests cover the limits on that.
        let large_ones = hostile.filter(|(_, text)| (100_000..1_500_000).contains(&text.len()));
        for (name, text) in large_ones.chain([("pairs", large)]) {
            for at in [text.floor_char_boundary(text.len() / 2), text.len()] {
                let start = Instant::now();
                suggest_at(&text, at, &Options::default());
                // This is generous, and still far less than anything quadratic takes.
                assert!(start.elapsed() < Duration::from_secs(10), "{name}");
            }
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}
