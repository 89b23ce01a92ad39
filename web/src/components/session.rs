//! Keeps the address bar, the browser's history and the tab's storage in step with the state.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use yew::prelude::*;

use super::Dispatch;
use crate::state::{Action, Arrival, State};
use crate::{address, storage};

const SAVE_DELAY_MS: u32 = 300;

pub fn arrival() -> Arrival {
    Arrival {
        stored: storage::load(),
        entry: address::entry(),
        fragment: address::fragment(),
        now: js_sys::Date::now() as u64,
    }
}

#[derive(Default)]
struct Session {
    /// As of the last render.
    state: State,
    dispatch: Dispatch,
    /// Set while a change waits to be saved.
    pending: Option<Timeout>,
    is_incomplete: bool,
}

#[hook]
pub fn use_session(state: &State, dispatch: &Dispatch) {
    let session = use_mut_ref(|| Session { dispatch: dispatch.clone(), ..Session::default() });
    let listening = session.clone();
    use_effect_with((), move |()| {
        let listeners = listen(&listening);
        move || drop(listeners)
    });
    let state = state.clone();
    use_effect_with(state.workspace.clone(), move |_| update(&session, state));
}

fn update(shared: &Rc<RefCell<Session>>, state: State) {
    let mut session = shared.borrow_mut();
    let old = std::mem::replace(&mut session.state, state.clone());
    let (id, fragment) = (state.workspace.entry.id, &state.workspace.fragment);
    if address::entry() != Some(id) || *fragment != old.workspace.fragment {
        address::show(id, fragment, state.pushes != old.pushes);
    }
    if state.earlier == old.earlier {
        let shared = shared.clone();
        session.pending = Some(Timeout::new(SAVE_DELAY_MS, move || shared.borrow_mut().save_pending()));
    } else {
        session.pending = None;
        session.save_all();
    }
}

fn listen(session: &Rc<RefCell<Session>>) -> Vec<EventListener> {
    let on = |target: &web_sys::EventTarget,
              name: &'static str,
              handle: fn(&mut Session, &Event) -> Option<Action>| {
        let (session, options) = (session.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(target, name, options, move |event| {
            let action = handle(&mut session.borrow_mut(), event);
            let dispatch = session.borrow().dispatch.clone();
            action.into_iter().for_each(|action| dispatch.emit(action));
        })
    };
    let arrive = |session: &mut Session, _: &Event| {
        let has_moved = address::entry() != Some(session.state.workspace.entry.id)
            || address::fragment() != session.state.workspace.fragment;
        has_moved.then(|| Action::Arrive(arrival()))
    };
    let save = |session: &mut Session, event: &Event| {
        session.save_pending();
        if session.is_incomplete && event.type_() == "beforeunload" {
            event.prevent_default();
        }
        None
    };
    vec![
        on(&window(), "popstate", arrive),
        on(&window(), "pageshow", |_, event| is_from_cache(event).then(|| Action::Arrive(arrival()))),
        on(&window(), "beforeunload", save),
        on(&window(), "pagehide", save),
        on(&document(), "visibilitychange", save),
    ]
}

/// The browser kept the whole page while the user was elsewhere.
fn is_from_cache(event: &Event) -> bool {
    wasm_bindgen::JsCast::unchecked_ref::<web_sys::PageTransitionEvent>(event).persisted()
}

impl Session {
    fn save_pending(&mut self) {
        if self.pending.take().is_some()
            && (self.is_incomplete || !storage::save_draft(&self.state.workspace))
        {
            self.save_all();
        }
    }

    fn save_all(&mut self) {
        let is_incomplete = !storage::save_all(&self.state.workspace, &self.state.earlier);
        if is_incomplete && !self.is_incomplete {
            self.dispatch.emit(Action::Alert(
                "The browser can't store all of your text, so a reload would lose some. Download what you want to keep.",
            ));
        }
        self.is_incomplete = is_incomplete;
    }
}
