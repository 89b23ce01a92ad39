//! The page's parts. The root owns the state, and each part reads it through a `Page`.

mod app;
mod editor;
mod encryption;
mod files;
mod flag_list;
mod flags;
mod problems;
mod toolbar;
mod widgets;

use kubeargs_core::{Location, Options};
use wasm_bindgen::prelude::Closure;
use yew::prelude::*;

use crate::host;
use crate::protocol::to_json;
use crate::state::{Action, State};
pub use app::App;

#[derive(Clone, PartialEq)]
pub struct Page {
    pub state: UseReducerHandle<State>,
    editor: Option<host::Editor>,
}

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub page: Page,
}

impl Page {
    /// A callback that dispatches an action.
    pub fn on<Event>(&self, action: impl Fn(Event) -> Action + 'static) -> Callback<Event> {
        let dispatcher = self.state.dispatcher();
        Callback::from(move |event| dispatcher.dispatch(action(event)))
    }

    pub fn set_option<Event>(&self, change: impl Fn(&mut Options, Event) + 'static) -> Callback<Event> {
        let options = self.state.input.options.clone();
        self.on(move |event| {
            let mut options = options.clone();
            change(&mut options, event);
            Action::SetOptions(options)
        })
    }

    pub fn go_to(&self, location: &Location) -> Callback<MouseEvent> {
        let (editor, location) = (self.editor.clone(), location.clone());
        Callback::from(move |_| editor.iter().for_each(|editor| editor.reveal(&to_json(&location))))
    }

    /// Changes the text as one step that undo takes back.
    pub fn set_text(&self, text: &str) {
        self.editor.iter().for_each(|editor| editor.set_text(text));
    }

    pub fn load(&self, text: &str, notice: String) {
        self.state.dispatch(Action::StartOver);
        self.set_text(text);
        self.notify(notice);
    }

    pub fn notify(&self, notice: impl Into<String>) {
        self.state.dispatch(Action::Notify(Some(notice.into())));
    }

    pub fn copy(&self, text: &str, what: &'static str) {
        let page = self.clone();
        let done = move |copied: bool| {
            page.notify(if copied {
                format!("Copied {what}.")
            } else {
                "The browser refused to copy.".to_owned()
            });
        };
        host::copy(text, Closure::once_into_js(done));
    }
}
