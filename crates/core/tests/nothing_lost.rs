//! The one rule for every fix and conversion: each value and comment is kept, or the user is told that it is gone.
//!
//! Values are read with `serde_yaml` here, so that the check does not share its eyes with the guard.

mod support;

use std::collections::HashSet;

use kubeargs_core::{ConvertTo, Options, Source, analyze, convert, fix_all, fixes};
use serde::Deserialize;
use serde_yaml::Value;

struct Change {
    name: String,
    /// The edited text, and the files that it needs.
    texts: Vec<String>,
    /// All that the user is told.
    told: String,
}

fn changes(source: &Source, options: &Options) -> Vec<Change> {
    let change = |name: &str, text, files: &[Source], told: Vec<String>| Change {
        name: format!("{}: {name}", source.name()),
        texts: [text].into_iter().chain(files.iter().map(|file| file.text().to_owned())).collect(),
        told: told.join("\n"),
    };
    let mut all = Vec::new();
    for fix in fixes(source, options) {
        let told = [std::slice::from_ref(&fix.title), &fix.notes].concat();
        all.push(change(&fix.title, fix.apply(source.text()).unwrap(), fix.file.as_slice(), told));
    }
    if all.len() > 1 {
        let fixed = fix_all(source, options, true);
        let told = fixed.applied.into_iter().flat_map(|fix| [vec![fix.title], fix.notes].concat()).collect();
        all.push(change("all fixes", fixed.text, &fixed.files, told));
    }
    for to in [ConvertTo::V1beta4, ConvertTo::V1beta2, ConvertTo::AuthenticationConfig] {
        all.extend(
            convert(source, options, to).map(|one| change(to.as_str(), one.text, &one.files, one.notes)),
        );
    }
    all
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Every string of every document, with its key. `None` if the text is not strict YAML.
fn strings(text: &str) -> Option<Vec<(String, String)>> {
    fn collect(key: &str, value: &Value, found: &mut Vec<(String, String)>) {
        match value {
            Value::String(text) => found.push((key.to_owned(), text.clone())),
            Value::Sequence(items) => items.iter().for_each(|item| collect(key, item, found)),
            Value::Mapping(map) => {
                map.iter().for_each(|(key, value)| collect(key.as_str().unwrap_or(""), value, found))
            }
            Value::Tagged(tagged) => collect(key, &tagged.value, found),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for document in serde_yaml::Deserializer::from_str(text) {
        collect("", &Value::deserialize(document).ok().filter(|root| !root.is_string())?, &mut found);
    }
    Some(found)
}

/// A conversion writes versions, durations, patches' paths and OIDC flags' names in another way, without a note.
fn is_respelt(key: &str, value: &str) -> bool {
    let is_duration =
        value.starts_with(|first: char| first.is_ascii_digit()) && value.ends_with(['h', 'm', 's']);
    key == "apiVersion"
        || value.contains("apiVersion:")
        || is_duration
        || key == "name" && value.starts_with("oidc-")
        || key == "path" && value.starts_with("/spec/")
}

#[test]
fn every_value_is_kept_or_named() {
    let (mut tried, mut failures) = (0, Vec::new());
    for (source, options) in support::inputs() {
        let Some(before) = strings(source.text()) else { continue };
        for change in changes(&source, &options) {
            let is_code = |line: &&str| !line.trim_start().starts_with('#');
            let code = change.texts.iter().flat_map(|text| text.lines().filter(is_code));
            let decoded: Vec<_> = change.texts.iter().filter_map(|text| strings(text)).flatten().collect();
            let kept: HashSet<&str> =
                code.chain(decoded.iter().map(|(_, value)| &**value)).flat_map(words).collect();
            for (key, value) in before.iter().filter(|(key, value)| !is_respelt(key, value)) {
                // In a list of `name=value` strings, the name of an OIDC flag goes too.
                let entry = value.split_once('=').filter(|(name, _)| name.starts_with("oidc-"));
                let mut missing = words(entry.map_or(value, |(_, value)| value))
                    .filter(|word| !kept.contains(word))
                    .peekable();
                let is_lost = missing.peek().is_some() && !change.told.contains(" is gone, because ");
                if is_lost
                    && !missing.all(|word| change.told.contains(word))
                    && !change.told.contains("Write it as")
                {
                    failures.push(format!("{} loses {key}: {value}", change.name));
                }
            }
            tried += 1;
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(tried > 100, "only {tried} edits were tried");
}

/// Puts `# note-N.` above each line N that starts an entry, or at its end.
fn with_notes(text: &str, is_above: bool) -> String {
    let mut block = None;
    let annotate = |(number, line): (usize, &str)| {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        block = block.filter(|parent| content.is_empty() || indent > *parent);
        let is_entry = content.contains(": ") || content.contains(" = ") || content.ends_with(':');
        if block.is_some() || !is_entry || content.contains('#') {
            return format!("{line}\n");
        }
        if content.trim_end_matches(['-', '+']).ends_with(['|', '>']) {
            block = Some(line.len() - line.trim_start_matches([' ', '-']).len());
        }
        match is_above {
            true => format!("{}# note-{number}.\n{line}\n", &line[..indent]),
            false => format!("{line} # note-{number}.\n"),
        }
    };
    text.lines().enumerate().map(annotate).collect()
}

/// The entry that a note is on or above, which can take three lines as a list item.
fn described_by(note: &str, texts: &[String]) -> Option<String> {
    let text = texts.iter().find(|text| text.contains(note))?;
    let start_of = |end: usize| text[..end].rfind('\n').map_or(0, |at| at + 1);
    let mut line_start = start_of(text.find(note)?);
    if text[line_start..].trim_start().starts_with("value:") {
        line_start = start_of(line_start - 1);
    }
    let lines = text[line_start..].lines().map(|line| line.split("# note-").next().unwrap().trim());
    Some(lines.filter(|code| !code.is_empty()).take(3).collect::<Vec<_>>().join("\n").to_lowercase())
}

#[test]
fn every_comment_stays_with_its_entry() {
    let (mut tried, mut failures) = (0, Vec::new());
    for (index, (source, options)) in support::inputs().into_iter().enumerate() {
        let annotated = Source::new(source.name(), with_notes(source.text(), index % 2 == 0));
        let codes = |source: &Source| {
            let report = analyze(std::slice::from_ref(source), &options);
            report.diagnostics.iter().map(|one| one.code).collect::<Vec<_>>()
        };
        let all = changes(&annotated, &options);
        if all.is_empty() || codes(&source) != codes(&annotated) {
            continue;
        }
        for change in all {
            for (number, line) in source.text().lines().enumerate() {
                let note = format!("# note-{number}.");
                if !annotated.text().contains(&note) {
                    continue;
                }
                // The comment of a parent that is dissolved follows its first child.
                let child = source.text().lines().nth(number + 1).filter(|_| line.ends_with(':'));
                let entry = [line, child.unwrap_or_default()].join(" ").to_lowercase();
                let is_renamed = words(line).any(|word| change.told.contains(word));
                // A field's new name can be the end of its old one, as `healthCheck` is.
                let is_shortened = |place: &str| {
                    place
                        .lines()
                        .next()
                        .is_some_and(|key| key.ends_with(':') && line.to_lowercase().ends_with(key))
                };
                let is_with_it = |place: &String| {
                    is_renamed
                        || is_shortened(place)
                        || words(&entry).next().is_none()
                        || words(&entry).any(|word| place.contains(word))
                };
                match described_by(&note, &change.texts) {
                    Some(place) if is_with_it(&place) => tried += 1,
                    place => {
                        failures.push(format!("{}: the comment on `{line}` is at {place:?}", change.name))
                    }
                }
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(tried > 1000, "only {tried} comments were tried");
}
