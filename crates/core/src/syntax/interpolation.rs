//! Splits a value into text and placeholders, and tells whose syntax each placeholder is in.

use super::placeholder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    Text,
    /// `$${…}`, which both clusterctl and Terraform read as text.
    Escaped,
    /// clusterctl's `${NAME}` or `${NAME:=default}`.
    Variable {
        name: &'a str,
        default: Option<&'a str>,
    },
    /// clusterctl's other forms, such as `${NAME%suffix}`.
    Operation,
    /// What is inside Terraform's `${var.name}`.
    Expression(&'a str),
    /// cloud-init's `{{ … }}`.
    Jinja,
    Other,
}

/// Each piece with its text. Together they make up the value.
pub fn pieces(mut text: &str) -> Vec<(&str, Piece<'_>)> {
    let mut pieces = Vec::new();
    while let Some(mut found) = placeholder::find(text) {
        let rest = &text[found.start..];
        let piece = if !rest.starts_with("${") {
            if rest.starts_with("{{") { Piece::Jinja } else { Piece::Other }
        } else {
            let mut depth = 0;
            let close = rest.bytes().position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                byte == b'}' && depth == 0
            });
            let Some(close) = close else { break };
            found.end = found.start + close + 1;
            if text[..found.start].ends_with('$') {
                found.start -= 1;
                Piece::Escaped
            } else {
                between_braces(&rest[2..close])
            }
        };
        pieces.extend((found.start > 0).then(|| (&text[..found.start], Piece::Text)));
        pieces.push((&text[found.clone()], piece));
        text = &text[found.end..];
    }
    pieces.extend((!text.is_empty()).then_some((text, Piece::Text)));
    pieces
}

fn between_braces(inner: &str) -> Piece<'_> {
    let inner = inner.trim();
    let rest = inner.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
    let name = &inner[..inner.len() - rest.len()];
    let default = [":=", ":-", "="].into_iter().find_map(|mark| rest.strip_prefix(mark));
    if name.is_empty() {
        Piece::Other
    } else if rest.is_empty() || default.is_some() {
        Piece::Variable { name, default }
    } else if rest.starts_with(['.', '(', '[']) && !rest.contains(char::is_control) {
        Piece::Expression(inner)
    } else {
        Piece::Operation
    }
}

/// Splits at each separator that is outside a placeholder.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for (written, piece) in pieces(text) {
        for (index, _) in written.match_indices(separator).filter(|_| piece == Piece::Text) {
            parts.push(&text[start..at + index]);
            start = at + index + separator.len_utf8();
        }
        at += written.len();
    }
    parts.push(&text[start..]);
    parts
}
