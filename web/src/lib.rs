//! The kubeargs page. One wasm module serves both the page and its worker.

mod components;
mod engine;
mod examples;
mod host;
mod markdown;
mod protocol;
mod state;
mod storage;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn start() {
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        yew::Renderer::<components::App>::with_root(root).render();
    }
}

/// The worker's whole job: a request in, its answer out, both as JSON.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    serde_json::from_str(request).map_or_else(|_| String::new(), protocol::answer)
}
