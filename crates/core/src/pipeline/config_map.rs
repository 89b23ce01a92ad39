//! Reads the documents that a ConfigMap stores.

use super::formats;
use super::read::Reader;
use crate::base::limits;
use crate::diagnostic::UncheckedKind;
use crate::diagnostic::wording::quote;
use crate::model::{Kind, group_of};
use crate::syntax::lines::lines;
use crate::syntax::{Excerpt, Node, paste};

impl Reader<'_> {
    /// Returns whether any key was read. If so, the other keys are listed as not checked.
    pub fn read_config_map(&mut self, root: &Node) -> bool {
        let (mut found, mut unread) = (false, Vec::from_iter(root.get("binaryData").surviving()));
        for entry in root.get("data").surviving() {
            let is_readable = self.setting.depth < limits::WRAPPERS
                && entry.node.text().is_some_and(|text| stores_document(&entry.name, text));
            if !is_readable {
                unread.push(entry);
                continue;
            }
            self.read_string(&entry.node);
            found = true;
        }
        for entry in unread.iter().filter(|_| found) {
            let what = format!("the ConfigMap's key {}", quote(&entry.name));
            self.problems.not_checked(UncheckedKind::Document, entry.node.key, what);
        }
        found
    }
}

/// Any key but a kind's usual one may contain a script or a template, so it needs a whole header.
fn stores_document(key: &str, text: &str) -> bool {
    let names: Vec<&str> = lines(text)
        .filter_map(|line| line.entry().filter(|(key, _)| *key == "kind"))
        .map(|(_, name)| name)
        .collect();
    let is_usual = formats::kinds()
        .any(|kind| kind.config_map_key == Some(key) && (key == kind.name || names.contains(&kind.name)));
    let is_only_yaml = || paste::is_yaml_stream(text) || text.starts_with('{');
    let has_group = |kind: &Kind| {
        let mut entries = lines(text).filter_map(|line| line.entry());
        !kind.group.is_empty()
            && entries.any(|(key, value)| key == "apiVersion" && group_of(value) == kind.group)
    };
    let mut named = formats::kinds().filter(|kind| names.contains(&kind.name));
    is_usual
        || named.any(|kind| has_group(kind) || formats::has_own_header(text))
            && is_only_yaml()
            && paste::unrendered(&Excerpt::copy(text, 0)).is_none()
}
