//! Invariants for any input at all. The property tests and the fuzz targets share them.

#![allow(dead_code, reason = "each fuzz target uses its own part")]

use kubeargs_core::{
    ConvertTo, Location, Options, Severity, Snapshot, Source, analyze, compare, convert, convert_together,
    fixes, fixes_together, suggest,
};

pub fn analysis(text: &str, options: &Options) {
    let report = analyze(&[Source::new("", text)], options);
    let bare = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
    // A column counts whole characters, so any column within its line is a boundary in both UTF-8 and UTF-16.
    let widths: Vec<usize> = bare.split(['\n', '\r']).map(|line| line.chars().count()).collect();
    let is_inside = |place: &Location| {
        let (start, end) = ((place.line, place.column), (place.end_line, place.end_column));
        // An end position may be between the CR and the LF.
        start <= end
            && [start, end].iter().all(|(line, column)| {
                widths.get(line - 1).is_some_and(|width| (1..=width + 2).contains(column))
            })
    };
    let related =
        report.diagnostics.iter().flat_map(|one| one.related.iter().map(|related| &related.location));
    let flags =
        report.commands.iter().flat_map(|one| one.flags.iter().filter_map(|flag| flag.location.as_ref()));
    for place in report.diagnostics.iter().map(|one| &one.location).chain(related).chain(flags) {
        assert!(is_inside(place), "{place:?} is outside {text:?}");
    }
    assert!(
        !report.documents.is_empty() || report.count(Severity::Error) > 0,
        "nothing was checked, but there is no error: {text:?}"
    );
}

/// The text as two files, cut wherever its middle is.
fn halves(text: &str) -> [Source; 2] {
    let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
    [Source::new("a", first), Source::new("b", second)]
}

pub fn edits(text: &str) {
    let (source, options) = (Source::new("", text), Options::default());
    let errors = |sources: &[Source]| analyze(sources, &options).count(Severity::Error);
    let before = errors(std::slice::from_ref(&source));
    for fix in fixes(&source, &options) {
        let fixed = Source::new("", fix.apply(text).expect("a fix fits its text"));
        let is_announced = fix.notes.iter().any(|note| note.contains("uncovers"));
        let after = errors(&[fixed].into_iter().chain(fix.file).collect::<Vec<_>>());
        assert!(after <= before || is_announced, "{}: {text:?}", fix.title);
    }
    for to in [
        ConvertTo::V1beta4,
        ConvertTo::V1beta2,
        ConvertTo::AuthenticationConfig,
        ConvertTo::ALL[2 + text.len() % 4],
    ] {
        if let Ok(converted) = convert(&source, &options, to) {
            compare(
                (std::slice::from_ref(&source), &options),
                (&[Source::new("", converted.text)], &options),
            );
        }
    }
    let files = halves(text);
    for fix in fixes_together(&files, &options) {
        assert!(
            fix.apply(files[usize::from(fix.location.file == "b")].text()).is_some(),
            "{}: {text:?}",
            fix.title
        );
    }
    let _ = convert_together(&files, 1, &options, ConvertTo::ALL[text.len() % ConvertTo::ALL.len()]);
    suggest(&source, &options, 1 + text.len() % 13, 1 + text.len() % 29);
}

pub fn links(text: &str) {
    let _ = Snapshot::from_fragment(text);
    let mut snapshot = Snapshot::default();
    snapshot.text = text.to_owned();
    let clean = snapshot.without_secrets().0;
    assert_eq!(Snapshot::from_fragment(&clean.to_fragment().expect("a small text fits a link")), Ok(clean));
    let [first, second] = halves(text);
    (snapshot.text, snapshot.other_files) = (first.text().to_owned(), vec![second]);
    let (clean, replaced) = snapshot.without_secrets();
    let files = clean.sources();
    for one in replaced {
        assert!(one.ranges.into_iter().all(|range| files[one.file].text().get(range).is_some()), "{text:?}");
    }
    assert_eq!(Source::new("", text).masked().text().chars().count(), text.chars().count());
}
