//! Keeps the tab's draft, and opens the link in the address.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use kubeargs_core::{LinkError, Snapshot};
use yew::prelude::*;

use super::Page;
use crate::examples::EXAMPLES;
use crate::storage;

const SAVE_AFTER_MS: u32 = 300;

pub fn first_input() -> Snapshot {
    storage::load().map_or_else(|| EXAMPLES[0].snapshot(), |draft| draft.snapshot)
}

#[hook]
pub fn use_session(page: Page) {
    // A link opens on top of the draft, so that opening it can be undone.
    let (opener, seen) = (page.clone(), use_memo((), |()| storage::load().map(|draft| draft.fragment)));
    use_effect_with(page.editor.is_some(), move |is_ready| {
        if *is_ready && *seen != Some(storage::fragment()) {
            open_link(&opener);
        }
        let listener =
            is_ready.then(|| EventListener::new(&window(), "hashchange", move |_| open_link(&opener)));
        move || drop(listener)
    });

    let has_complained = use_memo((), |()| Cell::new(false));
    use_effect_with(page.state.input.clone(), move |input| {
        let input = input.clone();
        let save = Rc::new(move || {
            let has_failed = !storage::save(&input);
            if has_failed && !has_complained.replace(true) {
                page.complain(
                    "The browser can't keep this text, so a reload would lose it. Download it to be safe.",
                );
            }
        });
        let on_leaving = save.clone();
        let waiting = (
            Timeout::new(SAVE_AFTER_MS, move || save()),
            EventListener::new(&window(), "pagehide", move |_| on_leaving()),
        );
        move || drop(waiting)
    });
}

fn open_link(page: &Page) {
    let fragment = storage::fragment();
    match Snapshot::from_fragment(&fragment) {
        _ if fragment.is_empty() => {}
        Ok(snapshot) => page.replace(snapshot, "Opened the shared link."),
        Err(error) => {
            let advice = if error == LinkError::Newer {
                "Reload to get that release, or open the link where it was made."
            } else {
                "Ask for it again."
            };
            page.complain(format!(
                "The link was not opened, because {error}. {advice} The text below is not from the link."
            ));
        }
    }
}
