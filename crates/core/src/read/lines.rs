//! The lines of a text that may be YAML, for the clean-up that comes before parsing.

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    /// With its line break.
    pub raw: &'a str,
    /// Without indentation and trailing space.
    pub content: &'a str,
    pub indent: usize,
    /// Inside a `|` or `>` scalar, where anything may stand.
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
        let content = raw.trim_start_matches([' ', '\t']);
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
    let bare = content.trim_end_matches(['-', '+', '1', '2', '3', '4']);
    bare.strip_suffix(['|', '>'])
        .is_some_and(|before| before.ends_with(' ') && before.trim_end().ends_with([':', '-']))
}

/// A line that stands for text that was left out.
pub fn is_omission(content: &str) -> bool {
    let bare = content.strip_prefix("- ").unwrap_or(content).trim_end_matches(['\\', ' ']);
    let dots = bare.trim_start_matches(['[', '(', '<']).trim_end_matches([']', ')', '>']);
    dots == "…" || dots.len() >= 3 && dots.bytes().all(|byte| byte == b'.')
}
