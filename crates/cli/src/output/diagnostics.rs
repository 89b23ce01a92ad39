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

/// Like `render`, but takes each file in parallel, and masks only the sources that its diagnostics point to.
pub fn render_by_file(diagnostics: &[Diagnostic], sources: &[&Source]) -> String {
    let by_name: HashMap<&str, &Source> = sources.iter().map(|source| (source.name(), *source)).collect();
    let of_file = |own: &&[Diagnostic]| {
        let files: BTreeSet<&str> = locations(own).map(|location| &*location.file).collect();
        render(own, &Vec::from_iter(files.into_iter().filter_map(|file| by_name.get(file).copied())))
    };
    let files = diagnostics.chunk_by(|one, next| one.location.file == next.location.file);
    crate::parallel::map("Printed", &Vec::from_iter(files), of_file).concat()
}

fn locations(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Location> {
    diagnostics.iter().flat_map(|diagnostic| {
        diagnostic.related.iter().map(|related| &related.location).chain([&diagnostic.location])
    })
}

pub fn render(diagnostics: &[Diagnostic], sources: &[&Source]) -> String {
    if diagnostics.is_empty() {
        return String::new();
    }
    let masked: Vec<(&str, String)> =
        sources.iter().map(|source| (source.name(), masked_text(source, diagnostics))).collect();
    let files: HashMap<&str, Vec<&str>> =
        masked.iter().map(|(name, text)| (*name, text.split('\n').collect())).collect();
    let renderer = Renderer::styled();
    diagnostics.iter().map(|diagnostic| renderer.render(&[group(diagnostic, &files)]) + "\n\n").collect()
}

/// The text with its secrets masked. Documents without a diagnostic are blanked, to skip searching them for secrets.
fn masked_text(source: &Source, diagnostics: &[Diagnostic]) -> String {
    let shown: BTreeSet<usize> = locations(diagnostics)
        .filter(|location| location.file == source.name())
        .map(|location| location.line)
        .collect();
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
        let is_shown = shown.range(first.saturating_sub(NEARBY_LINES)..=line + NEARBY_LINES).next().is_some();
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
