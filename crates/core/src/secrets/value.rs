//! Finds where a value starts and ends, in a line of any format.

use std::ops::Range;

use crate::syntax::placeholder;

/// How far a value without quotes reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Line,
    Word,
    /// A word that may contain commas.
    FlagValue,
}

/// The value at the start of `rest`, inside its quotes if it has any.
pub fn value_range(rest: &str, extent: Extent) -> Range<usize> {
    let mut value = rest.trim_start();
    if value.starts_with('&') || value.starts_with("!!") {
        value = value.split_once(' ').map_or(value, |(_, after)| after.trim_start());
    }
    // In `base64encode("…")` the secret is the argument.
    value = ["base64encode(", "sensitive("]
        .iter()
        .fold(value, |value, call| value.strip_prefix(call).unwrap_or(value));
    let start = rest.len() - value.len();
    if let Some(quote) = ["\\\"", "\"", "'", "“"].into_iter().find(|quote| value.starts_with(quote)) {
        let (inner, closing) = (&value[quote.len()..], if quote == "“" { "”" } else { quote });
        let unescaped =
            inner.match_indices(closing).find(|(at, _)| quote != "\"" || !inner[..*at].ends_with('\\'));
        let start = start + quote.len();
        return start..start + unescaped.map_or(inner.len(), |(at, _)| at);
    }
    let length = match placeholder::find(
        &value[..value.floor_char_boundary(if value.starts_with(['$', '{', '<']) { 512 } else { 0 })],
    )
    .filter(|found| found.start == 0)
    {
        Some(found) => found.end,
        None if value.starts_with(['{', '[']) => 1,
        None if extent == Extent::Line => value.split(" #").next().unwrap_or_default().trim_end().len(),
        None => {
            let continues = |at: usize| {
                extent == Extent::FlagValue
                    && value[at + 1..].starts_with(|next: char| next.is_alphanumeric())
            };
            let mut ends = value.match_indices(|next: char| next.is_whitespace() || ",}\"'\\".contains(next));
            ends.find(|(at, end)| *end != "," || !continues(*at)).map_or(value.len(), |(at, _)| at)
        }
    };
    start..start + length
}
