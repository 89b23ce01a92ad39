//! Completion and hover.

use kubeargs_core::{
    Command, Completion, Location, Report, Source, Suggestion, Suggestions, VersionSource, analyze, check,
    suggest,
};
use serde_json::{Value, json};

use super::protocol::{Position, Range};
use super::text::Lines;
use super::workspace::{Document, Workspace};
use crate::output::markdown::{code, prose};
use crate::output::public_flag;

/// How many of the clusters that share a file, and how many different outcomes, a hover shows.
const MAX_SHOWN: usize = 5;

pub fn completion(
    workspace: &Workspace,
    document: &Document,
    position: Position,
    takes_snippets: bool,
) -> Value {
    let lines = Lines::of(&document.text);
    let line = lines.column(position).0;
    let Some(found) = suggestions(document, &reports(workspace, document, 1), lines.column(position)) else {
        return json!([]);
    };
    let item = |(index, suggestion): (usize, &Suggestion)| {
        let completion = suggestion.completion.as_ref()?;
        let [start, end, word] =
            [completion.column, completion.end_column, found.column].map(|column| lines.at(line, column));
        // Editors indent the lines of a snippet again.
        let is_snippet = takes_snippets
            && !completion.text.contains('\n')
            && completion.cursor < completion.text.chars().count();
        Some(json!({
            "label": suggestion.label,
            "detail": suggestion.facts.join(" · "),
            "sortText": format!("{index:05}"),
            "filterText": format!("{}{}", lines.between(start, word), suggestion.label),
            "insertTextFormat": if is_snippet { 2 } else { 1 },
            "insertTextMode": 1,
            "textEdit": { "range": Range { start, end }, "newText": if is_snippet { snippet(completion) } else { completion.text.clone() } },
        }))
    };
    // Some editors match only what follows the last hyphen, so a name that has one is narrowed down here.
    let typed = lines.between(lines.at(line, found.column), position).trim_start_matches('-');
    let matching = found.items.iter().filter(|one| !typed.contains('-') || one.label.contains(typed));
    json!({ "isIncomplete": true, "items": Value::from_iter(matching.enumerate().filter_map(item)) })
}

fn snippet(completion: &Completion) -> String {
    let escaped = |skipped: usize, count: usize| -> String {
        let characters = completion.text.chars().skip(skipped).take(count);
        characters.flat_map(|one| "$}\\".contains(one).then_some('\\').into_iter().chain([one])).collect()
    };
    let Completion { cursor, selected, .. } = *completion;
    let stop =
        if selected == 0 { "${0}".to_owned() } else { format!("${{1:{}}}", escaped(cursor, selected)) };
    [escaped(0, cursor), stop, escaped(cursor + selected, usize::MAX)].concat()
}

pub fn hover(workspace: &Workspace, document: &Document, position: Position) -> Value {
    let reports = reports(workspace, document, MAX_SHOWN);
    let (name, place) = (document.name(), Lines::of(&document.text).column(position));
    let Some(found) = suggestions(document, &reports, place) else { return Value::Null };
    let mut paragraphs = Vec::new();
    if let Some(item) = found.items.iter().find(|item| item.label == found.word) {
        let link = item.link.as_ref().map(|link| format!(" · [reference]({link})")).unwrap_or_default();
        paragraphs.push(format!("{} {}{link}", code(&item.label), prose(&item.facts.join(" · "))));
    }
    let is_here = |at: &Location| {
        at.file == name && ((at.line, at.column)..=(at.end_line, at.end_column)).contains(&place)
    };
    for outcome in
        reports.iter().flat_map(|report| &report.commands).flat_map(|command| outcomes(command, &is_here))
    {
        if paragraphs.len() <= MAX_SHOWN && !paragraphs.contains(&outcome) {
            paragraphs.push(outcome);
        }
    }
    match paragraphs.is_empty() {
        true => Value::Null,
        false => json!({ "contents": { "kind": "markdown", "value": paragraphs.join("\n\n") } }),
    }
}

/// What becomes of each flag that is written here.
fn outcomes(command: &Command, is_here: &dyn Fn(&Location) -> bool) -> Vec<String> {
    let (component, shown) = (command.component, |flag: &str| code(&public_flag(command.component, flag)));
    let arrived = command
        .flags
        .iter()
        .filter(|flag| flag.location.as_ref().is_some_and(is_here))
        .map(|flag| (&flag.arg, None));
    let dropped =
        command.dropped.iter().filter(|one| is_here(&one.location)).map(|one| (&one.arg, Some(&one.reason)));
    let describe = |(arg, reason): (&String, Option<&String>)| {
        let name = |arg: &str| arg.split('=').next().unwrap_or_default().trim_start_matches('-').to_owned();
        let given: Vec<&String> = command.args.iter().filter(|other| name(other) == name(arg)).collect();
        let mut text =
            reason.map(|reason| format!("This value is dropped: {}. ", prose(reason))).unwrap_or_default();
        if !given.is_empty() {
            text += &format!(
                "{component} gets {}.",
                Vec::from_iter(given.iter().map(|flag| shown(flag))).join(", then ")
            );
        }
        let is_public = given.iter().all(|flag| public_flag(component, flag) == **flag);
        for effective in command.effective.iter().filter(|one| is_public && one.flag == name(arg)) {
            let values = Vec::from_iter(effective.values.iter().map(|value| code(value))).join(", ");
            text += &format!(" Effective value: {values} ({}).", prose(&effective.summary));
        }
        text
    };
    let in_file = command.config_file.iter().filter(|key| key.location.as_ref().is_some_and(is_here));
    let in_file = in_file.map(|key| {
        let as_flag = public_flag(component, &format!("--{}", key.arg.replacen(": ", "=", 1)));
        format!(
            "{component} gets {} in its config file.",
            code(&as_flag.trim_start_matches('-').replacen('=', ": ", 1))
        )
    });
    arrived.chain(dropped).map(describe).chain(in_file).collect()
}

/// The results of the first clusters that use the document.
fn reports(workspace: &Workspace, document: &Document, count: usize) -> Vec<Report> {
    let (all, options) = (workspace.sets(), document.options());
    let sets = workspace.sets_with(document, &all).0;
    sets.into_iter().take(count).map(|set| analyze(&set.sources(), &options)).collect()
}

/// `None` if the document is for another program.
fn suggestions(
    document: &Document,
    reports: &[Report],
    (line, column): (usize, usize),
) -> Option<Suggestions> {
    let (source, mut options) = (Source::new(document.name(), &*document.text), document.options());
    // A file that has only been started has no kind that could be another program's.
    let is_new = || {
        document.text.lines().count() <= 2
            && check(std::slice::from_ref(&source), &options).skipped.iter().all(|one| one.kind.contains(' '))
    };
    if document.project.excludes(&document.path) || !(document.was_related || is_new()) {
        return None;
    }
    // A class gets its version from a Cluster in another file.
    let release = reports
        .first()
        .and_then(|report| report.releases.first())
        .filter(|one| one.source == VersionSource::Input);
    let elsewhere =
        release.filter(|one| one.location.as_ref().is_some_and(|place| place.file != source.name()));
    options.kubernetes_version = options.kubernetes_version.or(elsewhere.map(|release| release.version));
    Some(suggest(&source, &options, line, column))
}
