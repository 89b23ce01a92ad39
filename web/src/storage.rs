//! What outlives a reload: this tab's draft, and the link in the address.
//!
//! The draft may hold secrets, so it goes into the tab's session storage and nowhere else.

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
    /// The address's fragment when the draft was saved. While that stands, the draft is the newer of the two.
    pub fragment: String,
}

pub fn load() -> Option<Draft<Snapshot>> {
    serde_json::from_str(&window().session_storage().ok()??.get_item(KEY).ok()??).ok()
}

/// Whether it worked. If not, no older draft is left to come back in its place.
pub fn save(snapshot: &Snapshot) -> bool {
    let Ok(Some(storage)) = window().session_storage() else { return false };
    storage
        .set_item(KEY, &to_json(&Draft { snapshot, fragment: fragment() }))
        .inspect_err(|_| _ = storage.remove_item(KEY))
        .is_ok()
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
    // The link is on show in the dialog too, so a refusal loses nothing.
    let _ = window().history().and_then(|history| {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}")))
    });
}
