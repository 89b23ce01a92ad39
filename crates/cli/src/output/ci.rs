//! The formats that CI systems read.

use kubeargs_core::{Code, Diagnostic, Location, Report, Severity, Unchecked};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::escape_controls;

/// Everything but `/` and the unreserved characters of RFC 3986.
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

pub fn message_lines(diagnostic: &Diagnostic) -> Vec<String> {
    let details = diagnostic
        .label
        .iter()
        .cloned()
        .chain(super::notes(diagnostic))
        .chain(diagnostic.help.iter().map(|help| format!("help: {help}")));
    [diagnostic.message.clone()].into_iter().chain(details).collect()
}

/// GitHub's workflow commands. Escaping stops the user's text from injecting another command.
/// This is not percent-encoding: GitHub decodes only these few escapes, so non-ASCII text must stay as it is.
pub fn github(report: &Report) -> String {
    let escape = |text: &str| escape_controls(text).replace('%', "%25");
    let annotation = |diagnostic: &Diagnostic| {
        let Location { file, line, column, end_line, end_column, .. } = &diagnostic.location;
        let level = if diagnostic.severity == Severity::Note {
            "notice".to_owned()
        } else {
            diagnostic.severity.to_string()
        };
        let file = escape(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
        let end = if end_line == line {
            format!("col={column},endColumn={end_column}")
        } else {
            format!("endLine={end_line}")
        };
        let message =
            message_lines(diagnostic).iter().map(|line| escape(line)).collect::<Vec<_>>().join("%0A");
        format!("::{level} file={file},line={line},{end},title={}::{message}\n", diagnostic.code)
    };
    report.diagnostics.iter().map(annotation).collect()
}

pub fn sarif(report: &Report) -> Value {
    let rule = |code: &Code| json!({ "id": code.as_str(), "fullDescription": { "text": code.explanation().text.replace('\n', " ") } });
    let result = |diagnostic: &Diagnostic| {
        let related = diagnostic.related.iter().enumerate().map(|(id, related)| json!({ "id": id, "physicalLocation": physical_location(&related.location), "message": message(&related.label) }));
        json!({
            "ruleId": diagnostic.code.as_str(),
            "level": diagnostic.severity.to_string(),
            "message": message(&message_lines(diagnostic).join("\n")),
            "locations": [{ "physicalLocation": physical_location(&diagnostic.location) }],
            "relatedLocations": related.collect::<Value>(),
        })
    };
    let notification = |unchecked: &Unchecked| {
        json!({
            "level": "note",
            "message": message(&format!("not checked: {}", unchecked.what)),
            "locations": [{ "physicalLocation": physical_location(&unchecked.location) }],
        })
    };
    let notifications: Value = report.unchecked.iter().map(notification).collect();
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": { "driver": { "name": "kubeargs", "version": env!("CARGO_PKG_VERSION"), "rules": Code::ALL.iter().map(rule).collect::<Value>() } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().map(result).collect::<Value>(),
        }],
    })
}

/// In SARIF's plain text, brackets start a link, so they are escaped.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('[', "\\[").replace(']', "\\]") })
}

/// A relative path gives a relative reference.
pub fn uri_of(path: &str) -> String {
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let uri = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATH).to_string();
    if uri.starts_with('/') { format!("file://{uri}") } else { uri }
}

fn physical_location(location: &Location) -> Value {
    json!({
        "artifactLocation": { "uri": uri_of(&location.file) },
        "region": { "startLine": location.line, "startColumn": location.column, "endLine": location.end_line, "endColumn": location.end_column },
    })
}
