//! Diagnostics in the style of rustc.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use kubeargs_core::{Diagnostic, Location, Severity, Source};

use super::visible;

/// A longer line, as in minified JSON, is named and not quoted.
const LONGEST_QUOTED_LINE: usize = 2000;
/// Places this close share one excerpt.
const NEAR_LINES: usize = 12;

pub fn render(diagnostics: &[Diagnostic], sources: &[Source]) -> String {
    if diagnostics.is_empty() {
        return String::new();
    }
    let masked: Vec<(&str, String)> =
        sources.iter().map(|source| (source.name(), quotable(source, diagnostics))).collect();
    let files: HashMap<&str, Vec<&str>> =
        masked.iter().map(|(name, text)| (*name, text.split('\n').collect())).collect();
    let renderer = Renderer::styled();
    diagnostics.iter().map(|diagnostic| renderer.render(&[group(diagnostic, &files)]) + "\n\n").collect()
}

/// The text with its secrets masked. Documents that no diagnostic points into are left blank, which saves searching them.
fn quotable(source: &Source, diagnostics: &[Diagnostic]) -> String {
    let places = diagnostics
        .iter()
        .flat_map(|one| one.related.iter().map(|related| &related.location).chain([&one.location]));
    let shown: BTreeSet<usize> =
        places.filter(|place| place.file == source.name()).map(|place| place.line).collect();
    let text = source.text().trim_start_matches('\u{feff}');
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        Cow::Borrowed(text)
    };
    let mut line = 1;
    let document = |document: &str| {
        let (first, breaks) = (line, memchr::memchr_iter(b'\n', document.as_bytes()).count());
        line += breaks;
        let is_shown = shown.range(first.saturating_sub(NEAR_LINES)..=line + NEAR_LINES).next().is_some();
        if is_shown { printable(Source::new("", document).masked().text()) } else { "\n".repeat(breaks) }
    };
    let (ends, mut start) = (memchr::memmem::find_iter(text.as_bytes(), "\n---\n").map(|at| at + 5), 0);
    ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]).map(document).collect()
}

/// One character for each character, so that columns hold.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

fn group<'a>(diagnostic: &'a Diagnostic, files: &HashMap<&str, Vec<&str>>) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let mut group =
        Group::with_title(level.primary_title(visible(&diagnostic.message)).id(diagnostic.code.as_str()));
    let main = &diagnostic.location;
    let primary = (AnnotationKind::Primary, main, diagnostic.label.as_deref());
    let others = diagnostic
        .related
        .iter()
        .map(|related| (AnnotationKind::Context, &related.location, Some(&*related.label)));
    let (near, far): (Vec<_>, Vec<_>) = [primary]
        .into_iter()
        .chain(others)
        .partition(|(_, place, _)| place.file == main.file && place.line.abs_diff(main.line) <= NEAR_LINES);
    for marks in [near.as_slice()].into_iter().chain(far.chunks(1)) {
        let place = marks[0].1;
        group = match files.get(&*place.file).and_then(|lines| excerpt(marks, lines)) {
            Some(snippet) => group.element(snippet.path(visible(&place.file))),
            None => {
                group.element(Origin::path(visible(&place.file)).line(place.line).char_column(place.column))
            }
        };
    }
    group
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(visible(note))))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(visible(help))))
}

type Mark<'a> = (AnnotationKind, &'a Location, Option<&'a str>);

/// Each mark ends with its first line.
fn excerpt<'a>(marks: &[Mark<'a>], lines: &[&str]) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let numbers = marks.iter().map(|(_, place, _)| place.line);
    let (first, last) = (numbers.clone().min()?, numbers.max()?);
    let shown = lines
        .get(first - 1..last)
        .filter(|shown| shown.iter().all(|line| line.len() <= LONGEST_QUOTED_LINE))?;
    let annotations = marks.iter().map(|(kind, place, label)| {
        let start: usize = shown[..place.line - first].iter().map(|line| line.len() + 1).sum();
        let line = shown[place.line - first];
        let offset =
            |column: usize| start + line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at);
        let end = if place.end_line == place.line { offset(place.end_column) } else { start + line.len() };
        kind.span(offset(place.column)..end).label(label.map(visible))
    });
    Some(Snippet::source(shown.join("\n")).line_start(first).annotations(annotations))
}
