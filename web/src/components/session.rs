//! Saves the tab's draft, and opens the link in the address bar.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use kubeargs_core::{LinkError, Snapshot};
use yew::prelude::*;

use crate::examples::EXAMPLES;
use crate::shared::Shared;
use crate::state::Replacement;
use crate::storage;

const SAVE_DELAY_MS: u32 = 300;

pub fn initial_input() -> Snapshot {
    storage::load().map_or_else(|| EXAMPLES[0].snapshot(), |draft| draft.snapshot)
}

/// Opens the link once the editor is ready. It replaces the draft, so that opening it can be undone.
#[hook]
pub fn use_link_in_address(is_ready: bool, on_open: Callback<Replacement>, on_error: Callback<String>) {
    let draft_fragment = use_memo((), |()| storage::load().map(|draft| draft.fragment));
    use_effect_with(is_ready, move |is_ready| {
        if *is_ready && *draft_fragment != Some(storage::fragment()) {
            open_link(&on_open, &on_error);
        }
        let listener = is_ready
            .then(|| EventListener::new(&window(), "hashchange", move |_| open_link(&on_open, &on_error)));
        move || drop(listener)
    });
}

/// Saves the input when typing pauses, and when the user leaves the page.
#[hook]
pub fn use_draft(input: Shared<Snapshot>, on_error: Callback<String>) {
    let has_warned = use_memo((), |()| Cell::new(false));
    use_effect_with(input, move |input| {
        let input = input.clone();
        let save = Rc::new(move || {
            if storage::save(&input).is_err() && !has_warned.replace(true) {
                on_error.emit("The browser couldn't save this config, so a reload will lose it. Download a copy to keep it.".into());
            }
        });
        let save_on_leave = save.clone();
        let pending = (
            Timeout::new(SAVE_DELAY_MS, move || save()),
            EventListener::new(&window(), "pagehide", move |_| save_on_leave()),
        );
        move || drop(pending)
    });
}

fn open_link(on_open: &Callback<Replacement>, on_error: &Callback<String>) {
    let fragment = storage::fragment();
    if fragment.is_empty() {
        return;
    }
    match Snapshot::from_fragment(&fragment) {
        Ok(snapshot) => on_open.emit(Replacement::all(snapshot, "Opened the shared link.")),
        Err(error) => {
            let advice = match error {
                LinkError::Newer => {
                    "Reload to update kubeargs, or open the link on the site that created it."
                }
                _ => "Ask the sender for a new one.",
            };
            on_error.emit(format!(
                "Couldn't open the link: {error}. {advice} The config below is not from the link."
            ));
        }
    }
}
