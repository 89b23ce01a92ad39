//! Hides placeholders that would break YAML behind plain words of the same length, so that no offset moves.

use std::ops::Range;

use super::lines::{Line, lines};
use super::placeholder;

/// How many bytes are searched for the end of a substitution, or for the next line with content.
const LOOKAHEAD: usize = 512;

pub struct Masked<'a> {
    pub text: String,
    original: &'a str,
    hidden: Vec<Range<usize>>,
    /// Where a placeholder took up whole lines, which are now blank.
    pub blanked: Vec<usize>,
}

impl<'a> Masked<'a> {
    /// Returns `None` if there is nothing to hide. Cloud-init substitutes values in a file before it is read,
    /// but kubectl gets the surrounding objects unchanged.
    pub fn new(original: &'a str, is_file: bool) -> Option<Self> {
        let is_object = !is_file && is_cluster_api(original);
        let is_file = is_file || is_cloud_config(original);
        let mut masked = Self {
            text: String::with_capacity(original.len()),
            original,
            hidden: Vec::new(),
            blanked: Vec::new(),
        };
        let (mut above, mut generated_end) = ("", 0);
        for line in lines(original) {
            let mut rest = line.raw;
            let is_one_line = line.content.starts_with("$(") && line.content.ends_with(')');
            if line.start >= generated_end && !line.is_in_block {
                let length = substitution(original, &line).map(str::len);
                if let Some(length) = length.or(is_one_line.then_some(line.content.len())) {
                    masked.blanked.push(masked.text.len());
                    generated_end = line.content_range().start + length;
                }
            }
            if line.start < generated_end {
                masked.text += &" ".repeat(line.indent + line.content.len());
                rest = &rest[line.indent + line.content.len()..];
            }
            while !line.is_in_block
                && let Some(found) = placeholder::find(rest)
            {
                let word = &rest[found.clone()];
                masked.text += &rest[..found.start];
                let at = masked.text.len();
                let reaches_kubectl = !is_file && (is_object || is_instance_data(word));
                let is_comment = word.starts_with('#') && is_comment(original, &line, at);
                if word.len() < 4 || is_comment || word.starts_with("{{") && reaches_kubectl && !is_helm(word)
                {
                    masked.text += word;
                } else if word == line.content && (word.starts_with("{{") || !above.ends_with(':')) {
                    masked.blanked.push(at);
                    masked.text += &" ".repeat(word.len());
                } else {
                    masked.hidden.push(at..at + word.len());
                    masked.text += &filler(word.len());
                }
                rest = &rest[found.end..];
            }
            masked.text += rest;
            above = line.content;
        }
        (masked.text != original).then_some(masked)
    }

    /// Puts the placeholders back into a scalar that was read from this range.
    pub fn restore(&self, scalar: &str, range: Range<usize>) -> String {
        let first = self.hidden.partition_point(|hidden| hidden.start < range.start);
        let (mut restored, mut rest) = (String::new(), scalar);
        for hidden in self.hidden[first..].iter().take_while(|hidden| hidden.end <= range.end) {
            let Some((before, after)) = rest.split_once(&filler(hidden.len())) else { break };
            restored.extend([before, &self.original[hidden.clone()]]);
            rest = after;
        }
        restored + rest
    }
}

/// Whether YAML would accept a placeholder in the text, but as a comment or as a key and its value.
pub fn is_misread(text: &str) -> bool {
    let is_comment_like = |line: &Line| {
        let comment = line.content[line.without_comment().len()..].trim_start();
        placeholder::starts_like_comment(comment)
            && !is_comment(text, line, line.content_range().end - comment.len())
    };
    let is_entry_like = |line: &Line| {
        let whole =
            Some(line.content).filter(|content| content.starts_with("${") && placeholder::is_whole(content));
        substitution(text, line).or(whole).is_some_and(|found| found.contains(": "))
    };
    ["##", "$(", "${"].iter().any(|mark| text.contains(mark))
        && lines(text).any(|line| !line.is_in_block && (is_comment_like(&line) || is_entry_like(&line)))
}

/// Whether the `##VAR##` at this offset is only a comment: it is not where a value belongs.
fn is_comment(text: &str, line: &Line, at: usize) -> bool {
    let before = &text[line.start..at];
    if !before.is_empty() && !before.ends_with([' ', '\t']) {
        return false;
    }
    let (below, is_item) =
        (&text[line.end()..], before.get(line.indent..).is_some_and(|lead| lead.trim_end() == "-"));
    let has_block = || {
        let next = lines(&below[..below.floor_char_boundary(LOOKAHEAD)]).find(|next| !next.is_blank());
        let key_indent = line.indent + if line.is_item() && !is_item { 2 } else { 0 };
        next.is_some_and(|next| {
            next.indent > key_indent || next.indent == key_indent && next.is_item() && !is_item
        })
    };
    let opens_value = before.trim_end().ends_with(':') || is_item;
    let is_in_flow = before.trim_end().ends_with(['[', ',', ':']) && line.content.ends_with([']', '}']);
    line.is_comment() || !(is_in_flow || opens_value && !has_block())
}

/// The `$(...)` that takes up this line, and any lines below it.
fn substitution<'a>(text: &'a str, line: &Line) -> Option<&'a str> {
    let rest = &text[line.content_range().start..];
    let mut depth = 0;
    let close =
        rest.strip_prefix('$').filter(|rest| rest.starts_with('('))?.bytes().take(LOOKAHEAD).position(
            |byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            },
        )?;
    let (found, after) = rest.split_at(close + 2);
    after
        .trim_start_matches([' ', '\t', '\r'])
        .chars()
        .next()
        .is_none_or(|next| next == '\n')
        .then_some(found)
}

fn filler(length: usize) -> String {
    format!("Qz9{}", "_".repeat(length - 3))
}

fn is_cluster_api(text: &str) -> bool {
    lines(text).filter_map(|line| line.entry()).any(|(key, value)| {
        key == "kubeadmConfigSpec"
            || key == "apiVersion"
                && value.split('/').next().is_some_and(|group| group.ends_with("cluster.x-k8s.io"))
    })
}

fn is_cloud_config(text: &str) -> bool {
    lines(text).any(|line| line.indent == 0 && matches!(line.entry(), Some(("write_files" | "runcmd", _))))
}

fn is_instance_data(action: &str) -> bool {
    action.contains("ds.meta_data") || action.contains("local_hostname")
}

/// Go templates reach their data through a dot or a dollar, and Jinja through a bare name.
fn is_helm(action: &str) -> bool {
    action.trim_start_matches(['{', '-']).split([' ', '(']).any(|word| word.starts_with(['.', '$']))
}
