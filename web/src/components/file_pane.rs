//! The pane with the files: their tabs, the editor, and what was recognised.

use kubeargs_core::{Document, Options, ReadAs, Report};
use yew::prelude::*;

use super::Dispatch;
use super::editor::Editor;
use super::file_buttons::FileButtons;
use super::file_tabs::{FileTabs, tabs_of};
use super::help::FORMATS;
use super::widgets::{Select, prose, value_or_empty};
use crate::examples::Example;
use crate::state::{Action, State};
use crate::workspace::{OptionChange, Workspace};

const MAX_LISTED_KINDS: usize = 20;

pub fn file_pane(state: &State, dispatch: &Dispatch) -> Html {
    let (workspace, report) = (&state.workspace, &state.results.latest);
    let mut options = Options::default();
    options.kubernetes_version = state.release().map(|release| release.version);
    options.installer_versions.clone_from(&workspace.options.installer_versions);
    let read_as = workspace.options.read_as;
    html! {
        <div class="pane editor-pane">
            <div class="pane-head files">
                <h2 class="visually-hidden">{"Files"}</h2>
                <FileTabs tabs={tabs_of(workspace, report.as_deref())} shown={workspace.view.file} {dispatch} />
                <FileButtons files={workspace.files.clone()} shown={workspace.view.file} report={report.clone()} {dispatch} />
            </div>
            if let Some(example) = workspace.example() { {example_banner(example, workspace, dispatch)} }
            <Editor
                label="Configuration"
                placeholder="Paste a config here, or drop files."
                file={workspace.shown_file().clone()}
                generation={state.generation}
                report={report.clone()}
                {options}
                undoes_step={state.is_just_replaced && state.previous().is_some()}
                focus={state.focus.clone()}
                {dispatch}
            />
            <div class="pane-status">
                if let Some(report) = report { {document_summary(report)} }
                <span class="spacer" />
                if read_as.is_some() || report.as_deref().is_some_and(may_be_fragment) {
                    {format_picker(read_as, dispatch)}
                }
            </div>
        </div>
    }
}

fn example_banner(example: &Example, workspace: &Workspace, dispatch: &Dispatch) -> Html {
    if workspace.view.file > 0 && !example.has_file(&workspace.shown_file().name) {
        return html! {
            <p class="example note">
                {"The example in the first tab is checked together with this file. "}
                <button class="link" onclick={dispatch.reform(|_| Action::RemoveFile(0))}>{"Take the example out"}</button>
            </p>
        };
    }
    let is_edited = workspace.entry.is_edited;
    html! {
        <div class="example note">
            <p><strong>{if is_edited { "Example, edited. " } else { "Example. " }}</strong>{prose(example.description)}</p>
            <p class="muted">
                {"Paste your own "}{prose(FORMATS)}{". "}
                <button class="link" onclick={dispatch.reform(|_| Action::Clear)}>{"Start empty"}</button>
            </p>
        </div>
    }
}

/// Whether the format was guessed, so that the user may need to correct it.
fn may_be_fragment(report: &Report) -> bool {
    report.documents.iter().any(|document| document.is_fragment || document.read_as.is_some())
        || report.documents.is_empty() && !report.skipped.is_empty()
}

fn format_picker(chosen: Option<ReadAs>, dispatch: &Dispatch) -> Html {
    let on_change = dispatch.reform(|value: String| {
        let format = ReadAs::ALL.iter().copied().find(|format| format.as_str() == value);
        Action::ChangeOption(OptionChange::ReadAs(format))
    });
    let option =
        |format: &ReadAs| html!(<option value={format.as_str()}>{format!("Read as {format}")}</option>);
    html! {
        <Select name="Read as" value={value_or_empty(chosen.map(ReadAs::as_str))} {on_change}>
            <option value="">{"Detect format"}</option>
            {for ReadAs::ALL.iter().map(option)}
        </Select>
    }
}

/// The kinds that were checked, and how many documents were skipped.
fn document_summary(report: &Report) -> Html {
    let kinds = |documents: &[Document]| {
        let mut kinds: Vec<&str> = Vec::new();
        for document in documents {
            if kinds.len() < MAX_LISTED_KINDS && !kinds.contains(&&*document.kind) {
                kinds.push(&document.kind);
            }
        }
        kinds.join(", ")
    };
    let checked = kinds(&report.documents);
    html! {
        <>
            if !checked.is_empty() { <span class="muted clipped" title={checked.clone()}>{"Checked: "}{checked}</span> }
            if !report.skipped.is_empty() {
                <span class="badge" title={kinds(&report.skipped)}>{format!("{} skipped", report.skipped.len())}</span>
            }
        </>
    }
}
