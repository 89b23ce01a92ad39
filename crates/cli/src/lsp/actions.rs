//! Quick fixes.

use kubeargs_core::{Diagnostic, Edit, Fix, InputSet, Location, Source, fixes_together};
use serde_json::{Map, Value, json};

use super::protocol::{Range, uri_for};
use super::text::Lines;
use super::workspace::{Document, Workspace};

/// The fixes for the problems on the lines of a range.
pub fn quick_fixes(workspace: &Workspace, document: &Document, range: Range, creates_files: bool) -> Value {
    let (name, options, all) = (document.name(), document.options(), workspace.sets());
    let is_in_range = |place: &Location| {
        place.file == name && place.line - 1 <= range.end.line && range.start.line < place.end_line
    };
    let is_asked_for = |one: &Diagnostic| is_in_range(&one.location) && !document.project.ignores(one.code);
    let has_problem = |set: &&InputSet| {
        let report = set.as_unrendered().is_none().then(|| set.check(&options));
        report.is_some_and(|report| !report.is_unrelated && report.diagnostics.iter().any(is_asked_for))
    };
    let Some(set) = workspace.sets_with(document, &all).0.into_iter().find(has_problem) else {
        return json!([]);
    };
    let mut fixes = fixes_together(&whole_files(workspace, set), &options);
    fixes.retain(|fix| {
        is_in_range(&fix.location)
            && !document.project.ignores(fix.code)
            && (creates_files || fix.file.is_none())
    });
    fixes.iter().filter_map(|fix| action(workspace, document, fix)).collect()
}

/// An edit's offsets have to be those of the file, and not of a part of it.
fn whole_files(workspace: &Workspace, set: &InputSet) -> Vec<Source> {
    let mut sources = set.sources();
    sources.dedup_by(|later, kept| later.name() == kept.name());
    for source in &mut sources {
        if let Some((_, whole)) =
            workspace.file(source.name()).filter(|(_, whole)| whole.text() != source.text())
        {
            *source = whole.clone();
        }
    }
    sources
}

fn action(workspace: &Workspace, document: &Document, fix: &Fix) -> Option<Value> {
    let others = fix.other_edits.iter().map(|(file, edits)| (file, edits));
    let of_file = |(file, edits): (&String, &Vec<Edit>)| {
        let (uri, source) = workspace.file(file)?;
        // An editor doesn't count the byte order mark of a file that it has yet to open.
        let is_open = workspace.documents.contains_key(&uri);
        let text = if is_open { source.text() } else { source.text().trim_start_matches('\u{feff}') };
        let (lines, skipped) = (Lines::of(text), source.text().len() - text.len());
        let position = |offset: usize| lines.position(offset.saturating_sub(skipped));
        let edit = |edit: &Edit| json!({ "range": Range { start: position(edit.start), end: position(edit.end) }, "newText": edit.text });
        Some((uri, edits.iter().map(edit).collect()))
    };
    let changes: Map<String, Value> =
        [(&fix.location.file, &fix.edits)].into_iter().chain(others).map(of_file).collect::<Option<_>>()?;
    let (edit, remark) = match &fix.file {
        None if fix.is_safe => (json!({ "changes": changes }), String::new()),
        None => (json!({ "changes": changes }), " (can change how the cluster runs)".to_owned()),
        Some(file) => (
            with_new_file(changes, document, file)?,
            format!(" (adds a file, which is needed at {})", file.name()),
        ),
    };
    Some(
        json!({ "title": format!("{}{remark}", fix.title), "kind": "quickfix", "isPreferred": fix.is_safe, "edit": edit }),
    )
}

/// Puts the file next to the document, as `kubeargs fix --write` does. `None` if that would replace another.
fn with_new_file(mut changes: Map<String, Value>, document: &Document, file: &Source) -> Option<Value> {
    let path = document.path.with_file_name(file.name().rsplit('/').next()?);
    // An editor creates the file empty, so an earlier try that was not saved leaves such a one behind.
    let is_free = path.metadata().map_or(true, |file| file.len() == 0);
    let uri = (path.is_absolute() && is_free).then(|| uri_for(&path))?;
    let start = Lines::of("").position(0);
    changes.insert(uri.clone(), json!([{ "range": Range { start, end: start }, "newText": file.text() }]));
    let edits = changes
        .into_iter()
        .map(|(uri, edits)| json!({ "textDocument": { "uri": uri, "version": null }, "edits": edits }));
    Some(
        json!({ "documentChanges": Value::from_iter([json!({ "kind": "create", "uri": uri, "options": { "overwrite": true } })].into_iter().chain(edits)) }),
    )
}
