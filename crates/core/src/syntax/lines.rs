//! Splits what may be YAML into lines, for the clean-up before parsing.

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

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.raw.len()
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

fn opens_block(content: &str) -> bool {
    let bare = without_end(content, |byte| matches!(byte, b'-' | b'+' | b'1'..=b'4'));
    matches!(bare.as_bytes(), [.., b' ', b'|' | b'>'])
        && bare[..bare.len() - 1].trim_end().ends_with([':', '-'])
}

/// Whether a line, such as `...`, marks text that was left out.
pub fn is_omission(content: &str) -> bool {
    let bare = if matches!(content.as_bytes(), [b'-', b' ', ..]) { &content[2..] } else { content };
    let bare = without_end(bare, |byte| matches!(byte, b'\\' | b' '));
    let opened = without_start(bare, |byte| matches!(byte, b'[' | b'(' | b'<'));
    let dots = without_end(opened, |byte| matches!(byte, b']' | b')' | b'>'));
    dots.len() >= 3 && (without_start(dots, |byte| byte == b'.').is_empty() || dots == "…")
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
