//! HCL, as Terraform reads it: a parser that keeps duplicates and recovers from a missing brace, and an
//! evaluator for what the text alone determines.

mod body;
mod cursor;
mod eval;
mod expression;
mod functions;
mod syntax;
mod template;

pub use body::{File, parse};
pub use eval::{Evaluator, number_text};
pub use syntax::{Content, Item};

/// Whether the first line that is not blank or a comment opens a block or sets an attribute.
pub fn is_hcl(text: &str) -> bool {
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    loop {
        let end = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] | [b'.', b'.', b'.', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => break,
        };
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    let after_name = rest.trim_start_matches(cursor::is_name_part);
    let line = after_name.lines().next().unwrap_or_default();
    // A shell function starts with `name() {` or `function name {`.
    let is_label = |label: &str| label.starts_with('"') || label.chars().all(cursor::is_name_part);
    let opens_block = !rest.starts_with("function ")
        && line.split_once('{').is_some_and(|(labels, _)| {
            !labels.contains([':', '$', '=', '<', '|']) && labels.split_whitespace().take(2).all(is_label)
        });
    let sets_attribute =
        line.starts_with(" =") || line.starts_with("  ") && line.trim_start().starts_with("= ");
    rest.starts_with(char::is_alphabetic) && (opens_block || sets_attribute)
}
