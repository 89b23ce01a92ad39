//! Formats and prints reports.

pub mod ci;
mod commands;
pub mod comparison;
mod diagnostics;
mod encryption;
pub mod fleet;
pub mod markdown;
pub mod releases;
pub mod stream;
pub mod unchecked;
mod yaml;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::error::Error;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use kubeargs_core::{Component, Evidence, Release, Report, Severity, Source, VersionSource};
use serde::Serialize;
pub use yaml::yaml;

use crate::project::Project;
use crate::repository::Repository;

const LISTED_NAMES: usize = 10;
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

/// Strips colours unless the output is a terminal that supports them.
pub fn print(text: &str) -> io::Result<()> {
    print_unless_closed(text).map(drop)
}

/// Returns `false` if the pipe is closed, as it is by `head`. That is not an error.
pub fn print_unless_closed(text: &str) -> io::Result<bool> {
    let text = match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never if text.contains('\x1b') => {
            anstream::adapter::strip_str(text).to_string().into()
        }
        _ => Cow::Borrowed(text),
    };
    print_bytes(text.as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> io::Result<bool> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true),
    }
}

pub fn print_error(error: &impl Error) {
    // If standard error is closed, there is nowhere to report that.
    let _ = writeln!(anstream::stderr(), "{RED}error{RED:#}: {}", escape_controls(&error.to_string()));
}

/// Prints to standard error, so that it doesn't mix with the result.
pub fn print_note(message: &str) {
    let _ = writeln!(io::stderr(), "{}", message.lines().map(escape_controls).collect::<Vec<_>>().join("\n"));
}

pub fn text(report: &Report, sources: &[Source]) -> String {
    results(report) + &problems(report, sources)
}

pub fn results(report: &Report) -> String {
    commands::render(&report.commands) + &report.encryption.iter().map(encryption::render).collect::<String>()
}

pub fn problems(report: &Report, sources: &[Source]) -> String {
    diagnostics::render(&report.diagnostics, &Vec::from_iter(sources))
}

/// The problems, then what was not checked: in full for a file that the user named, and as counts for any other.
pub fn by_file(report: &Report, repository: &Repository) -> String {
    let sources: Vec<&Source> = repository.sources().map(|(source, _)| source).collect();
    let is_named: HashMap<&str, bool> =
        repository.sources().map(|(source, is_named)| (source.name(), is_named)).collect();
    let gaps =
        unchecked::by_file(&report.unchecked).map(|gaps| match is_named.get(&*gaps[0].location.file) {
            Some(false) => unchecked::counts(gaps),
            _ => unchecked::list(gaps),
        });
    diagnostics::render_by_file(&report.diagnostics, &sources, &|file| is_named.get(file) != Some(&false))
        + &gaps.collect::<String>()
}

/// Names the project file, because it changes results without a trace on the command line.
pub fn settings(project: &Project) -> String {
    let path = project.path.as_ref().map(|path| path.to_string_lossy());
    path.map(|path| format!("{DIM}Settings: {}{DIM:#}\n", escape_controls(&path))).unwrap_or_default()
}

/// The flag as it is, or with its value hidden if a link would not keep it.
pub fn public_flag(component: Component, flag: &str) -> String {
    let command = format!("{component} '{}'", flag.replace('\'', "'\\''"));
    let masked = Source::new("", &*command).masked();
    let name = flag.split('=').next().unwrap_or_default();
    // A value may have been typed as a part of the name.
    let is_name = name.chars().all(|one| one.is_ascii_alphanumeric() || "-_.".contains(one));
    if !is_name || !masked.text().starts_with(&format!("{component} '{name}")) {
        return "***".to_owned();
    }
    if masked.text() == command { flag.to_owned() } else { format!("{name}=***") }
}

/// The first few names, and how many others there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    let first = Vec::from_iter(names.iter().take(LISTED_NAMES).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(LISTED_NAMES) {
        0 => first,
        others => format!("{first} and {others} more"),
    }
}

/// A diagnostic's notes, and one on the clusters that have it.
pub fn notes(diagnostic: &kubeargs_core::Diagnostic) -> impl Iterator<Item = String> {
    let clusters = Some(&diagnostic.clusters).filter(|names| !names.is_empty());
    diagnostic.notes.iter().cloned().chain(clusters.map(|names| format!("this affects {}", some_of(names))))
}

pub fn json(value: &impl Serialize) -> io::Result<String> {
    let json = serde_json::to_string_pretty(value)? + "\n";
    Ok(if let Cow::Owned(safe) = escape_json(&json) { safe } else { json })
}

/// Also escapes the characters that are special to a terminal or a YAML parser.
fn escape_json(json: &str) -> Cow<'_, str> {
    let needs_escape = |character: char| {
        !character.is_ascii() && is_terminal_control(character)
            || matches!(character, '\u{7f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !json.contains(needs_escape) {
        return json.into();
    }
    json.chars()
        .map(|character| {
            if needs_escape(character) {
                format!("\\u{:04x}", character as u32)
            } else {
                character.to_string()
            }
        })
        .collect()
}

fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn summary(report: &Report) -> String {
    let mut line = format!("Checked {}", count(report.documents.len(), "document"));
    let guessed = report.documents.iter().filter(|document| document.read_as.is_some());
    let guessed = Vec::from_iter(BTreeSet::from_iter(guessed.map(|document| &*document.kind)));
    if !guessed.is_empty() {
        line += &format!(" ({})", guessed.join(", "));
    }
    if let [release, others @ ..] = report.releases.as_slice()
        && others.iter().all(|other| (other.version, other.source) == (release.version, release.source))
    {
        line += &format!(" against {}", describe_release(release));
    }
    let mut kinds = BTreeMap::new();
    report.skipped.iter().for_each(|document| *kinds.entry(&*document.kind).or_insert(0) += 1);
    if !kinds.is_empty() {
        line += &format!(", skipped {} of other kinds", report.skipped.len());
    }
    if (1..=4).contains(&kinds.len()) {
        line += &format!(" ({})", escape_controls(&kinds.into_keys().collect::<Vec<_>>().join(", ")));
    }
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let style = if errors > 0 { RED } else { GREEN };
    let unchecked = unchecked::summary(&report.unchecked);
    format!("{line}: {style}{}{style:#}, {}{unchecked}\n", count(errors, "error"), count(warnings, "warning"))
}

/// The version, where it comes from, and a warning if the data on it is weak.
pub fn describe_release(release: &Release) -> String {
    let source = match (&release.location, release.source) {
        (Some(location), _) => Some(format!("from line {}", location.line)),
        (None, VersionSource::Assumed) => {
            Some("no version in the input, so the newest with the fewest errors".to_owned())
        }
        (None, _) => None,
    };
    let caveat = match release.evidence {
        Evidence::Measured => None,
        Evidence::Documented => Some("data read from source"),
        _ => Some("no data for this version, so the closest one is used"),
    };
    let details: Vec<&str> = source.as_deref().into_iter().chain(caveat).collect();
    if details.is_empty() {
        return format!("Kubernetes {}", release.version);
    }
    format!("Kubernetes {} ({})", release.version, details.join("; "))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Escapes control characters, so that the user's text can't drive the terminal.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_terminal_control) {
        return text.into();
    }
    text.chars()
        .map(|character| {
            if is_terminal_control(character) {
                character.escape_default().to_string()
            } else {
                character.to_string()
            }
        })
        .collect()
}
