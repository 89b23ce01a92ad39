//! Reads as much of the sources as can be trusted, and surveys its trees.

use super::survey::Survey;
use crate::base::{Order, Source, Sources, Span};
use crate::diagnostic::{Code, Problem};
use crate::model::Options;
use crate::pipeline;
use crate::syntax::edit::{Edit, apply_to_all};

/// The text before an error can have an error of its own, such as a bracket that is now left open.
const TRIES: usize = 4;

/// What the text is, where it has no tree. Both lists are in order.
#[derive(Default)]
pub struct Layout {
    pub hcl: Vec<Span>,
    /// From each syntax error to the end of its document.
    pub broken: Vec<Span>,
    pub has_documents: bool,
}

pub fn survey(sources: &[Source], options: &Options) -> (Survey, Layout) {
    let (mut readable, mut layout) = (sources.to_vec(), Layout::default());
    for tries_left in (0..TRIES).rev() {
        let (input, problems) = pipeline::read_everything(&readable, options);
        if tries_left + 1 == TRIES {
            layout.hcl.clone_from(&input.hcl);
            layout.hcl.order();
        }
        let files = Sources::new(&readable);
        let broken = broken_parts(&files, &problems);
        if broken.is_empty() || tries_left == 0 {
            layout.broken.order();
            layout.has_documents = !input.documents.is_empty();
            return (Survey::of(&files, &input.documents, &input.others), layout);
        }
        let blanks: Vec<Edit> = broken.iter().map(|part| blank(&files, *part)).collect();
        readable = apply_to_all(&readable, &blanks);
        layout.broken.extend(broken);
    }
    (Survey::default(), layout)
}

/// What follows an error is never read, because a missing line could put a secret under a harmless key.
fn broken_parts(sources: &Sources, problems: &[Problem]) -> Vec<Span> {
    let mut parts: Vec<Span> = Vec::new();
    for problem in problems.iter().filter(|problem| problem.code == Code::Syntax) {
        let Some(file) = sources.file_at(problem.span.start) else { continue };
        let places = problem.related.iter().map(|(span, _)| span.start).filter(|start| *start >= file.start);
        let text = file.source.text();
        let at = text.floor_char_boundary(places.fold(problem.span.start, usize::min) - file.start);
        let done = parts.last().map(|last| last.end);
        if done.is_none_or(|done| done < file.start + at) {
            let start = text[..at].trim_end_matches('\n').rfind('\n').map_or(0, |found| found + 1);
            let start = if text[..at].ends_with('\n') && at < text.len() { at } else { start };
            let mut ends = text[at..].match_indices('\n').map(|(found, _)| at + found + 1);
            let is_boundary = |end: &usize| ["---", "```"].iter().any(|mark| text[*end..].starts_with(mark));
            let end = ends.find(is_boundary).unwrap_or(text.len());
            parts.push(Span::new((file.start + start).max(done.unwrap_or(0)), file.start + end));
        }
    }
    parts
}

/// No offset moves.
fn blank(sources: &Sources, part: Span) -> Edit {
    let text = sources.text(part).bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    Edit { start: part.start, end: part.end, text }
}
