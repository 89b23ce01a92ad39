//! What the page asks of its worker.

use kubeargs_core::{
    ConvertTo, LinkError, Replaced, Snapshot, Source, analyze, compare, convert, fixes, suggest,
};
use serde::{Deserialize, Serialize};

use crate::markdown;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Task {
    /// Gives a `Report`.
    Analyze,
    /// Gives `Suggestions` for a line and a column.
    Suggest(usize, usize),
    /// Gives a list of `Fix`.
    Fixes,
    /// Gives a `Conversion` or a `ConvertError`.
    Convert(ConvertTo),
    /// Gives a `Comparison`.
    Compare,
    /// Gives a `Sharing`.
    Share { keeps_secrets: bool },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    pub fragment: Result<String, LinkError>,
    pub replaced: Vec<Replaced>,
    /// For an issue, without the link.
    pub markdown: String,
}

pub fn answer((task, input): (Task, Snapshot)) -> String {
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
                Source::new("second side", side.text)
            };
            to_json(&compare((&[source], options), (&[second], &other)))
        }
        Task::Share { keeps_secrets } => {
            let (shared, replaced) =
                if keeps_secrets { (input, Vec::new()) } else { input.without_secrets() };
            to_json(&Sharing { fragment: shared.to_fragment(), replaced, markdown: markdown::of(&shared) })
        }
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
