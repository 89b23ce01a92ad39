//! Reads as much of a text as can be trusted, and surveys its trees.

use super::survey::Survey;
use crate::base::{Order, Source, Sources, Span};
use crate::diagnostic::{Code, Problem};
use crate::model::Options;
use crate::pipeline;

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

pub fn survey(text: &str, options: &Options) -> (Survey, Layout) {
    let (mut readable, mut layout) = (text.to_owned(), Layout::default());
    for tries_left in (0..TRIES).rev() {
        let sources = [Source::new("", &readable)];
        let (input, problems) = pipeline::read_everything(&sources, options);
        if tries_left + 1 == TRIES {
            layout.hcl.clone_from(&input.hcl);
        }
        let broken = broken_parts(&readable, &problems);
        if broken.is_empty() || tries_left == 0 {
            layout.broken.order();
            layout.has_documents = !input.documents.is_empty();
            return (Survey::of(&Sources::new(&sources), &input.documents, &input.others), layout);
        }
        readable = blanked(&readable, &broken);
        layout.broken.extend(broken);
    }
    (Survey::default(), layout)
}

/// What follows an error is never read, because a missing line could put a secret under a harmless key.
fn broken_parts(text: &str, problems: &[Problem]) -> Vec<Span> {
    let mut parts: Vec<Span> = Vec::new();
    for problem in problems.iter().filter(|problem| problem.code == Code::Syntax) {
        let places = problem.related.iter().map(|(span, _)| span.start);
        let at = text.floor_char_boundary(places.fold(problem.span.start, usize::min));
        if parts.last().is_none_or(|last| last.end < at) {
            let start = text[..at].trim_end_matches('\n').rfind('\n').map_or(0, |found| found + 1);
            let start = if text[..at].ends_with('\n') && at < text.len() { at } else { start };
            let ends = text[at..].match_indices('\n').map(|(found, _)| at + found + 1);
            let is_boundary = |end: &usize| ["---", "```"].iter().any(|mark| text[*end..].starts_with(mark));
            parts.push(Span::new(start, ends.into_iter().find(is_boundary).unwrap_or(text.len())));
        }
    }
    parts
}

/// No offset moves.
fn blanked(text: &str, parts: &[Span]) -> String {
    let (mut blanked, mut done) = (String::with_capacity(text.len()), 0);
    for part in parts {
        blanked += &text[done..part.start.max(done)];
        blanked.extend(
            text[part.start.max(done)..part.end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
        );
        done = part.end;
    }
    blanked + &text[done..]
}
