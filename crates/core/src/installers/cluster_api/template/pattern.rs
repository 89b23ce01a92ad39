//! Go's regular expressions, as far as `regex_lite` can run them.

use regex_lite::{Regex, RegexBuilder};

const COMPILED_BYTES: usize = 256 << 10;

/// `None` does not mean that Go rejects the pattern.
pub fn compile(pattern: &str) -> Option<Regex> {
    let (mut translated, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('\\') {
        let escaped = after.chars().next()?;
        translated += before;
        rest = &after[escaped.len_utf8()..];
        match escaped {
            'Q' => {
                let literal;
                (literal, rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
                translated += &quote(literal);
            }
            // To `regex_lite`, these are the edges of a word.
            '<' | '>' => translated.push(escaped),
            _ => translated.extend(['\\', escaped]),
        }
    }
    RegexBuilder::new(&(translated + rest)).size_limit(COMPILED_BYTES).build().ok()
}

/// Roughly how large a pattern is once its counted repetitions are written out.
pub fn weight(pattern: &str) -> usize {
    let counts = pattern
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next()?.rsplit(',').find_map(|count| count.parse().ok()));
    pattern.len().saturating_mul(counts.max().unwrap_or(1_usize).clamp(1, 1000))
}

/// `regexp.QuoteMeta`.
pub fn quote(text: &str) -> String {
    let backslash = |letter| r"\.+*?()|[]{}^$".contains(letter).then_some('\\');
    text.chars().flat_map(|letter| backslash(letter).into_iter().chain([letter])).collect()
}
