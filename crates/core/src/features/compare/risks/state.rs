//! What one component really uses on one side of a comparison: its flags, their defaults, and its files.

use std::collections::HashSet;

use crate::base::go::text::{below, clean_path};
use crate::catalog::Repeat;
use crate::model::{CommandLine, Invocation, Kind, ServerFile, Setup};
use crate::syntax::Node;

pub struct State<'a> {
    pub line: CommandLine<'a>,
    pub setup: &'a Setup,
    pub loose_files: &'a [ServerFile],
}

/// The file that a flag names.
#[derive(Clone, Copy)]
pub enum File<'a> {
    None,
    Unseen,
    Seen(&'a ServerFile),
}

impl<'a> State<'a> {
    pub fn new(invocation: &'a Invocation, loose_files: &'a [ServerFile]) -> Self {
        Self { line: CommandLine::parse(invocation), setup: &invocation.setup, loose_files }
    }

    /// The value that takes effect, with placeholders as written.
    pub fn value(&self, flag: &str) -> &'a str {
        let default = || self.line.program.flag(flag).map_or("", |facts| facts.default);
        self.line.last(flag).map_or_else(default, |one| one.value)
    }

    /// The items of a list, or the one value of another flag. An empty value has no items.
    pub fn items(&self, flag: &str) -> Vec<&'a str> {
        let facts = self.line.program.flag(flag).ok();
        let mut values: Vec<&str> = self.line.all(flag).map(|one| one.value).collect();
        if values.is_empty() || facts.is_some_and(|facts| facts.repeat() == Repeat::LastWins) {
            values = vec![self.value(flag)];
        }
        if facts.is_some_and(|facts| facts.splits_on_commas()) {
            values =
                values.iter().flat_map(|value| value.split(',')).map(|item| item.trim_matches('"')).collect();
        }
        values.retain(|value| !value.is_empty());
        values
    }

    /// A file that is given on its own counts as the one that the flag names, if it is the only one of its kind.
    pub fn file(&self, flag: &str, kind: &Kind) -> File<'a> {
        let Some(path) = self.line.set(flag) else { return File::None };
        let mut loose = self.loose_files.iter().filter(|file| file.kind == kind);
        let only = loose.next().filter(|_| loose.next().is_none() && self.content(path.value).is_none());
        self.setup.loaded.iter().rfind(|file| file.kind == kind).or(only).map_or(File::Unseen, File::Seen)
    }

    pub fn host_path(&self, path: &str) -> String {
        let path = clean_path(path);
        self.line.invocation.host_path(&path).unwrap_or(path)
    }

    /// The content that the installer writes to a path in the container, or where it takes that from.
    fn content(&self, path: &str) -> Option<&'a Node> {
        let path = self.host_path(path);
        self.setup.host_files.iter().rfind(|(own, _)| below(&path, own).is_some()).map(|(_, content)| content)
    }

    /// Whether the input has the whole text of a file.
    pub fn shows(&self, path: &str) -> bool {
        self.content(path).and_then(Node::known_text).is_some()
    }

    /// Whether our file at `path` has all that the old one had. Without their contents, the paths decide.
    pub fn has_all_of(&self, path: &str, old: &Self, old_path: &str) -> bool {
        match (old.content(old_path), self.content(path)) {
            (Some(before), Some(after)) => match before.text().zip(after.text()) {
                Some((before, after)) => {
                    let kept: HashSet<&str> = after.lines().map(str::trim).collect();
                    let mut lines = before.lines().map(str::trim);
                    lines.all(|line| line.is_empty() || line.starts_with('#') || kept.contains(line))
                }
                None => is_equal(before, after),
            },
            // The installer no longer writes it.
            (Some(_), None) if !self.line.invocation.is_running => false,
            _ if old.line.invocation.mounts.is_none() || self.line.invocation.mounts.is_none() => {
                clean_path(old_path) == clean_path(path)
            }
            _ => old.host_path(old_path) == self.host_path(path),
        }
    }

    /// Whether a flag names the same file as before, as far as the input shows.
    pub fn has_same_file(&self, old: &Self, flag: &str) -> bool {
        let (before, after) = (old.value(flag), self.value(flag));
        self.has_all_of(after, old, before) && old.has_all_of(before, self, after)
    }
}

/// Whether two trees have the same values, whatever their style and the order of their keys.
pub fn is_equal(one: &Node, other: &Node) -> bool {
    let as_text = |text: &str| text.into();
    one.to_json(&as_text) == other.to_json(&as_text)
}

/// The old items that are not among the new ones.
pub fn dropped<'a>(old: &[&'a str], new: &[&str]) -> Vec<&'a str> {
    let kept: HashSet<&str> = new.iter().copied().collect();
    old.iter().copied().filter(|item| !kept.contains(item)).collect()
}
