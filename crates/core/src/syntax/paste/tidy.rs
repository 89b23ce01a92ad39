//! Cleans up pasted YAML: its indentation, the marks of an excerpt, and what only confuses the parser.

use crate::base::Span;
use crate::diagnostic::{Code, Problems};
use crate::syntax::Excerpt;
use crate::syntax::lines::{Line, is_omission, is_omission_comment, lines};

/// Removes common indentation and the lines that mark omissions. Returns the spans of those lines.
pub fn tidy(excerpt: &mut Excerpt) -> Vec<Span> {
    let text = &*excerpt.text;
    let is_indented = lines(text).find(|line| !line.is_blank()).is_some_and(|line| line.indent > 0);
    if !is_indented && !may_omit(text) {
        return Vec::new();
    }
    let all: Vec<Line> = lines(text).collect();
    let omits: Vec<bool> = (0..all.len()).map(|index| omits(&all, index)).collect();
    let content = all.iter().filter(|line| !line.is_blank() && !is_omission(line.content));
    let margin = content.map(|line| line.indent).min().unwrap_or(0);
    let mut omissions: Vec<Span> =
        all.iter().filter(|line| ends_in_dots(line)).map(|line| excerpt.span_of(line)).collect();
    if margin == 0 && !omits.contains(&true) {
        return omissions;
    }
    let mut tidied = excerpt.part(0..0);
    for (line, omits) in all.iter().zip(omits) {
        if omits {
            omissions.push(excerpt.span_of(line));
        } else {
            tidied.append(excerpt, line.start + margin.min(line.indent)..line.end());
        }
    }
    *excerpt = tidied;
    omissions
}

/// A quick way to rule out omissions, without splitting the text into lines.
fn may_omit(text: &str) -> bool {
    let mut line_end = 0;
    let mut comments = memchr::memchr_iter(b'#', text.as_bytes()).filter_map(|at| {
        let comment = (at >= line_end).then(|| text[at..].lines().next())??;
        line_end = at + comment.len();
        Some(comment)
    });
    text.contains("...") || text.contains('…') || comments.any(is_omission_comment)
}

/// Such as `- --v=2  # ...`.
fn ends_in_dots(line: &Line) -> bool {
    let comment = &line.content[line.without_comment().len()..];
    !line.is_in_block
        && !line.is_comment()
        && matches!(comment.trim_start_matches([' ', '\t', '#']), "..." | "…")
}

fn omits(all: &[Line], index: usize) -> bool {
    let (line, below) = (&all[index], &all[index + 1..]);
    if !is_omission(line.content) {
        return false;
    }
    let ends_document = line.raw.trim_end() == "..."
        && below.iter().find(|next| !next.is_blank()).is_none_or(|next| next.raw.starts_with("---"));
    // In a block scalar, it marks an omission only if the scalar is YAML too, and not a script or a message.
    let is_yaml = |other: &Line| {
        let other_is_yaml = Line { is_in_block: false, ..*other }.entry().is_some() || other.is_item();
        other.is_in_block && other_is_yaml
    };
    !ends_document && (!line.is_in_block || all[..index].last().into_iter().chain(below.first()).any(is_yaml))
}

/// Reports the first no-break space where YAML needs a normal space.
pub fn reject_no_break_space(excerpt: &Excerpt, problems: &mut Problems) -> bool {
    let text = &*excerpt.text;
    let misplaced = |line: Line| {
        if line.is_in_block || line.is_comment() {
            return None;
        }
        let at = line.content.find('\u{a0}')?;
        let before = &line.content[..at];
        let is_structure = matches!(before, "" | "-") || before.ends_with(':') && !before.contains(": ");
        is_structure.then_some(line.start + line.indent + at)
    };
    let Some(at) = text.contains('\u{a0}').then(|| lines(text).find_map(misplaced)).flatten() else {
        return false;
    };
    let message = "this is a no-break space, which YAML treats as part of a key, so the nesting is lost";
    problems.add(Code::Syntax, excerpt.span(at, at + 2), message).help(
        "replace every no-break space with a normal space; they often come from web pages and chat tools",
    );
    true
}

/// Normalises what would only confuse the parser: a byte order mark, lone carriage returns, Markdown quote
/// markers and JSON surrogate pairs.
pub fn normalise(excerpt: &mut Excerpt) {
    if excerpt.text.starts_with('\u{feff}') {
        *excerpt = excerpt.part(3..excerpt.text.len());
    }
    if excerpt.text.contains('\r') && !excerpt.text.contains('\n') {
        excerpt.text = excerpt.text.replace('\r', "\n").into();
    }
    if excerpt.text.starts_with("> ") {
        let mut unquoted = Excerpt::default();
        for line in lines(&excerpt.text) {
            let mark = if line.raw.starts_with("> ") { 2 } else { usize::from(line.raw.starts_with('>')) };
            unquoted.append(excerpt, line.start + mark..line.end());
        }
        *excerpt = unquoted;
    }
    let text = &*excerpt.text;
    if !text.trim_start_matches([' ', '\n']).starts_with('{') {
        return;
    }
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut joined, mut done) = (Excerpt::default(), 0);
    for (at, _) in text.match_indices("\\u") {
        let pair = unit(at).filter(|first| (0xd800..0xdc00).contains(first) && at >= done).zip(unit(at + 6));
        if let Some(Ok(character)) = pair.and_then(|pair| char::decode_utf16([pair.0, pair.1]).next()) {
            joined.append(excerpt, done..at);
            joined.push(&character.to_string(), excerpt.span(at, at + 12), false);
            done = at + 12;
        }
    }
    if done > 0 {
        joined.append(excerpt, done..text.len());
        *excerpt = joined;
    }
}
