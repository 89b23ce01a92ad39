//! How Kubernetes splits a YAML stream into documents, before it parses any. The tree has no trace of an empty one.

use std::ops::Range;

pub struct EmptyDocument {
    /// The `---` that ends it, or the one before it if it is the last. Empty if the text has none.
    pub separator: Range<usize>,
    /// It does not even have a comment.
    pub is_blank: bool,
}

pub fn empty_documents(text: &str) -> Vec<EmptyDocument> {
    let mut found = Vec::new();
    let mut close = |document: &str, separator| {
        if !document.is_empty() && has_no_content(document) {
            found.push(EmptyDocument { separator, is_blank: document.trim().is_empty() });
        }
    };
    let (mut start, mut offset, mut separator) = (0, 0, 0..0);
    for line in text.split_inclusive('\n') {
        if is_separator(line) {
            separator = offset..offset + 3;
            // One at the very start of a document is a part of it.
            if offset > start {
                close(&text[start..offset], separator.clone());
                start = offset + line.len();
            }
        }
        offset += line.len();
    }
    close(&text[start..], separator);
    found
}

/// Whether the text has only comments, blank lines and separators.
pub fn has_no_content(text: &str) -> bool {
    text.lines().all(|line| is_separator(line) || is_comment_or_blank(line))
}

fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(is_comment_or_blank)
}

fn is_comment_or_blank(line: &str) -> bool {
    matches!(line.trim_start().chars().next(), None | Some('#'))
}
