//! Everything that kubeargs reads: the installers' documents, and the components' own files.

use crate::installers;
use crate::model::{Fragment, Keywords, Kind, Match};
use crate::rules::files;

pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    installers::ALL.iter().flat_map(|installer| installer.about().kinds).copied().chain(files::all_kinds())
}

pub fn recognise(fragment: &Fragment) -> impl Iterator<Item = Match> {
    installers::ALL
        .iter()
        .filter_map(|installer| installer.recognise(fragment))
        .chain(files::recognise(fragment))
}

/// Whether text that can't be parsed looks like a whole document that kubeargs reads.
pub fn mentions_document(text: &str) -> bool {
    keywords().flat_map(|keywords| keywords.of_document).any(|word| text.contains(word))
}

/// Like `mentions_document`, but also true for what looks like a fragment.
pub fn mentions_fragment(text: &str) -> bool {
    mentions_document(text)
        || keywords().flat_map(|keywords| keywords.of_fragment).any(|word| text.contains(word))
}

fn keywords() -> impl Iterator<Item = Keywords> {
    installers::ALL.iter().map(|installer| installer.about().keywords).chain([files::KEYWORDS])
}
