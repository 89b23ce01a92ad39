//! Diagnostics in the style of rustc.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use kubeargs_core::{Diagnostic, Location, Severity, Source};

use super::escape_controls;

/// A longer line, as in minified JSON, is only referred to by number.
const MAX_QUOTED_LINE_BYTES: usize = 2000;
/// Locations this close share one excerpt.
const NEARBY_LINES: usize = 12;

/// Like `render`, but takes each file in parallel. A note quotes its line only if `is_named` accepts its file, which keeps
/// the output for a folder short.
pub fn render_by_file(
    diagnostics: &[Diagnostic],
    sources: &[&Source],
    is_named: &(dyn Fn(&str) -> bool + Sync),
) -> String {
    let by_name: HashMap<&str, &Source> = sources.iter().map(|source| (source.name(), *source)).collect();
    let of_file = |own: &&[Diagnostic]| {
        let files: BTreeSet<&str> = own.iter().flat_map(locations).map(|location| &*location.file).collect();
        let sources = Vec::from_iter(files.into_iter().filter_map(|file| by_name.get(file).copied()));
        render_quoting(own, &sources, |one| one.severity > Severity::Note || is_named(&one.location.file))
    };
    let files = diagnostics.chunk_by(|one, next| one.location.file == next.location.file);
    crate::parallel::map("Printed", &Vec::from_iter(files), of_file).concat()
}

pub fn render(diagnostics: &[Diagnostic], sources: &[&Source]) -> String {
    render_quoting(diagnostics, sources, |_| true)
}

fn render_quoting(
    diagnostics: &[Diagnostic],
    sources: &[&Source],
    quotes: impl Fn(&Diagnostic) -> bool,
) -> String {
    let masked = |source: &&Source| {
        let places = diagnostics.iter().filter(|one| quotes(one)).flat_map(locations);
        let shown: BTreeSet<usize> =
            places.filter(|place| place.file == source.name()).map(|place| place.line).collect();
        if shown.is_empty() { String::new() } else { masked_text(source, &shown) }
    };
    let masked: Vec<String> = sources.iter().map(masked).collect();
    let files: HashMap<&str, Vec<&str>> = sources
        .iter()
        .zip(&masked)
        .map(|(source, text)| (source.name(), text.split('\n').collect()))
        .collect();
    let (renderer, none) = (Renderer::styled(), HashMap::new());
    diagnostics
        .iter()
        .map(|one| renderer.render(&[group(one, if quotes(one) { &files } else { &none })]) + "\n\n")
        .collect()
}

fn locations(diagnostic: &Diagnostic) -> impl Iterator<Item = &Location> {
    diagnostic.related.iter().map(|related| &related.location).chain([&diagnostic.location])
}

/// The text with its secrets masked. Documents without a diagnostic are blanked, to skip searching them for secrets.
fn masked_text(source: &Source, shown: &BTreeSet<usize>) -> String {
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
        // An excerpt has the lines between two marks too.
        let last = if document.ends_with('\n') { line - 1 } else { line };
        let has_mark = |lines| shown.range(lines).next().is_some();
        let is_shown = has_mark(first..=last)
            || has_mark(first.saturating_sub(NEARBY_LINES)..=first) && has_mark(last..=last + NEARBY_LINES);
        if is_shown { printable(Source::new("", document).masked().text()) } else { "\n".repeat(breaks) }
    };
    let (ends, mut start) = (memchr::memmem::find_iter(text.as_bytes(), "\n---\n").map(|at| at + 5), 0);
    ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]).map(document).collect()
}

/// Replaces control characters one for one, so that columns stay correct.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

fn group<'a>(diagnostic: &'a Diagnostic, files: &HashMap<&str, Vec<&str>>) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let mut group = Group::with_title(
        level.primary_title(escape_controls(&diagnostic.message)).id(diagnostic.code.as_str()),
    );
    let main = &diagnostic.location;
    let primary = (AnnotationKind::Primary, main, diagnostic.label.as_deref());
    let others = diagnostic
        .related
        .iter()
        .map(|related| (AnnotationKind::Context, &related.location, Some(&*related.label)));
    let (near, far): (Vec<_>, Vec<_>) = [primary].into_iter().chain(others).partition(|(_, location, _)| {
        location.file == main.file && location.line.abs_diff(main.line) <= NEARBY_LINES
    });
    for marks in [near.as_slice()].into_iter().chain(far.chunks(1)) {
        let location = marks[0].1;
        group = match files.get(&*location.file).and_then(|lines| excerpt(marks, lines)) {
            Some(snippet) => group.element(snippet.path(escape_controls(&location.file))),
            None => group.element(
                Origin::path(escape_controls(&location.file))
                    .line(location.line)
                    .char_column(location.column),
            ),
        };
    }
    group
        .elements(
            super::notes(diagnostic).map(|note| Level::NOTE.message(escape_controls(&note).into_owned())),
        )
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(escape_controls(help))))
}

type Mark<'a> = (AnnotationKind, &'a Location, Option<&'a str>);

/// A mark that spans several lines is drawn on its first line only.
fn excerpt<'a>(marks: &[Mark<'a>], lines: &[&str]) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let numbers = marks.iter().map(|(_, location, _)| location.line);
    let (first, last) = (numbers.clone().min()?, numbers.max()?);
    let shown = lines
        .get(first - 1..last)
        .filter(|shown| shown.iter().all(|line| line.len() <= MAX_QUOTED_LINE_BYTES))?;
    let annotations = marks.iter().map(|(kind, location, label)| {
        let start: usize = shown[..location.line - first].iter().map(|line| line.len() + 1).sum();
        let line = shown[location.line - first];
        let offset =
            |column: usize| start + line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at);
        let end =
            if location.end_line == location.line { offset(location.end_column) } else { start + line.len() };
        kind.span(offset(location.column)..end).label(label.map(escape_controls))
    });
    Some(Snippet::source(shown.join("\n")).line_start(first).annotations(annotations))
}
