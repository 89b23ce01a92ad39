//! Placeholders for values that are not in the input. They are kept in a value as written.

use std::ops::Range;

/// Whether any part of the text is a placeholder.
pub fn is_in(text: &str) -> bool {
    text == "..." || text.starts_with("***") && text.bytes().all(|byte| byte == b'*') || find(text).is_some()
}

/// Whether all of the text is one placeholder.
pub fn is_whole(text: &str) -> bool {
    find(text).map_or_else(|| is_in(text), |found| found == (0..text.len()))
}

/// The first `${VAR}`, `$(VAR)`, `$VAR`, `{{ ... }}`, `@VAR@`, `##VAR##`, `__VAR__` or `<REDACTED>`.
pub fn find(text: &str) -> Option<Range<usize>> {
    let starts =
        (0..text.len()).filter(|&at| matches!(text.as_bytes()[at], b'$' | b'{' | b'<' | b'@' | b'#' | b'_'));
    // An opening that is never closed ends the search, which keeps it linear.
    for start in starts {
        let rest = &text[start..];
        let length = match rest.as_bytes() {
            [b'$', b'{', ..] => rest.find('}')? + 1,
            [b'$', b'(', ..] => rest.find(')')? + 1,
            [b'{', b'{', ..] => rest.find("}}")? + 2,
            [b'$', b'A'..=b'Z', b'A'..=b'Z' | b'_', ..]
            | [b'$', b'A'..=b'Z', b'0'..=b'9', b'A'..=b'Z', ..] => 1 + word(&rest[1..], "_"),
            [b'@', b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9' | b'_', ..] if !text[..start].ends_with('@') => {
                let end = 1 + rest[1..]
                    .bytes()
                    .take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
                    .count();
                if !rest[end..].starts_with('@') {
                    continue;
                }
                end + 1
            }
            [b'#', b'#', b'A'..=b'Z', ..] | [b'_', b'_', b'A'..=b'Z', ..] => {
                let Some(length) = between_double_marks(&text[..start], rest) else { continue };
                length
            }
            // Go templates print `<no value>` for an unset variable, and the component really receives that text.
            [b'<', first, ..] if first.is_ascii_alphanumeric() && !rest.starts_with("<no value>") => {
                let end = 1 + word(&rest[1..], " _-./");
                if !rest[end..].starts_with('>') {
                    continue;
                }
                end + 1
            }
            _ => continue,
        };
        return Some(start..start + length);
    }
    None
}

/// The length of the `##VAR##` or `__VAR__` that starts `rest`. In `A__NESTED__NAME`, the marks only join words.
fn between_double_marks(before: &str, rest: &str) -> Option<usize> {
    let is_name_part = |next: char| matches!(next, 'A'..='Z' | '0'..='9' | '_');
    let (mark, inner) = rest.split_at(2);
    if before.ends_with('#') || mark == "__" && before.ends_with(is_name_part) {
        return None;
    }
    let after = inner.trim_start_matches(is_name_part);
    let name = &inner[..inner.len() - after.len()];
    let name =
        if mark == "__" { name.strip_suffix(mark)? } else { after.starts_with(mark).then_some(name)? };
    (name.len() > 1).then_some(name.len() + 2 * mark.len())
}

/// Whether the text starts with `##VAR##`, and so not with a comment.
pub fn starts_like_comment(text: &str) -> bool {
    matches!(text.as_bytes(), [b'#', b'#', b'A'..=b'Z', ..]) && between_double_marks("", text).is_some()
}

fn word(text: &str, also: &str) -> usize {
    text.find(|character: char| !character.is_ascii_alphanumeric() && !also.contains(character))
        .unwrap_or(text.len())
}
