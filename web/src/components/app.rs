//! The root component: it owns the state, and gives each pane its part.

use kubeargs_core::Snapshot;
use yew::prelude::*;

use super::Dispatch;
use super::compare::Compare;
use super::file_pane::file_pane;
use super::flags::Flags;
use super::header::header;
use super::links::Links;
use super::notices::{SlowCheck, notices};
use super::problems::Problems;
use super::release_strip::ReleaseStrip;
use super::session::{arrival, use_session};
use super::settings::settings;
use crate::commands::Selection;
use crate::engine;
use crate::protocol::Task;
use crate::shared::Shared;
use crate::state::{Action, State};

#[function_component]
pub fn App() -> Html {
    let state = use_reducer(|| State::new(arrival()));
    // It keeps its identity between renders, so a pane is redrawn only when its data changes.
    let dispatch = &use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    use_session(&state, dispatch);
    use_analysis(state.input.clone(), dispatch.clone());

    let State { workspace, input, results, .. } = &*state;
    let links = &Links { names_files: workspace.files.len() > 1, dispatch: dispatch.clone() };
    html! {
        <>
            {header(&state, dispatch)}
            {notices(&state, dispatch)}
            <main>
                <div class="input">
                    {file_pane(&state, dispatch)}
                    {splitter("horizontal", "Editor height", 62)}
                    <Problems {input} report={results.latest.clone()} worker_error={results.error} {links} />
                </div>
                {splitter("vertical", "Editor width", 50)}
                <div class="output">
                    {settings(&state, dispatch)}
                    // Their keys drop the results of the previous workspace.
                    <><ReleaseStrip key={state.generation} {input} {dispatch} /></>
                    if workspace.is_comparing {
                        <Compare key={state.generation} {input} {links} />
                    } else {
                        <Flags
                            shown={results.flags.clone()}
                            selection={state.command().map(Selection::of)}
                            encryption={results.encryption.clone()}
                            shows_encryption={state.shows_encryption()}
                            is_loading={results.input.is_none()}
                            unfolds_defaults={workspace.view.unfolds_defaults}
                            cursor={state.cursor()}
                            {links}
                        />
                    }
                </div>
                <SlowCheck is_checking={state.is_checking()} />
            </main>
        </>
    }
}

/// Not an effect, which would wait for the render. This way the worker runs while the page renders.
#[hook]
fn use_analysis(input: Shared<Snapshot>, dispatch: Dispatch) {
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
