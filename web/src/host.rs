//! Bindings to the JavaScript in `web/ts/main.ts`.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Worker};

#[wasm_bindgen(js_namespace = kubeargsHost)]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &Element,
        text: &str,
        on_edit: JsValue,
        on_cursor: JsValue,
        suggest: JsValue,
    ) -> Editor;

    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);

    #[wasm_bindgen(method, js_name = setDiagnostics)]
    pub fn set_diagnostics(this: &Editor, json: &str);

    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, name: &str);

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, location_json: &str);

    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> Worker;

    pub fn download(name: &str, text: &str);

    pub fn copy(text: &str, done: JsValue);

    #[wasm_bindgen(js_name = scrollToCurrentFlag)]
    pub fn scroll_to_current_flag();
}
