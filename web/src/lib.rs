//! The kubeargs page. One wasm module serves both the page and its worker.

mod address;
mod commands;
mod components;
mod engine;
mod examples;
mod files;
mod host;
mod language;
mod markdown;
mod place;
mod protocol;
mod shared;
mod state;
mod storage;
mod workspace;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn start() {
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        yew::Renderer::<components::App>::with_root(root).render();
    }
}

/// The worker's entry point. The request and the response are both JSON.
#[wasm_bindgen]
pub fn respond(request: &str) -> String {
    serde_json::from_str(request).map_or_else(|_| String::new(), protocol::respond)
}
