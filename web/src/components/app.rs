use yew::prelude::*;

use super::Page;
use super::editor::EditorPane;
use super::flags::Flags;
use super::problems::Problems;
use super::toolbar::Toolbar;
use crate::engine;
use crate::examples::EXAMPLES;
use crate::protocol::{Input, Request};
use crate::state::{Action, State};

#[function_component]
pub fn App() -> Html {
    let state = use_reducer(|| State::new(Input { text: EXAMPLES[0].text.to_owned(), ..Input::default() }));
    let editor = use_state(|| None);
    let page = Page { state: state.clone(), editor: (*editor).clone() };

    let dispatcher = state.dispatcher();
    use_effect_with(state.input.clone(), move |input| {
        let asked = input.clone();
        engine::ask(Request::Analyze((**input).clone()), move |outcome| {
            dispatcher.dispatch(Action::Receive(asked, outcome))
        });
    });

    html! {
        <>
            <Toolbar page={page.clone()} />
            <div role="status">
                if let Some(notice) = &state.notice {
                    <p class="notice">
                        <span>{&**notice}</span>
                        <button class="quiet" aria-label="Dismiss" onclick={page.on(|_| Action::Notify(None))}>{"×"}</button>
                    </p>
                }
            </div>
            <main>
                <div class="input">
                    <EditorPane page={page.clone()} on_ready={Callback::from(move |ready| editor.set(Some(ready)))} />
                    <Problems page={page.clone()} />
                </div>
                <Flags {page} />
            </main>
        </>
    }
}
