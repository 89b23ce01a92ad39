//! Bindings to the JavaScript in `web/ts/main.ts`.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Worker};

#[wasm_bindgen(js_namespace = kubeargsHost)]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &Element,
        label: &str,
        placeholder: &str,
        on_edit: JsValue,
        on_cursor: JsValue,
        on_undo: JsValue,
        suggest: JsValue,
    ) -> Editor;

    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, file_id: u32, text: &str);

    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, name: &str);

    #[wasm_bindgen(method, js_name = setDiagnostics)]
    pub fn set_diagnostics(this: &Editor, json: &str, file: &str);

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor, location_json: &str);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> Worker;

    pub fn download(name: &str, content: &[u8]);

    pub fn copy(text: &str, done: JsValue);

    #[wasm_bindgen(js_name = focusLater)]
    pub fn focus_later(id: &str);

    #[wasm_bindgen(js_name = scrollToCurrentFlag)]
    pub fn scroll_to_current_flag();

    #[wasm_bindgen(js_name = scrollToCurrentTab)]
    pub fn scroll_to_current_tab();
}
