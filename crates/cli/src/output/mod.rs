//! Turns reports into what is printed.

pub mod ci;
mod commands;
pub mod comparison;
mod diagnostics;
mod encryption;
mod yaml;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use kubeargs_core::{Release, Report, Severity, Source, VersionSource};
use serde::Serialize;
pub use yaml::yaml;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

/// Colours are taken out unless the output is a terminal that wants them.
pub fn print(text: &str) -> io::Result<()> {
    print_to_reader(text).map(drop)
}

/// Tells whether anyone still reads. A reader that has seen enough, such as `head`, is no failure.
pub fn print_to_reader(text: &str) -> io::Result<bool> {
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

pub fn complain(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{RED}error{RED:#}: {}", visible(message));
}

/// For what must not mix with the text on standard output.
pub fn remark(message: &str) {
    let _ = writeln!(io::stderr(), "{}", message.lines().map(visible).collect::<Vec<_>>().join("\n"));
}

pub fn text(report: &Report, sources: &[Source]) -> String {
    results(report) + &problems(report, sources)
}

pub fn results(report: &Report) -> String {
    commands::render(&report.commands) + &report.encryption.iter().map(encryption::render).collect::<String>()
}

pub fn problems(report: &Report, sources: &[Source]) -> String {
    diagnostics::render(&report.diagnostics, sources)
}

pub fn json(value: &impl Serialize) -> io::Result<String> {
    let json = serde_json::to_string_pretty(value)? + "\n";
    Ok(if let Cow::Owned(safe) = escaped(&json) { safe } else { json })
}

/// JSON in which the characters that a terminal or a YAML parser would act on are escaped too.
fn escaped(json: &str) -> Cow<'_, str> {
    let is_odd = |character: char| {
        !character.is_ascii() && acts(character)
            || matches!(character, '\u{7f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !json.contains(is_odd) {
        return json.into();
    }
    json.chars()
        .map(
            |character| {
                if is_odd(character) { format!("\\u{:04x}", character as u32) } else { character.to_string() }
            },
        )
        .collect()
}

fn acts(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn summary(report: &Report) -> String {
    let mut line = format!("Checked {}", count(report.documents.len(), "document"));
    if let [release, others @ ..] = report.releases.as_slice()
        && others.iter().all(|other| (other.version, other.source) == (release.version, release.source))
    {
        line += &format!(" against {}", describe(release));
    }
    let mut kinds = BTreeMap::new();
    report.skipped.iter().for_each(|document| *kinds.entry(&*document.kind).or_insert(0) += 1);
    if !kinds.is_empty() {
        line += &format!(", skipped {} of other kinds", report.skipped.len());
    }
    if (1..=4).contains(&kinds.len()) {
        line += &format!(" ({})", visible(&kinds.into_keys().collect::<Vec<_>>().join(", ")));
    }
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let style = if errors > 0 { RED } else { GREEN };
    format!("{line}: {style}{}{style:#}, {}\n", count(errors, "error"), count(warnings, "warning"))
}

pub fn describe(release: &Release) -> String {
    let source = match (&release.location, release.source) {
        (Some(location), _) => format!("line {}", location.line),
        (None, VersionSource::Assumed) => "assumed".to_owned(),
        (None, _) => "chosen".to_owned(),
    };
    format!("Kubernetes {} ({source}, {})", release.version, release.evidence)
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The user's text with nothing in it that a terminal would act on.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(acts) {
        return text.into();
    }
    text.chars()
        .map(
            |character| {
                if acts(character) { character.escape_default().to_string() } else { character.to_string() }
            },
        )
        .collect()
}
