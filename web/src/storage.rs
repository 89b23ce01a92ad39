//! What survives a reload: this tab's draft, and the link in the address bar.
//!
//! The draft may contain secrets, so it goes into the tab's session storage and nowhere else.

use gloo::utils::window;
use kubeargs_core::Snapshot;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::protocol::to_json;

/// `docs/links.md` describes the format. Later releases must still read it.
const KEY: &str = "kubeargs.draft.v1";

#[derive(Serialize, Deserialize)]
pub struct Draft<T> {
    pub snapshot: T,
    /// The URL fragment when the draft was saved. If it hasn't changed, the draft is newer than the link.
    pub fragment: String,
}

pub fn load() -> Option<Draft<Snapshot>> {
    serde_json::from_str(&window().session_storage().ok()??.get_item(KEY).ok()??).ok()
}

/// Session storage is full or disabled.
pub struct SaveError;

/// On failure it deletes the older draft, so that a reload doesn't bring back outdated text.
pub fn save(snapshot: &Snapshot) -> Result<(), SaveError> {
    let Ok(Some(storage)) = window().session_storage() else { return Err(SaveError) };
    storage.set_item(KEY, &to_json(&Draft { snapshot, fragment: fragment() })).map_err(|_| {
        let _ = storage.remove_item(KEY);
        SaveError
    })
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

pub fn link_to(fragment: &str) -> String {
    format!(
        "{}#{fragment}",
        window().location().href().unwrap_or_default().split('#').next().unwrap_or_default()
    )
}

pub fn show_in_address(fragment: &str) {
    // The dialog shows the link too, so it is fine if the browser rejects this.
    let _ = window().history().and_then(|history| {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}")))
    });
}
