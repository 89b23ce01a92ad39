//! Moves a field to the place that it has in its document's API version.

use super::Attempt;
use crate::base::Span;
use crate::diagnostic::wording::list;
use crate::installers;
use crate::model::{Destination, Document, Kind, MovedField, Pass, Site, header, new_document};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, nest};
use crate::syntax::edit::{Departure, Edit, Text};
use crate::syntax::patch::merge;

/// The site is an unknown key: one moved field, or a section with nothing but such fields.
pub fn attempts(site: &Site) -> Option<Vec<Attempt>> {
    let (text, unknown) = (site.text, site.up(0)?);
    let mut fields = installers::moved_fields(site.document);
    fields.retain(|field| field.steps().any(|step| std::ptr::eq(step, unknown)));
    if !is_covered(unknown, &fields) {
        return None;
    }
    let edits = match &fields[..] {
        [field] if let Some(edits) = rename(text, field) => edits,
        _ => [remove(text, unknown, &fields)?, add(site, &fields)?].concat(),
    };
    let targets = fields.iter().flat_map(paths).map(|path| format!("`{path}`"));
    let caveat = fields.iter().find_map(|field| field.caveat);
    let title = format!("Move it to {}{}", list(targets, "and"), caveat.unwrap_or_default());
    let departures = fields.iter().flat_map(|field| respellings(text, field)).collect();
    Some(vec![Attempt { departures, needs_review: caveat.is_some(), ..Attempt::new(title, edits) }])
}

/// The keys of the old path, and the value if the new place writes it in another way.
fn respellings(text: Text, field: &MovedField) -> Vec<Departure> {
    let node = field.field();
    let is_converted = new_value(text, field).is_some_and(|new| spell::flow(&new) != spell::flow(node));
    field
        .steps()
        .map(|step| step.key)
        .chain(is_converted.then_some(node.span))
        .map(Departure::respelt)
        .collect()
}

fn is_covered(node: &Node, fields: &[MovedField]) -> bool {
    fields.iter().any(|field| std::ptr::eq(field.field(), node))
        || !node.entries().is_empty() && node.children().all(|child| is_covered(child, fields))
}

fn paths<'a>(field: &'a MovedField) -> &'a [&'static str] {
    match &field.to {
        Destination::Paths(paths) => paths,
        Destination::Documents { path, .. } => std::slice::from_ref(path),
        Destination::Gone(_) => &[],
    }
}

/// The tree has each variable's value, so a variable that it doesn't show would be lost.
fn new_value(text: Text, field: &MovedField) -> Option<Node> {
    let node = field.field();
    let variables = |text: &str| text.matches("${").count();
    let written = text.of(Span::new(node.key.start, text.end(node)));
    (field.convert)(node).filter(|_| variables(written) == variables(&spell::flow(node)))
}

/// A field that keeps its parent stays on its line, with its comments.
fn rename(text: Text, field: &MovedField) -> Option<Vec<Edit>> {
    let split = |path: &'static str| path.rsplit_once('.').unwrap_or(("", path));
    let Destination::Paths(paths) = &field.to else { return None };
    let ((parent, old), (new_parent, new)) = (split(field.path), split(paths.first()?));
    let (node, value) = (field.field(), new_value(text, field)?);
    if parent != new_parent || field.owner.at(paths[0]).is_written() {
        return None;
    }
    let mut edits = vec![text.replace(node.key, &text.of(node.key).replace(old, new))];
    if spell::flow(&value) != spell::flow(node) {
        edits.push(text.replace(node.span, value.text()?));
    }
    Some(edits)
}

/// Also removes the parents that would be left empty, unless the new place is below them.
fn remove(text: Text, unknown: &Node, fields: &[MovedField]) -> Option<Vec<Edit>> {
    let field = fields.first()?;
    let (names, steps): (Vec<&str>, Vec<&Node>) = field.path.split('.').zip(field.steps()).unzip();
    let mut last = steps.iter().position(|step| std::ptr::eq(*step, unknown))?;
    let is_needed = |last: usize| {
        let parent = format!("{}.", names[..=last].join("."));
        fields.iter().flat_map(paths).any(|path| path.starts_with(&parent))
    };
    while last > 0 && steps[last - 1].entries().len() == 1 && !is_needed(last - 1) {
        last -= 1;
    }
    let mut pass = Pass {
        text,
        documents: &[],
        edits: Vec::new(),
        departures: Vec::new(),
        notes: &mut Vec::new(),
        refusal: None,
    };
    pass.remove(field.owner, &names[..=last].join("."))?;
    Some(pass.edits)
}

fn add(site: &Site, fields: &[MovedField]) -> Option<Vec<Edit>> {
    let (mut edits, mut beside) = (Vec::new(), Node::MISSING.clone());
    for field in fields {
        let value = new_value(site.text, field)?;
        match &field.to {
            Destination::Paths(paths) => {
                for path in paths {
                    if is_missing(field.owner, path, &value)? {
                        merge::apply(&mut beside, &nest(path, value.clone()));
                    }
                }
            }
            Destination::Documents { kinds, path, may_add } => {
                let documents = in_same_file(site, kinds)?;
                let addition = nest(path, value.clone());
                for document in &documents {
                    if is_missing(&document.root, path, &value)? {
                        edits.extend(site.text.add(&document.root, &addition)?);
                    }
                }
                if documents.is_empty() {
                    let api_version =
                        header(&site.document.root, "apiVersion").text().filter(|_| *may_add)?;
                    edits.push(new_document(
                        site.text,
                        site.document,
                        api_version,
                        kinds.first()?,
                        &addition,
                    )?);
                }
            }
            Destination::Gone(_) => return None,
        }
    }
    if !beside.is_null() {
        edits.extend(site.text.add(fields.first()?.owner, &beside)?);
    }
    Some(edits)
}

/// `None` if the place has another value, because one of the two would be lost.
fn is_missing(root: &Node, path: &str, value: &Node) -> Option<bool> {
    let existing = root.at(path);
    (existing.is_null() || spell::flow(existing) == spell::flow(value)).then(|| existing.is_null())
}

/// `None` if the site's document is not a document of a file, but a patch inside another one.
fn in_same_file<'a>(site: &Site<'a>, kinds: &[&Kind]) -> Option<Vec<&'a Document>> {
    site.document.stream.as_ref()?;
    let documents = site.checked.iter().map(|checked| &checked.document);
    Some(documents.filter(|one| one.unit == site.document.unit && kinds.contains(&one.kind)).collect())
}
