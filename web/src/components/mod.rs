//! The page's parts. The root owns the state, and each part reads it through a `Page`.

mod app;
mod changes;
mod compare;
mod convert;
mod editor;
mod encryption;
mod files;
mod fix;
mod flag_list;
mod flags;
mod hooks;
mod problems;
mod session;
mod share;
mod toolbar;
mod widgets;

use kubeargs_core::{Location, Options, Snapshot};
use yew::prelude::*;

use crate::host;
use crate::protocol::to_json;
use crate::state::{Action, Notice, Shared, State};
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

    /// Takes the place of what is there, as one step that can be undone.
    pub fn replace(&self, mut input: Snapshot, notice: impl Into<String>) {
        // The editor knows only one kind of line end.
        input.text = input.text.replace("\r\n", "\n").replace('\r', "\n");
        let text = input.text.clone();
        self.state.dispatch(Action::Replace(Shared::new(input), notice.into()));
        self.editor.iter().for_each(|editor| editor.set_text(&text));
    }

    /// The same, keeping the options.
    pub fn replace_text(&self, text: String, notice: impl Into<String>) {
        let mut input = (*self.state.input).clone();
        input.text = text;
        self.replace(input, notice);
    }

    /// The same, with no options.
    pub fn load(&self, text: &str, notice: impl Into<String>) {
        let mut input = Snapshot::default();
        input.text = text.to_owned();
        self.replace(input, notice);
    }

    pub fn complain(&self, text: impl Into<String>) {
        self.state.dispatch(Action::Notify(Some(Notice {
            text: text.into().into(),
            is_error: true,
            undo: None,
        })));
    }
}
