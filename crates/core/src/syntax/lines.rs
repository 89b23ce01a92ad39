//! Splits what may be YAML into lines, for the clean-up before parsing.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    /// With its line break.
    pub raw: &'a str,
    /// Without indentation and trailing space.
    pub content: &'a str,
    pub indent: usize,
    /// The line is inside a `|` or `>` scalar, which can contain anything.
    pub is_in_block: bool,
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.raw.len()
    }

    pub fn content_range(&self) -> Range<usize> {
        self.start + self.indent..self.start + self.indent + self.content.len()
    }

    pub fn is_comment(&self) -> bool {
        self.content.starts_with('#')
    }

    /// Empty, or only a comment.
    pub fn is_blank(&self) -> bool {
        self.content.is_empty() || self.is_comment()
    }

    pub fn is_item(&self) -> bool {
        matches!(self.content.as_bytes(), [b'-'] | [b'-', b' ', ..])
    }

    pub fn without_comment(&self) -> &'a str {
        without_comment(self.content)
    }

    /// The key and the value in a line such as `key: value`, without their quotes.
    pub fn entry(&self) -> Option<(&'a str, &'a str)> {
        let content = self.without_comment();
        let (first, rest) = content.split_once([' ', '\t', '\u{a0}']).unwrap_or((content, ""));
        let unquoted = |text: &'a str| text.trim().trim_end_matches(',').trim_matches(['"', '\'']);
        let key = first.strip_suffix(':').filter(|_| !self.is_in_block)?;
        Some((unquoted(key), unquoted(rest)))
    }
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut start, mut block) = (0, None);
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    ends.chain((!text.is_empty() && !text.ends_with('\n')).then_some(text.len())).map(move |end| {
        let raw = &text[start..end];
        let content = without_start(raw, |byte| matches!(byte, b' ' | b'\t'));
        let (indent, content) = (raw.len() - content.len(), content.trim_ascii_end());
        block = block.filter(|&parent| content.is_empty() || indent > parent);
        let line = Line { start, raw, content, indent, is_in_block: block.is_some() };
        if block.is_none() && opens_block(content) {
            let key = content.trim_start_matches(['-', ' ']);
            block = Some(if key.contains(':') { indent + content.len() - key.len() } else { indent });
        }
        start = end;
        line
    })
}

fn without_comment(content: &str) -> &str {
    let bytes = content.as_bytes();
    let comment =
        memchr::memchr_iter(b'#', bytes).find(|&at| at == 0 || matches!(bytes[at - 1], b' ' | b'\t'));
    comment.map_or(content, |at| content[..at].trim_ascii_end())
}

fn opens_block(content: &str) -> bool {
    let bare = without_end(without_comment(content), |byte| matches!(byte, b'-' | b'+' | b'1'..=b'9'));
    // An anchor or a tag can come before the indicator.
    let is_property = |word: &&str| word.starts_with(['&', '!']);
    matches!(bare.as_bytes(), [.., b' ', b'|' | b'>'])
        && (bare[..bare.len() - 1].split_whitespace().rfind(|word| !is_property(word)))
            .is_some_and(|word| word.ends_with(':') || word == "-")
}

/// Whether a line, such as `...` or `# snip`, marks text that was left out.
pub fn is_omission(content: &str) -> bool {
    if content.starts_with('#') {
        return is_omission_comment(content);
    }
    let bare = if matches!(content.as_bytes(), [b'-', b' ', ..]) { &content[2..] } else { content };
    let bare = without_end(bare, |byte| matches!(byte, b'\\' | b' '));
    let opened = without_start(bare, |byte| matches!(byte, b'[' | b'(' | b'<'));
    let dots = without_end(opened, |byte| matches!(byte, b']' | b')' | b'>'));
    dots.len() >= 3 && (without_start(dots, |byte| byte == b'.').is_empty() || dots == "…")
        || opened.len() < bare.len() && matches!(dots, "snip" | "snipped" | "omitted" | "truncated")
}

/// An excerpt is not faulted for what it lacks, so a comment counts only if that is all that it says.
pub fn is_omission_comment(comment: &str) -> bool {
    const LONGEST: usize = 100;
    const CUT: &[&str] = &["snip", "snipped", "omitted", "truncated", "elided", "brevity", "unchanged"];
    const AROUND: &str = "all and are args arguments as before config configuration cut default etc existing \
        fields file flags for here is lines manifest many more of on options other others output remaining \
        removed rest settings skipped so some spec stuff the usual";
    if comment.len() > LONGEST {
        return false;
    }
    let text = comment.trim_matches(|next: char| next.is_whitespace() || "#/[]()<>".contains(next));
    let (opens, closes) =
        (text.starts_with("...") || text.starts_with('…'), text.ends_with("...") || text.ends_with('…'));
    let is_cut = |word: &str| CUT.iter().any(|own| own.eq_ignore_ascii_case(word));
    let is_around = |word: &str| AROUND.split(' ').any(|own| own.eq_ignore_ascii_case(word));
    let words = || text.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty());
    let names_rest =
        words().zip(words().skip(1)).any(|(one, next)| one.eq_ignore_ascii_case("rest") && next == "of");
    opens && closes
        || (opens || closes || names_rest || words().any(is_cut))
            && words().all(|word| is_cut(word) || is_around(word))
}

/// For ASCII only. `str`'s own trimming decodes each character, which is slow in wasm that is built for size.
fn without_start(text: &str, is_trimmed: impl Fn(u8) -> bool) -> &str {
    let (bytes, mut start) = (text.as_bytes(), 0);
    while start < bytes.len() && is_trimmed(bytes[start]) {
        start += 1;
    }
    if start == 0 { text } else { &text[start..] }
}

fn without_end(text: &str, is_trimmed: impl Fn(u8) -> bool) -> &str {
    let (bytes, mut end) = (text.as_bytes(), text.len());
    while end > 0 && is_trimmed(bytes[end - 1]) {
        end -= 1;
    }
    if end == text.len() { text } else { &text[..end] }
}
