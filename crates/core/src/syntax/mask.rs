//! Hides placeholders that would break YAML behind plain words of the same length, so that no offset moves.

use std::ops::Range;

use super::lines::lines;
use super::placeholder;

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
        let mut above = "";
        for line in lines(original) {
            let mut rest = line.raw;
            if !line.is_in_block && line.content.starts_with("$(") && line.content.ends_with(')') {
                masked.blanked.push(masked.text.len());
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
                if word.len() < 4 || word.starts_with("{{") && reaches_kubectl && !is_helm(word) {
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
