//! What `web/ts/main.ts` offers.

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
    pub fn set_language(this: &Editor, is_hcl: bool);

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, location_json: &str);

    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> Worker;

    /// `opened` gets the names and the bytes of the files, as two arrays.
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files(opened: &JsValue);

    #[wasm_bindgen(js_name = onDrop)]
    pub fn on_drop(opened: &JsValue);

    pub fn download(name: &str, text: &str);

    pub fn copy(text: &str, done: JsValue);

    #[wasm_bindgen(js_name = scrollToLitFlag)]
    pub fn scroll_to_lit_flag();
}
