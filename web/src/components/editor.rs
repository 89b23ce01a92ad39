use std::collections::BTreeSet;

use js_sys::Function;
use kubeargs_core::{Document, ReadAs, Report, Snapshot, Version};
use wasm_bindgen::prelude::{Closure, JsValue};
use web_sys::Element;
use yew::prelude::*;

use super::Page;
use super::files::FileButtons;
use super::widgets::selected_value;
use crate::engine;
use crate::host::Editor;
use crate::protocol::{Task, to_json};
use crate::state::{Action, Shared};

/// More marks than this slow the editor down, and help nobody.
const MOST_MARKS: usize = 1000;

#[derive(PartialEq, Properties)]
pub struct EditorPaneProps {
    pub page: Page,
    pub on_ready: Callback<Editor>,
}

#[function_component]
pub fn EditorPane(EditorPaneProps { page, on_ready }: &EditorPaneProps) -> Html {
    let parent = use_node_ref();
    let version = use_mut_ref(|| None);
    *version.borrow_mut() = page.state.release().map(|release| release.version);
    let (mounted, on_ready) = (page.clone(), on_ready.clone());
    use_effect_with(parent.clone(), move |parent| {
        let (on_edit, on_cursor) = (mounted.on(Action::Edit), mounted.on(Action::MoveCursor));
        if let Some(parent) = parent.cast::<Element>() {
            let on_edit = Closure::<dyn Fn(String)>::new(move |text| on_edit.emit(text));
            let on_cursor = Closure::<dyn Fn(usize)>::new(move |line| on_cursor.emit(line));
            let suggest =
                Closure::<dyn Fn(String, usize, usize, Function)>::new(move |text, line, column, reply| {
                    suggest(text, *version.borrow(), line, column, reply);
                });
            on_ready.emit(Editor::new(
                &parent,
                &mounted.state.input.text,
                on_edit.into_js_value(),
                on_cursor.into_js_value(),
                suggest.into_js_value(),
            ));
        }
    });
    use_effect_with((page.editor.clone(), page.state.is_hcl()), |(editor, is_hcl)| {
        editor.iter().for_each(|editor| editor.set_language(*is_hcl));
    });
    let is_blank = page.state.input.text.trim().is_empty();
    use_effect_with((page.editor.clone(), page.state.report().cloned()), move |(editor, report)| {
        if let (Some(editor), Some(report)) = (editor, report) {
            let marked = if is_blank { 0 } else { report.diagnostics.len().min(MOST_MARKS) };
            editor.set_diagnostics(&to_json(&&report.diagnostics[..marked]));
        }
    });

    html! {
        <div class="pane editor-pane">
            <div class="pane-head">
                <h2>{"Configuration"}</h2>
                {page.state.report().map(|report| inventory(report)).unwrap_or_default()}
                <span class="spacer" />
                {read_as(page)}
                <FileButtons page={page.clone()} />
            </div>
            <div class="editor" ref={parent} />
        </div>
    }
}

fn suggest(text: String, version: Option<Version>, line: usize, column: usize, reply: Function) {
    let mut input = Snapshot::default();
    input.text = text;
    input.options.kubernetes_version = version;
    engine::ask_json((Task::Suggest(line, column), Shared::new(input)), move |answer| {
        // Without an answer there is simply nothing to offer.
        let _ = answer.map(|json| reply.call1(&JsValue::NULL, &json.into()));
    });
}

/// Offered only where there is a guess to correct.
fn read_as(page: &Page) -> Html {
    let chosen = page.state.input.options.read_as;
    let is_guess = page.state.report().is_some_and(|report| {
        report.documents.iter().any(|document| document.is_fragment)
            || report.documents.is_empty() && !report.skipped.is_empty()
    });
    let onchange = page.set_option(|options, event| {
        options.read_as = ReadAs::ALL.iter().copied().find(|one| one.as_str() == selected_value(&event));
    });
    let option = |one: &ReadAs| html!(<option value={one.as_str()} selected={chosen == Some(*one)}>{format!("as {one}")}</option>);
    html! {
        if is_guess || chosen.is_some() {
            <select aria-label="Read as" {onchange}>
                <option value="" selected={chosen.is_none()}>{"as guessed"}</option>
                {for ReadAs::ALL.iter().map(option)}
            </select>
        }
    }
}

/// What was read, and what was left alone.
fn inventory(report: &Report) -> Html {
    let kinds = |documents: &[Document]| {
        let mut kinds = BTreeSet::new();
        kinds.extend(documents.iter().map(|document| &*document.kind));
        kinds.into_iter().take(20).collect::<Vec<_>>().join(", ")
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
