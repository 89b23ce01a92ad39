//! The formats that CI systems read.

use kubeargs_core::{Code, Diagnostic, Location, Report, Severity};
use serde_json::{Value, json};

use super::visible;

fn in_full(diagnostic: &Diagnostic) -> Vec<String> {
    let details = diagnostic
        .label
        .iter()
        .chain(&diagnostic.notes)
        .cloned()
        .chain(diagnostic.help.iter().map(|help| format!("help: {help}")));
    [diagnostic.message.clone()].into_iter().chain(details).collect()
}

/// GitHub's workflow commands. The escapes keep a user's text from starting another one.
pub fn github(report: &Report) -> String {
    let escape = |text: &str| visible(text).replace('%', "%25");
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
        let message = in_full(diagnostic).iter().map(|line| escape(line)).collect::<Vec<_>>().join("%0A");
        format!("::{level} file={file},line={line},{end},title={}::{message}\n", diagnostic.code)
    };
    report.diagnostics.iter().map(annotation).collect()
}

pub fn sarif(report: &Report) -> Value {
    let rule = |code: &Code| json!({ "id": code.as_str(), "fullDescription": { "text": code.explanation().text.replace('\n', " ") } });
    let result = |diagnostic: &Diagnostic| {
        let related = diagnostic.related.iter().enumerate().map(|(id, one)| json!({ "id": id, "physicalLocation": place(&one.location), "message": message(&one.label) }));
        json!({
            "ruleId": diagnostic.code.as_str(),
            "level": diagnostic.severity.to_string(),
            "message": message(&in_full(diagnostic).join("\n")),
            "locations": [{ "physicalLocation": place(&diagnostic.location) }],
            "relatedLocations": related.collect::<Value>(),
        })
    };
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": { "driver": { "name": "kubeargs", "version": env!("CARGO_PKG_VERSION"), "rules": Code::ALL.iter().map(rule).collect::<Value>() } },
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().map(result).collect::<Value>(),
        }],
    })
}

/// In SARIF's plain text, brackets make links.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('[', "\\[").replace(']', "\\]") })
}

fn place(location: &Location) -> Value {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let path = location.file.replace(std::path::MAIN_SEPARATOR, "/");
    let uri: String = path.trim_start_matches("./").bytes().map(encode).collect();
    json!({
        "artifactLocation": { "uri": if uri.starts_with('/') { format!("file://{uri}") } else { uri } },
        "region": { "startLine": location.line, "startColumn": location.column, "endLine": location.end_line, "endColumn": location.end_column },
    })
}
