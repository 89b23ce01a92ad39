//! Everything that kubeargs reads: the installers' documents, and the components' own files.

use crate::installers;
use crate::model::{Confidence, Fragment, Keywords, Kind, Match, header, identify};
use crate::rules::files;
use crate::syntax::lines::{Line, lines};
use crate::syntax::{Node, skeleton};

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
pub fn resembles_document(text: &str) -> bool {
    let is_whole = |root: Node| match header(&root, "kind").is_null() {
        true => {
            recognise(&Fragment { root, read_as: None }).any(|found| found.confidence == Confidence::Whole)
        }
        false => identify(&root, kinds()).is_some_and(|one| !one.partial && one.kind.schema.is_some()),
    };
    mentions_document(text) || skeleton::of(text).into_iter().any(is_whole)
}

fn mentions_document(text: &str) -> bool {
    let words = keywords().flat_map(|keywords| keywords.of_document).copied();
    let words: Vec<&str> = words.filter(|word| has_keyword(text, word)).collect();
    !words.is_empty()
        && lines(text).any(|line| {
            let code = line.without_comment();
            words.iter().any(|word| has_keyword(code, word))
        })
}

/// A keyword such as `key: value` may be in quotes, as it is in JSON.
fn has_keyword(text: &str, keyword: &str) -> bool {
    let Some((key, value)) = keyword.split_once(": ") else { return text.contains(keyword) };
    text.split(key).skip(1).any(|rest| rest.trim_start_matches(['"', '\'', ':', ' ']).starts_with(value))
}

/// Whether text that can't be parsed has the `apiVersion` or the `kind` of a document that kubeargs reads.
pub fn has_own_header(text: &str) -> bool {
    let is_distinctive = |name: &str| {
        name.strip_suffix("Configuration").is_some_and(|start| !start.is_empty())
            || name.starts_with("Kubeadm")
    };
    lines(text).filter(|line| !line.is_in_block).any(|line| match line.entry() {
        Some(("kind", name)) => is_distinctive(name) && kinds().any(|kind| kind.name == name),
        _ => {
            line.content.trim_start_matches(['{', '"']).starts_with("apiVersion")
                && mentions_document(line.content)
        }
    })
}

/// Whether text that can't be parsed has nested lines, and a field that only a fragment for kubeargs would have.
pub fn has_own_fields(text: &str) -> bool {
    let words: Vec<_> = keywords()
        .flat_map(|keywords| keywords.of_document.iter().chain(keywords.of_fragment))
        .copied()
        .filter(|word| text.contains(word))
        .collect();
    let has_field = |line: Line| {
        let code = line.without_comment();
        let start = code.match_indices(' ').nth(1).map_or(code, |(at, _)| &code[..at]);
        words.iter().any(|word| start.contains(word))
    };
    !words.is_empty()
        && !text.starts_with("#!")
        && lines(text).any(|line| line.without_comment().ends_with([':', '{']))
        && lines(text).any(has_field)
}

fn keywords() -> impl Iterator<Item = Keywords> {
    installers::ALL.iter().map(|installer| installer.about().keywords).chain([files::KEYWORDS])
}
