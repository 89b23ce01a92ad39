//! Turns text without a header into a document, by wrapping it in its missing parents.

use std::collections::{HashSet, VecDeque};

use super::formats;
use crate::base::Component;
use crate::diagnostic::Problems;
use crate::model::{Confidence, Document, Fragment, Kind, Match, Options, fragment};
use crate::schema::{Field, Schema, Shape};
use crate::syntax::{Entry, EntryForm, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Yaml,
    Hcl,
}

pub fn recognise(
    root: Node,
    language: Language,
    options: &Options,
    problems: &mut Problems,
) -> Vec<Document> {
    let fragment = Fragment { root, read_as: options.read_as };
    let is_in_language =
        |found: &Match| found.parts.iter().all(|(kind, _)| kind.is_hcl() == (language == Language::Hcl));
    let best = formats::recognise(&fragment)
        .filter(is_in_language)
        .min_by_key(|found| std::cmp::Reverse(found.confidence));
    let Some(Match { confidence, parts, component }) = best else { return Vec::new() };
    let document = |(kind, root)| match confidence {
        Confidence::Whole => Some(Document::new(kind, root)),
        Confidence::Doubtful => Some(Document { is_doubtful: true, ..Document::new(kind, root) }),
        _ => complete(kind, root, component, problems),
    };
    parts.into_iter().filter_map(document).collect()
}

fn complete(
    kind: &'static Kind,
    mut root: Node,
    component: Option<Component>,
    problems: &mut Problems,
) -> Option<Document> {
    // The user can choose a format for a fragment that has no fields, but there is nothing to check.
    let place = root.entries().first().map(|_| root.key)?;
    let form = if kind.is_hcl() { EntryForm::Block } else { EntryForm::Key };
    let path = best_path(kind.schema?, kind, &root, component);
    for field in path.iter().rev() {
        let inner =
            if matches!(field.of.shape, Shape::List(_)) { Node::list(root.span, vec![root]) } else { root };
        let (span, entry) =
            (inner.span, Entry { form, ..Entry::new(field.name, Node { key: place, ..inner }) });
        root = Node { key: place, ..Node::of_entries(span, vec![entry]) };
    }
    if !(kind.claims)(kind, None, &root) {
        return None;
    }
    let names: Vec<&str> = path.iter().map(|field| field.name).collect();
    let within = if names.is_empty() { "part of".to_owned() } else { format!("`{}` of", names.join(".")) };
    let document = Document { partial: true, within: Some(within), ..Document::new(kind, root) };
    if !kind.has_header() {
        fragment::report(&document, &format!("a `{}`", kind.name), problems);
    }
    Some(document)
}

/// Finds the shallowest object that has the most of the fragment's keys. In a tie, prefers the component's section.
fn best_path(
    schema: &'static Schema,
    kind: &Kind,
    root: &Node,
    component: Option<Component>,
) -> Vec<&'static Field> {
    let mut queue: VecDeque<(Vec<&Field>, &[Field])> = schema
        .versions(kind.name)
        .iter()
        .map(|version| (Vec::new(), schema.fields_within(&version.of)))
        .collect();
    let (mut best, mut seen) = ((0, false, Vec::new()), HashSet::new());
    while let Some((path, fields)) = queue.pop_front() {
        let keys = root.entries().iter().take(50);
        let score =
            keys.clone().filter(|entry| fields.iter().any(|field| field.name == &*entry.name)).count();
        let owner = path.last().map_or("", |field| field.name);
        let is_component = component.is_some()
            && keys
                .clone()
                .any(|entry| (kind.args_at)(owner, &entry.name).map(|args| args.component) == component);
        if (score, is_component) > (best.0, best.1) {
            best = (score, is_component, path.clone());
        }
        let inner = fields.iter().filter(|field| {
            !matches!(field.of.shape, Shape::Map(_)) && !matches!(field.name, "metadata" | "status")
        });
        for field in inner.filter(|field| seen.insert(std::ptr::from_ref(*field))) {
            queue.push_back(([&path[..], &[field]].concat(), schema.fields_within(&field.of)));
        }
    }
    best.2
}
