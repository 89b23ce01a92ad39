//! Cuts a file into its objects, so that a cluster can use one of them without the others.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::{Location, Span};
use crate::model::{Document, Links, Name, Reference, Relation};
use crate::pipeline::Analysis;
use crate::rules::files;
use crate::rules::files::kinds::{current_kind, kind_named_by};
use crate::syntax::{jinja, paste};

/// One object with the unchecked documents after it, or all of a file that can't be cut.
#[derive(Default)]
pub struct Piece {
    /// In bytes of the first source.
    pub range: Range<usize>,
    pub lines_before: usize,
    /// What others can refer to it by.
    pub names: Vec<Name>,
    pub references: Vec<(Reference, Location)>,
    pub clusters: Vec<Name>,
    pub names_version: bool,
}

pub fn of(analysis: &Analysis, path: &str) -> Vec<Piece> {
    let documents = analysis.documents.iter().map(|document| (document, (document.kind.links)(document)));
    let documents: Vec<(&Document, Links)> = documents.collect();
    let length = analysis.sources.files().first().map_or(0, |file| file.end());
    let starts = starts(analysis, &documents).unwrap_or_else(|| vec![0]);
    let ends = starts[1..].iter().chain([&length]);
    let piece = |(&start, &end)| Piece {
        range: start..end,
        lines_before: if start == 0 { 0 } else { analysis.sources.line(Span::new(start, start)) - 1 },
        ..Piece::default()
    };
    let mut pieces: Vec<Piece> = starts.iter().zip(ends).map(piece).collect();
    let index = |span: Span| starts.partition_point(|start| *start <= span.start) - 1;

    let mut references = file_references(analysis);
    for (document, links) in documents {
        let piece = &mut pieces[index(document.root.span)];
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

/// `None` unless the file is a plain stream of objects. Other documents depend on the file that they are in.
fn starts(analysis: &Analysis, documents: &[(&Document, Links)]) -> Option<Vec<usize>> {
    let [file] = analysis.sources.files() else { return None };
    let text = file.source.text();
    if analysis.unreadable
        || jinja::is_template(file.source.name())
        || !paste::is_yaml_stream(text.trim_start_matches('\u{feff}'))
    {
        return None;
    }
    let (mut starts, mut previous) = (vec![0], None);
    for (document, links) in documents.iter().filter(|(document, _)| !document.is_enclosed) {
        links.object.as_ref()?;
        if let Some(previous) = previous.replace(document.root.span.start) {
            starts.push(previous + text.get(previous..document.root.span.start)?.rfind("\n---")? + 1);
        }
    }
    Some(starts)
}

/// A component's own file is known by its kind and its name, because a node has it in another folder.
fn name_as_file(document: &Document, analysis: &Analysis, path: &str) -> Option<Name> {
    let is_file = analysis.invocations.is_empty()
        && !document.is_enclosed
        && files::all_kinds().any(|kind| document.is(kind));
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
