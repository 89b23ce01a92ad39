//! The requests that the page sends to its worker, and how the worker handles them.

use kubeargs_core::{
    ConvertTo, LinkError, Replaced, Snapshot, Source, analyze, compare, convert, fixes, suggest,
};
use serde::{Deserialize, Serialize};

use crate::markdown;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Returns a `Report`.
    Analyze,
    /// Returns `Suggestions` for a line and a column.
    Suggest(usize, usize),
    /// Returns a list of `Fix`.
    Fixes,
    /// Returns a `Conversion` or a `ConvertError`.
    Convert(ConvertTo),
    /// Returns a `Comparison`.
    Compare,
    /// Returns a `SharedLink`.
    Share(Included),
}

/// What a link contains besides what is known to be harmless.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Included {
    pub everything: bool,
    /// Positions in `SharedLink::replaced`.
    pub items: Vec<usize>,
}

impl Included {
    pub fn has_all(&self, items: &[usize]) -> bool {
        items.iter().all(|item| self.items.contains(item))
    }

    /// Includes all of these items, or none if they are all included already.
    pub fn with_toggled(&self, items: &[usize]) -> Self {
        let mut new = self.clone();
        new.items.retain(|item| !items.contains(item));
        new.items.extend(if self.has_all(items) { &[] } else { items });
        new
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedLink {
    pub fragment: Result<String, LinkError>,
    pub snapshot: Snapshot,
    pub included: Included,
    pub replaced: Vec<Replaced>,
    /// For a bug report. It doesn't include the link.
    pub markdown: String,
}

pub fn respond((task, input): (Task, Snapshot)) -> String {
    let (source, options) = (Source::new("config", &input.text), &input.options);
    match task {
        Task::Analyze => to_json(&analyze(&[source], options)),
        Task::Suggest(line, column) => to_json(&suggest(&source, options, line, column)),
        Task::Fixes => to_json(&fixes(&source, options)),
        Task::Convert(to) => to_json(&convert(&source, options, to)),
        Task::Compare => {
            let (side, mut other) = (input.comparison.clone().unwrap_or_default(), options.clone());
            other.kubernetes_version = side.kubernetes_version.or(options.kubernetes_version);
            let second = if side.text.trim().is_empty() {
                source.clone()
            } else {
                Source::new("new config", side.text)
            };
            to_json(&compare((&[source], options), (&[second], &other)))
        }
        Task::Share(included) => {
            let (snapshot, replaced) = match included.everything {
                true => (input, Vec::new()),
                false => input.without_secrets_except(&included.items),
            };
            let (fragment, markdown) = (snapshot.to_fragment(), markdown::render(&snapshot));
            to_json(&SharedLink { fragment, snapshot, included, replaced, markdown })
        }
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
