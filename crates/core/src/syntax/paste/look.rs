//! Tells a line of YAML from a line of prose. `before` is the text above it, and `next` the line directly below.

use super::{is_prompt, log};
use crate::syntax::lines::Line;

/// What a line looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// A key or an item, possibly a broken one.
    Yaml,
    /// A prompt or a log line.
    Terminal,
    /// A sentence, Markdown or a command.
    Text,
    /// `Logs:` or `Thanks`, which could also be a key with the wrong case.
    Label,
    Unclear,
}

pub fn is_apart(before: &str) -> bool {
    matches!(before.lines().next_back().unwrap_or_default().trim(), "" | "---")
}

pub fn follows_heading(before: &str) -> bool {
    let above = before.trim_end().lines().next_back().unwrap_or_default();
    above.starts_with('#') && above.trim_start_matches('#').starts_with(' ')
}

/// The line below, if it continues some YAML instead of starting a document.
pub fn continuation<'l, 'a>(next: Option<&'l Line<'a>>) -> Option<&'l Line<'a>> {
    next.filter(|next| look_of(next) == Look::Yaml && !is_header(next))
}

/// Some lines are text only because of their neighbours.
pub fn look_in_context(line: &Line, next: Option<&Line>, before: &str) -> Look {
    let look = look_of(line);
    if !is_apart(before) {
        return look;
    }
    let introduces_log =
        || line.content.ends_with(':') && next.is_some_and(|next| look_of(next) == Look::Terminal);
    let is_underlined = || next.is_some_and(|next| next.content.starts_with("===="));
    match look {
        Look::Yaml if introduces_log() || !line.content.contains(':') && is_underlined() => Look::Text,
        Look::Unclear if is_underlined() || next.is_none() && follows_heading(before) => Look::Text,
        _ => look,
    }
}

pub fn is_header(line: &Line) -> bool {
    line.entry()
        .is_some_and(|(key, _)| key.eq_ignore_ascii_case("apiVersion") || key.eq_ignore_ascii_case("kind"))
}

/// An item with words or Markdown in it, which a list in configuration hardly has.
pub fn is_bullet(line: &Line) -> bool {
    let Some(item) = line.without_comment().strip_prefix("- ") else { return false };
    let has_key = item.split(' ').next().is_some_and(|first| first.ends_with(':'));
    is_markup(item)
        || item.starts_with("[x] ")
        || item.starts_with("[ ] ")
        || item.starts_with('[') && item.contains("](")
        || !has_key && item.starts_with(char::is_alphabetic) && item.contains(' ')
}

fn look_of(line: &Line) -> Look {
    let content = line.content;
    let first = content.split([' ', '\t', '\u{a0}']).next().unwrap_or_default();
    let name = first.trim_end_matches([':', ',', '.', '!', '?']);
    let is_word = name.chars().skip(1).all(|next| !next.is_uppercase());
    let is_capitalised = is_word && name.starts_with(char::is_uppercase);
    if is_prompt(content) || log::recognise(content).is_some() {
        Look::Terminal
    } else if content.starts_with('\u{a0}') {
        Look::Yaml
    } else if is_markup(content) || first == content && is_file_name(name) {
        Look::Text
    } else if line.is_item() {
        if content[1..].trim_start().starts_with(char::is_uppercase) { Look::Label } else { Look::Yaml }
    } else if let Some((_, value)) = line.entry().filter(|(key, _)| key.is_ascii()) {
        if is_capitalised && (value.is_empty() || value.contains(' ')) { Look::Label } else { Look::Yaml }
    } else if first.starts_with('{') || matches!(first, "[" | "kind") || first.starts_with("[{") {
        Look::Yaml
    } else if is_command(first, content) {
        Look::Text
    } else if !is_word && name.starts_with(char::is_lowercase) {
        Look::Yaml
    } else if is_sentence(content) {
        Look::Text
    } else if is_capitalised {
        Look::Label
    } else {
        Look::Unclear
    }
}

fn is_markup(content: &str) -> bool {
    let is_rule =
        content.len() > 3 && ['=', '-', '_'].iter().any(|mark| content.trim_matches(*mark).is_empty());
    let after_number = content.trim_start_matches(|next: char| next.is_ascii_digit());
    is_rule
        || after_number.len() < content.len() && after_number.starts_with(". ")
        || ["**", "* ", "`", "<details", "</details", "<summary", "<!--"]
            .iter()
            .any(|mark| content.starts_with(mark))
}

fn is_file_name(word: &str) -> bool {
    word.starts_with('/') || [".yaml", ".yml", ".json", ".env"].iter().any(|end| word.ends_with(end))
}

/// An assignment, or a line with a flag.
fn is_command(first: &str, content: &str) -> bool {
    let is_flag =
        |word: &str| word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic);
    let assigns = first.split_once('=').is_some_and(|(name, _)| name.starts_with(char::is_uppercase));
    assigns || !first.contains(':') && !first.starts_with('"') && content.split_whitespace().any(is_flag)
}

/// A key has no spaces, and one that lacks its colon has a single word after it.
fn is_sentence(content: &str) -> bool {
    let head = content.split(':').next().unwrap_or_default();
    let ends_sentence = content.ends_with([':', '.', '?', '!', ',']);
    let is_cased = content.starts_with(char::is_lowercase);
    content.starts_with(char::is_alphabetic)
        && match head.split_whitespace().take(3).count() {
            1 => !is_cased && head == content && ends_sentence || !content.is_ascii() && !is_cased,
            2 => !is_cased || ends_sentence,
            _ => true,
        }
}
