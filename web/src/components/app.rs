use yew::prelude::*;

use super::Page;
use super::compare::Compare;
use super::editor::EditorPane;
use super::flags::Flags;
use super::problems::Problems;
use super::session::{first_input, use_session};
use super::toolbar::Toolbar;
use super::widgets::prose;
use crate::engine;
use crate::protocol::Task;
use crate::state::{Action, Notice, State};

#[function_component]
pub fn App() -> Html {
    let state = use_reducer(|| State::new(first_input()));
    let editor = use_state(|| None);
    let page = Page { state: state.clone(), editor: (*editor).clone() };
    use_session(page.clone());

    let dispatcher = state.dispatcher();
    // Not an effect, which would wait for the render. This way the worker runs beside it.
    use_memo(state.input.clone(), move |input| {
        let asked = input.clone();
        engine::ask((Task::Analyze, input.clone()), move |outcome| {
            dispatcher.dispatch(Action::Receive(asked, outcome))
        });
    });

    html! {
        <>
            <Toolbar page={page.clone()} />
            <div role="status">{state.notice.as_ref().map(|one| notice(&page, one)).unwrap_or_default()}</div>
            <main>
                <div class="input">
                    <EditorPane page={page.clone()} on_ready={Callback::from(move |ready| editor.set(Some(ready)))} />
                    {splitter("horizontal", "Height of the editor", 62)}
                    <Problems page={page.clone()} />
                </div>
                {splitter("vertical", "Width of the editor", 50)}
                if state.input.comparison.is_some() { <Compare {page} /> } else { <Flags {page} state={(*state).clone()} /> }
            </main>
        </>
    }
}

fn notice(page: &Page, notice: &Notice) -> Html {
    let undo = notice.undo.clone().map(|earlier| {
        let page = page.clone();
        html!(<button class="link" onclick={move |_| page.replace((*earlier).clone(), "Undone.")}>{"Undo"}</button>)
    });
    html! {
        <p class={classes!("notice", notice.is_error.then_some("error"))}>
            <span>{prose(&notice.text)}</span>
            {undo.unwrap_or_default()}
            <button class="quiet" aria-label="Dismiss" onclick={page.on(|_| Action::Notify(None))}>{"✕"}</button>
        </p>
    }
}

/// `web/ts/splitters.ts` moves it.
fn splitter(orientation: &'static str, label: &'static str, percent: u8) -> Html {
    html!(<div class="splitter" role="separator" tabindex="0" aria-orientation={orientation} aria-label={label} aria-valuenow={percent.to_string()} />)
}
