//! Finds configuration in what people paste: Markdown, scripts, terminal sessions, logs and plain prose.

pub mod described;
pub mod log;
mod look;
mod prose;
mod template;
mod tidy;
mod wrapped;

pub use prose::{Prose, is_more_than_a_list, is_only_markdown, split_prose};
pub use template::{RENDER_FIRST, helm_advice, unrendered};
pub use tidy::{normalise, reject_no_break_space, tidy};
pub use wrapped::unwrap;

use super::Excerpt;
use super::lines::{Line, is_omission};
use crate::base::Span;

/// A text, separated into the parts that are read alone and what surrounds them.
pub struct Split {
    /// Stops just past `limits::WRAPPED_PIECES`.
    pub pieces: Vec<Piece>,
    pub rest: Excerpt<'static>,
}

pub struct Piece {
    pub wrapper: Wrapper,
    /// The line that opens it.
    pub place: Span,
    pub body: Excerpt<'static>,
    /// It is only a part of its file, or a patch.
    pub is_partial: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Wrapper {
    Fence,
    /// With the path that it is written to, if any.
    HereDocument(Option<String>),
    /// YAML between lines of other text.
    Prose,
    /// A file that another document writes to this path.
    File(String),
    /// A command that another document runs.
    Script,
}

/// Whether the text has a header and only YAML at its margin. If so, it is YAML even if it is broken, and
/// nothing in a comment or a string can change that. Most inputs are like this, so the check is quick.
pub fn is_yaml_stream(text: &str) -> bool {
    let (mut has_header, mut has_key) = (false, false);
    let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
    for start in starts {
        if has_key && text.as_bytes().get(start) == Some(&b' ') {
            continue;
        }
        let line = text[start..].lines().next().unwrap_or_default();
        let content = line.trim_ascii();
        let first_word = line.split(' ').next().unwrap_or_default();
        if first_word.strip_suffix(':').is_some_and(is_field_name) {
            has_header |= matches!(first_word, "apiVersion:" | "kind:");
            has_key = true;
        } else if !(content.is_empty()
            || content.starts_with('#')
            || first_word == "---"
            || is_omission(content)
            || has_key && (first_word == "-" || line.starts_with("{{") || line.starts_with("${")))
        {
            return false;
        }
    }
    has_header
}

fn is_field_name(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_lowercase()) && !key.contains(['.', '/'])
}

/// Whether a line is an entry such as `maxPods: 110` or `networking:`, and not a sentence with a colon.
pub fn is_field(line: &Line) -> bool {
    line.entry().is_some_and(|(key, value)| is_field_name(key) && !value.contains(' '))
}

/// A shell prompt, such as `$ cat a.yaml`, `root@cp1:~# cat a.yaml` or `[root@cp1 ~]# cat a.yaml`.
fn is_prompt(line: &str) -> bool {
    let lead = line.split_inclusive(['$', '#', '%']).next().unwrap_or_default();
    let has_host = lead.split(' ').next().is_some_and(|word| word.contains('@'));
    let is_shell = matches!(lead, "$" | "%")
        || lead.ends_with(['$', '#', '%'])
            && has_host
            && !lead.contains(": ")
            && !lead.starts_with(['-', '#', '"', '\'']);
    is_shell && line[lead.len()..].chars().next().is_none_or(char::is_whitespace)
        || line.starts_with("❯ ")
        || line.starts_with("➜ ")
}
