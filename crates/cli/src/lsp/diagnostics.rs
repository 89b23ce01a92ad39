//! The diagnostics of one open document, from each cluster that uses it.

use kubeargs_core::{Diagnostic, InputSet, Related, Report, Severity};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::protocol::Range;
use super::text::Lines;
use super::workspace::{Document, Workspace};
use crate::error::Error;
use crate::output::ci::message_lines;
use crate::project::{self, Project};
use crate::repository::Findings;

/// Editors slow down with more marks than this.
const MAX_DIAGNOSTICS: usize = 1000;

/// `None` if the document is unrelated.
pub fn of(workspace: &Workspace, document: &Document, all: &[InputSet]) -> Option<Vec<Value>> {
    let (name, options, lines) = (document.name(), document.options(), Lines::of(&document.text));
    if document.path.ends_with(project::FILE_NAME) {
        let Err(Error::Project { line, column, message, .. }) =
            Project::parse(&document.text, &document.path)
        else {
            return None;
        };
        let range = Range { start: lines.at(line, column), end: lines.at(line, usize::MAX / 2) };
        return Some(vec![plain(range, Severity::Error, &message)]);
    }
    let (sets, others) = workspace.sets_with(document, all);
    let check = |set: &&InputSet| {
        set.as_unrendered().or_else(|| Some(set.check(&options)).filter(|report| !report.is_unrelated))
    };
    let reports: Vec<Option<Report>> = sets.par_iter().map(check).collect();
    reports.iter().flatten().next()?;

    let mut findings = Findings::default();
    for (set, report) in sets.iter().zip(reports) {
        let found = report.into_iter().flat_map(|report| report.diagnostics);
        let own = found.filter(|one| one.location.file == name && !document.project.ignores(one.code));
        findings.add(set, workspace.first_file(set), own);
    }
    let mut found = findings.into_diagnostics();
    found.sort_by_key(|one| std::cmp::Reverse(one.severity));
    let mut values: Vec<Value> =
        found.iter().take(MAX_DIAGNOSTICS).map(|one| convert(one, &lines, workspace)).collect();
    let start = Range { start: lines.at(1, 1), end: lines.at(1, 1) };
    for (count, what) in [
        (others, "clusters that use this file are not checked"),
        (found.len() - values.len(), "problems are not shown"),
    ] {
        let message = format!("{count} more {what} in the editor; run `kubeargs check` on the folder");
        values.extend((count > 0).then(|| plain(start, Severity::Note, &message)));
    }
    Some(values)
}

fn convert(diagnostic: &Diagnostic, lines: &Lines, workspace: &Workspace) -> Value {
    let related = |Related { location, label, .. }: &Related| {
        let (uri, source) = workspace.file(&location.file)?;
        let range = if location.file == diagnostic.location.file {
            lines.range(location)
        } else {
            Lines::of(source.text()).range(location)
        };
        Some(json!({ "location": { "uri": uri, "range": range }, "message": label }))
    };
    let mut value =
        plain(lines.range(&diagnostic.location), diagnostic.severity, &message_lines(diagnostic).join("\n"));
    value["code"] = diagnostic.code.as_str().into();
    value["relatedInformation"] = diagnostic.related.iter().filter_map(related).collect();
    value
}

fn plain(range: Range, severity: Severity, message: &str) -> Value {
    let severity = match severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        _ => 3,
    };
    json!({ "range": range, "severity": severity, "source": "kubeargs", "message": message })
}
