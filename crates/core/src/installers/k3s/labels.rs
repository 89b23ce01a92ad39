//! Finds which file each part of a paste is, from lines such as `# /etc/rancher/k3s/config.yaml`.

use super::kinds::split_path;
use crate::base::{Sources, Span};
use crate::model::Document;
use crate::syntax::{Entry, Node};

/// The files in a document, each with the path that a line above it gives.
pub fn files_in<'a>(document: &Document, sources: &Sources<'a>) -> Vec<(Node, Option<&'a str>)> {
    let root = &document.root;
    if document.path.as_deref().and_then(split_path).is_some() {
        return vec![(root.clone(), None)];
    }
    // Further down, a comment that says more than a path is only a remark.
    let heading = |entry: &Entry| {
        line_above(entry.node.key, sources)?
            .strip_prefix('#')
            .map(str::trim)
            .filter(|path| !path.contains(' ') && split_path(path).is_some())
    };
    let parts = root.entries().chunk_by(|_, next| heading(next).is_none());
    let file = |(index, entries): (usize, &[Entry])| {
        let label =
            if index == 0 { line_above(root.key, sources).and_then(path_in) } else { heading(&entries[0]) };
        (Node { key: entries[0].node.key, ..Node::of_entries(root.span, entries.to_vec()) }, label)
    };
    parts.enumerate().map(file).collect()
}

/// The nearest line that is not blank, a code fence or a `---`.
fn line_above<'a>(span: Span, sources: &Sources<'a>) -> Option<&'a str> {
    const NEAR: usize = 512;
    let file = sources.file_at(span.start)?;
    let (text, end): (&'a str, _) = (file.source.text(), span.start.checked_sub(file.start)?);
    let mut lines = text.get(text.floor_char_boundary(end.saturating_sub(NEAR))..end)?.lines().map(str::trim);
    lines.rfind(|line| !line.is_empty() && !line.starts_with("```") && *line != "---")
}

/// As in `$ cat config.yaml`. Of a comment, a link keeps only the last word.
fn path_in(line: &str) -> Option<&str> {
    let words =
        line.rsplit([' ', '`', '"', '\'', '*']).take(if line.starts_with('#') { 1 } else { usize::MAX });
    words.map(|word| word.trim_end_matches(':')).find(|word| split_path(word).is_some())
}
