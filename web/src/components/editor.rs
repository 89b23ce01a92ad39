//! The pane with the config editor.

use std::collections::BTreeSet;

use js_sys::Function;
use kubeargs_core::{Document, Options, ReadAs, Report, Snapshot, Version};
use wasm_bindgen::prelude::{Closure, JsValue};
use web_sys::Element;
use yew::prelude::*;

use super::widgets::{Select, value_or_empty};
use crate::engine;
use crate::host::Editor;
use crate::language::Language;
use crate::protocol::{Task, to_json};
use crate::shared::Shared;
use crate::state::OptionChange;

/// More marks than this only slow the editor down.
const MAX_MARKS: usize = 1000;
const MAX_LISTED_KINDS: usize = 20;

#[derive(PartialEq, Properties)]
pub struct EditorPaneProps {
    /// Its text is only the initial content. After that the editor owns the text.
    pub input: Shared<Snapshot>,
    pub report: Option<Shared<Report>>,
    pub language: Language,
    /// The Kubernetes version to complete flags for.
    pub version: Option<Version>,
    pub on_ready: Callback<Editor>,
    pub on_edit: Callback<String>,
    pub on_cursor: Callback<usize>,
    pub on_option: Callback<OptionChange>,
    /// Buttons for the pane's header.
    pub children: Html,
}

#[function_component]
pub fn EditorPane(props: &EditorPaneProps) -> Html {
    let EditorPaneProps { input, report, language, on_option, children, .. } = props;
    let (parent, editor) = use_editor(props);
    use_effect_with((editor.clone(), *language), |(editor, language)| {
        if let Some(editor) = editor {
            editor.set_language(language.name());
        }
    });
    let is_blank = input.text.trim().is_empty();
    use_effect_with((editor, report.clone()), move |(editor, report)| {
        if let (Some(editor), Some(report)) = (editor, report) {
            let marks = if is_blank { 0 } else { report.diagnostics.len().min(MAX_MARKS) };
            editor.set_diagnostics(&to_json(&&report.diagnostics[..marks]));
        }
    });

    let read_as = input.options.read_as;
    html! {
        <div class="pane editor-pane">
            <div class="pane-head">
                <h2>{"Configuration"}</h2>
                if let Some(report) = report { {document_summary(report)} }
                <span class="spacer" />
                if read_as.is_some() || report.as_deref().is_some_and(may_be_fragment) {
                    {format_picker(read_as, on_option)}
                }
                {children.clone()}
            </div>
            <div class="editor" ref={parent} />
        </div>
    }
}

/// Creates the editor once, inside the element that gets the returned reference.
#[hook]
fn use_editor(props: &EditorPaneProps) -> (NodeRef, Option<Editor>) {
    let (parent, editor) = (use_node_ref(), use_state(|| None));
    // The editor outlives this render, so it reads the latest options from a cell.
    let options = use_mut_ref(Options::default);
    options.borrow_mut().kubernetes_version = props.version;
    options.borrow_mut().installer_versions.clone_from(&props.input.options.installer_versions);
    let (input, setter) = (props.input.clone(), editor.setter());
    let (on_ready, on_edit, on_cursor) =
        (props.on_ready.clone(), props.on_edit.clone(), props.on_cursor.clone());
    use_effect_with(parent.clone(), move |parent| {
        let Some(parent) = parent.cast::<Element>() else { return };
        let on_edit = Closure::<dyn Fn(String)>::new(move |text| on_edit.emit(text));
        let on_cursor = Closure::<dyn Fn(usize)>::new(move |line| on_cursor.emit(line));
        let suggest =
            Closure::<dyn Fn(String, usize, usize, Function)>::new(move |text, line, column, reply| {
                suggest(text, options.borrow().clone(), line, column, reply);
            });
        let editor = Editor::new(
            &parent,
            &input.text,
            on_edit.into_js_value(),
            on_cursor.into_js_value(),
            suggest.into_js_value(),
        );
        setter.set(Some(editor.clone()));
        on_ready.emit(editor);
    });
    (parent, (*editor).clone())
}

fn suggest(text: String, options: Options, line: usize, column: usize, reply: Function) {
    let mut input = Snapshot::default();
    input.text = text;
    input.options = options;
    engine::request_json(Task::Suggest(line, column), Shared::new(input), move |response| {
        // If the worker failed, there are just no suggestions.
        let _ = response.map(|json| reply.call1(&JsValue::NULL, &json.into()));
    });
}

/// Whether the format was guessed, so that the user may need to correct it.
fn may_be_fragment(report: &Report) -> bool {
    report.documents.iter().any(|document| document.is_fragment)
        || report.documents.is_empty() && !report.skipped.is_empty()
}

fn format_picker(chosen: Option<ReadAs>, on_option: &Callback<OptionChange>) -> Html {
    let on_change = on_option.reform(|value: String| {
        OptionChange::ReadAs(ReadAs::ALL.iter().copied().find(|format| format.as_str() == value))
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
        let kinds: BTreeSet<&str> = documents.iter().map(|document| &*document.kind).collect();
        kinds.into_iter().take(MAX_LISTED_KINDS).collect::<Vec<_>>().join(", ")
    };
    let checked = kinds(&report.documents);
    html! {
        <>
            <span class="muted clipped" title={checked.clone()}>{checked}</span>
            if !report.skipped.is_empty() {
                <span class="badge" title={kinds(&report.skipped)}>{format!("{} skipped", report.skipped.len())}</span>
            }
        </>
    }
}
