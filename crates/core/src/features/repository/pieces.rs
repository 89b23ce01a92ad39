//! Cuts a file into its objects, so that a cluster can use one of them without the others.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::{Location, Span};
use crate::model::{Document, Links, Name, Reference, Relation};
use crate::pipeline::Analysis;
use crate::rules::files;
use crate::rules::files::kinds::{current_kind, kind_named_by};
use crate::syntax::{Node, jinja, paste};

/// One document, one item of a List, or all of a file that can't be cut.
#[derive(Default)]
pub struct Piece {
    /// In bytes of the first source.
    pub range: Range<usize>,
    /// How many lines come before it, and how many columns on its first line.
    pub before: (usize, usize),
    /// It is an item of a List, so it can't share a source with the next.
    pub is_item: bool,
    /// Whether it has anything that kubeargs reads.
    pub has_documents: bool,
    /// What others can refer to it by.
    pub names: Vec<Name>,
    pub references: Vec<(Reference, Location)>,
    pub clusters: Vec<Name>,
    pub names_version: bool,
}

pub fn of(analysis: &Analysis, path: &str) -> Vec<Piece> {
    let documents = analysis.documents.iter().map(|document| (document, (document.kind.links)(document)));
    let documents: Vec<(&Document, Links)> = documents.collect();
    let mut pieces = cut(analysis, &documents).unwrap_or_else(|| vec![Piece::default()]);
    let starts: Vec<usize> = pieces.iter().map(|piece| piece.range.start).collect();
    let index = |span: Span| starts.partition_point(|start| *start <= span.start).saturating_sub(1);

    let mut references = file_references(analysis);
    for (document, links) in documents {
        let piece = &mut pieces[index(document.root.span)];
        piece.has_documents = true;
        piece.names_version |= document.version_field().is_written();
        piece.clusters.extend(links.object.clone().filter(|_| links.is_cluster));
        piece.names.extend(links.object.or_else(|| name_as_file(document, analysis, path)));
        references.extend(links.references);
    }
    for reference in references.into_iter().filter(|reference| !reference.span.is_none()) {
        let location = analysis.sources.locate(reference.span);
        pieces[index(reference.span)].references.push((reference, location));
    }
    pieces
}

/// `None` unless the file is a plain stream of objects, of Lists and of the components' own files. An installer's other
/// documents depend on the file that they are in.
fn cut(analysis: &Analysis, documents: &[(&Document, Links)]) -> Option<Vec<Piece>> {
    let [file] = analysis.sources.files() else { return None };
    let (text, content) = (file.source.text(), file.source.text().trim_start_matches('\u{feff}'));
    let is_plain = paste::is_yaml_stream(content) || content.starts_with('{');
    let can_move = |(document, links): &(&Document, Links)| {
        document.is_enclosed || links.object.is_some() || is_components_file(document)
    };
    let has_object = documents.iter().any(|(_, links)| links.object.is_some());
    if analysis.unreadable
        || jinja::is_template(file.source.name())
        || !is_plain
        || !has_object
        || !documents.iter().all(can_move)
    {
        return None;
    }
    // A document inside a string has a stream of its own.
    let streams = documents.iter().filter_map(|(document, _)| Some(&document.stream.as_ref()?.0));
    let roots = streams
        .filter(|roots| analysis.sources.locate(roots[0].span).column == 1)
        .min_by_key(|roots| roots[0].span.start)?;
    let piece = |range: Range<usize>, is_item| {
        let start = analysis.sources.locate(Span::new(range.start, range.start));
        Piece { before: (start.line - 1, start.column - 1), range, is_item, ..Piece::default() }
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (index, root) in roots.iter().enumerate() {
        let end = match roots.get(index + 1) {
            Some(next) => root.span.start + text.get(root.span.start..next.span.start)?.rfind("\n---")? + 1,
            None => text.len(),
        };
        let items =
            if root.get("kind").text_or("").ends_with("List") { root.get("items").items() } else { &[] };
        let are_apart = items.is_sorted_by(|one, next| one.span.end <= next.span.start)
            && items.iter().all(|item| item.has_any(&["kind"]) && is_within(item, item.span));
        if items.is_empty() || !are_apart {
            pieces.push(piece(start..end, false));
        } else {
            pieces.extend(items.iter().map(|item| piece(item.span.start..item.span.end, true)));
        }
        start = end;
    }
    Some(pieces)
}

fn is_components_file(document: &Document) -> bool {
    files::all_kinds().any(|kind| document.is(kind))
}

/// False if an alias brings in a value from elsewhere.
fn is_within(node: &Node, outer: Span) -> bool {
    outer.contains(node.span) && node.children().all(|child| is_within(child, outer))
}

/// A component's own file is known by its kind and its name, because a node has it in another folder.
fn name_as_file(document: &Document, analysis: &Analysis, path: &str) -> Option<Name> {
    let is_file = analysis.invocations.is_empty() && !document.is_enclosed && is_components_file(document);
    is_file.then(|| Name::new(current_kind(document).name, jinja::output_name(base_name(path)), None))
}

/// The files that the user's flags name, unless the flag's own input provides one of that kind.
fn file_references(analysis: &Analysis) -> Vec<Reference> {
    let present: HashSet<&str> =
        analysis.checked.iter().map(|one| current_kind(&one.document).name).collect();
    let (mut references, mut seen) = (Vec::new(), HashSet::new());
    for invocation in &analysis.invocations {
        for arg in invocation.args.iter().filter(|arg| arg.is_own()) {
            let Some(kind) = kind_named_by(invocation.program.component, arg.name()) else { continue };
            if !present.contains(kind.name) && seen.insert(arg.name_span) {
                let path = invocation.host_path(arg.value()).unwrap_or_else(|| arg.value().to_owned());
                let to = Name::new(kind.name, base_name(&path), None);
                references.push(Reference { relation: Relation::Owns, to, span: arg.name_span });
            }
        }
    }
    references
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
