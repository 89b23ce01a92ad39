//! The address bar and the browser's history. An entry holds only the id of its workspace, never any text.

use gloo::utils::window;

use crate::workspace::EntryId;

pub fn entry() -> Option<EntryId> {
    Some(window().history().ok()?.state().ok()?.as_f64()? as EntryId)
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

pub fn link_to(fragment: &str) -> String {
    let address = window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    if fragment.is_empty() { page.to_owned() } else { format!("{page}#{fragment}") }
}

/// Gives the current entry, or a new one, its id and its address.
pub fn show(id: EntryId, fragment: &str, is_new: bool) {
    let Ok(history) = window().history() else { return };
    let (state, url) = ((id as f64).into(), link_to(fragment));
    // A browser can refuse, such as for a very long link. Undo and the draft don't depend on this.
    let _ = match is_new {
        true => history.push_state_with_url(&state, "", Some(&url)),
        false => history.replace_state_with_url(&state, "", Some(&url)),
    };
}
