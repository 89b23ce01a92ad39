//! Finds the parts of a scalar, as it is written, that are its text and not its syntax.

use std::ops::Range;

use crate::secrets::looks_plain;
use crate::syntax::placeholder;

/// Which part of a scalar is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// What follows this character, as in `NAME=value`.
    After(char),
    /// All but the `{{ … }}` of a template.
    AroundActions,
    /// The span is a part of a scalar already.
    Exact,
}

/// Without the anchor, the tag, the quotes and the header of a block.
pub fn body(text: &str, scalar: Range<usize>) -> Range<usize> {
    let mut rest = &text[scalar.clone()];
    while rest.starts_with(['&', '!'])
        && let Some((_, after)) = rest.split_once(char::is_whitespace)
    {
        rest = after.trim_start();
    }
    let start = scalar.end - rest.len();
    if rest.starts_with(['|', '>']) || rest.starts_with("<<") {
        // In a quoted file, the line breaks of a block are escapes.
        let header = rest.find('\n').map(|at| at + 1).or(rest.find("\\n").map(|at| at + 2));
        let mut lines = &rest[header.unwrap_or(if rest.len() <= 3 { rest.len() } else { 0 })..];
        if rest.starts_with("<<") && header.is_some() {
            lines = &lines[..lines.trim_end().rfind('\n').unwrap_or(0)];
        }
        let start = start + header.unwrap_or(rest.len() - lines.len());
        return start..start + lines.trim_end_matches(' ').trim_end_matches("\\n").len();
    }
    let is_enclosed =
        |quote: &&str| rest.len() >= 2 * quote.len() && rest.starts_with(quote) && rest.ends_with(quote);
    let quote = ["\\\"", "\"", "'"].into_iter().find(is_enclosed).map_or(0, str::len);
    start + quote..scalar.end - quote
}

/// The range on each of its lines, without the space around it.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let lines = text[range.clone()].split_inclusive(['\n', '\r']).scan(range.start, |at, line| {
        let start = std::mem::replace(at, *at + line.len()) + line.len() - line.trim_start().len();
        Some(start..start + line.trim().len())
    });
    lines.filter(|line| !line.is_empty())
}

/// What remains secret of a value that is only a variable: its default, or nothing. `None` for any other value.
pub fn default_of_variable(value: &str) -> Option<Range<usize>> {
    if let Some(inner) = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
        let name =
            inner.split([':', '=']).next().filter(|name| looks_plain(name) && !name.contains(['}', '"']))?;
        let default = inner[name.len()..].trim_start_matches(':');
        let default = default.strip_prefix(['=', '-']).unwrap_or(default);
        let quote = usize::from(default.len() > 1 && default.starts_with('"') && default.ends_with('"'));
        return (!default.contains('}'))
            .then(|| value.len() - 1 - default.len() + quote..value.len() - 1 - quote);
    }
    let is_name = |word: &str| {
        looks_plain(word) && !word.contains(|next: char| next.is_ascii_digit() || "\"'".contains(next))
    };
    let is_action = value.starts_with("{{") || value.starts_with(['$', '<', '@', '_', '#', '.', '*']);
    let mut words = value.split([' ', '#']);
    (is_action
        && placeholder::is_whole(value)
        && (!value.starts_with("$(") || !value.contains(' '))
        && words.all(is_name))
    .then_some(0..0)
}
