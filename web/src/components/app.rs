//! The root component: it owns the reducer and the editor, and connects the others to them.

use kubeargs_core::{Location, Snapshot};
use yew::prelude::*;

use super::compare::Compare;
use super::editor::EditorPane;
use super::file_buttons::FileButtons;
use super::flags::Flags;
use super::notice::NoticeBar;
use super::problems::Problems;
use super::session::{initial_input, use_draft, use_link_in_address};
use super::toolbar::Toolbar;
use crate::engine;
use crate::host::Editor;
use crate::protocol::{Task, to_json};
use crate::shared::Shared;
use crate::state::{Action, Replacement, State};

#[function_component]
pub fn App() -> Html {
    let state = use_reducer(|| State::new(initial_input()));
    let editor_state = use_state(|| None::<Editor>);
    let editor = (*editor_state).clone();

    // These keep their identity between renders, so a pane is redrawn only when its data changes.
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let on_replace =
        use_callback((editor.clone(), dispatch.clone()), |replacement: Replacement, (editor, dispatch)| {
            if let Some(editor) = editor {
                editor.set_text(&replacement.text);
            }
            dispatch.emit(Action::Replace(replacement));
        });
    let on_apply = use_callback((editor.clone(), on_replace.clone()), |replacement, (editor, on_replace)| {
        on_replace.emit(replacement);
        editor.iter().for_each(Editor::focus);
    });
    let on_go_to = use_callback(editor.clone(), |location: Location, editor| {
        if let Some(editor) = editor {
            editor.reveal(&to_json(&location));
        }
    });
    let on_select_command = use_action(&dispatch, Action::SelectCommand);
    let on_select_encryption = use_action(&dispatch, |()| Action::SelectEncryption);
    let on_toggle_defaults = use_action(&dispatch, |()| Action::ToggleDefaults);
    let on_option = use_action(&dispatch, Action::ChangeOption);
    let on_comparison = use_action(&dispatch, Action::SetComparison);
    let on_error = use_action(&dispatch, Action::ShowError);

    use_link_in_address(editor.is_some(), on_replace.clone(), on_error.clone());
    use_draft(state.input.clone(), on_error.clone());
    use_analysis(state.input.clone(), dispatch.clone());

    let input = &state.input;
    html! {
        <>
            <Toolbar
                {input}
                report={state.shown_report().cloned()}
                release={state.release().cloned()}
                on_option={&on_option}
                on_comparison={&on_comparison}
                on_load={&on_replace}
                on_apply={&on_apply}
            />
            <NoticeBar notice={state.notice.clone()} on_undo={&on_replace} on_dismiss={dispatch.reform(|()| Action::DismissNotice)} />
            <main>
                <div class="input">
                    <EditorPane
                        {input}
                        report={state.report.clone()}
                        language={state.language()}
                        version={state.release().map(|release| release.version)}
                        on_ready={move |editor| editor_state.set(Some(editor))}
                        on_edit={dispatch.reform(Action::Edit)}
                        on_cursor={dispatch.reform(Action::MoveCursor)}
                        {on_option}
                    >
                        <FileButtons {input} language={state.language()} on_open={on_replace} {on_error} />
                    </EditorPane>
                    {splitter("horizontal", "Editor height", 62)}
                    <Problems {input} report={state.report.clone()} worker_error={state.worker_error} on_go_to={&on_go_to} {on_apply} />
                </div>
                {splitter("vertical", "Editor width", 50)}
                if input.comparison.is_some() {
                    <Compare {input} on_change={on_comparison} />
                } else {
                    <Flags
                        report={state.shown_report().cloned()}
                        selection={state.selection()}
                        encryption={state.encryption()}
                        shows_encryption={state.shows_encryption()}
                        is_loading={state.report.is_none() && state.worker_error.is_none()}
                        is_stale={state.is_stale()}
                        hides_defaults={state.hides_defaults}
                        cursor_line={state.cursor_line}
                        {on_select_command}
                        {on_select_encryption}
                        {on_toggle_defaults}
                        {on_go_to}
                    />
                }
            </main>
        </>
    }
}

/// A callback that dispatches an action, and keeps its identity between renders.
#[hook]
fn use_action<T>(dispatch: &Callback<Action>, action: fn(T) -> Action) -> Callback<T>
where
    T: 'static,
{
    use_callback(dispatch.clone(), move |value, dispatch| dispatch.emit(action(value)))
}

/// Not an effect, which would wait for the render. This way the worker runs while the page renders.
#[hook]
fn use_analysis(input: Shared<Snapshot>, dispatch: Callback<Action>) {
    use_memo(input, move |input| {
        let analyzed = input.clone();
        engine::request(Task::Analyze, input.clone(), move |result| {
            dispatch.emit(Action::Receive(analyzed, result))
        });
    });
}

/// `web/ts/splitters.ts` moves it.
fn splitter(orientation: &'static str, label: &'static str, percent: u8) -> Html {
    html!(<div class="splitter" role="separator" tabindex="0" aria-orientation={orientation} aria-label={label} aria-valuenow={percent.to_string()} />)
}
