//! Opening, dropping and downloading files.

use js_sys::{Array, Uint8Array};
use kubeargs_core::Source;
use wasm_bindgen::prelude::{Closure, JsValue};
use yew::prelude::*;

use super::widgets::count;
use super::{Page, PageProps};
use crate::host;

#[function_component]
pub fn FileButtons(PageProps { page }: &PageProps) -> Html {
    let opened = use_memo(page.editor.clone(), |_| opener(page.clone()));
    use_effect_with(page.editor.clone(), {
        let opened = opened.clone();
        move |editor| editor.iter().for_each(|_| host::on_drop(&opened))
    });
    let state = page.state.clone();
    let download =
        move |_| host::download(if state.is_hcl() { "cluster.tf" } else { "config.yaml" }, &state.input.text);
    html! {
        <>
            <button class="quiet" onclick={move |_| host::choose_files(&opened)}>{"Open"}</button>
            <button class="quiet" onclick={download}>{"Download"}</button>
        </>
    }
}

fn opener(page: Page) -> JsValue {
    let open = move |names: Array, contents: Array| {
        let source = |(name, bytes): (JsValue, JsValue)| {
            Source::from_bytes(name.as_string().unwrap_or_default(), &Uint8Array::from(bytes).to_vec())
        };
        let sources: Vec<Source> = names.iter().zip(contents.iter()).map(source).collect();
        match sources.is_empty() {
            true => page.complain("Nothing could be read. Drop files, and not a folder."),
            false => page.load(&as_one_text(&sources), format!("Opened {}.", count(sources.len(), "file"))),
        }
    };
    Closure::<dyn Fn(Array, Array)>::new(open).into_js_value()
}

/// YAML and HCL can share one text only in fences.
fn as_one_text(sources: &[Source]) -> String {
    let text = |source: &Source| source.text().trim_start_matches('\u{feff}').to_owned();
    let terraform = sources.iter().filter(|source| source.name().ends_with(".tf")).count();
    let (open, close) = match terraform {
        _ if sources.len() == 1 => return text(&sources[0]),
        0 => ("---\n", ""),
        all if all == sources.len() => ("", "\n"),
        _ => ("````\n", "````\n"),
    };
    let part = |source: &Source| {
        format!(
            "{open}# {}\n{}\n{close}",
            source.name().replace(char::is_control, " "),
            text(source).trim_end()
        )
    };
    sources.iter().map(part).collect()
}
