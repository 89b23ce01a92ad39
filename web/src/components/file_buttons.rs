//! Opening, dropping and downloading files.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::file::FileList;
use kubeargs_core::Snapshot;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::widgets::count;
use crate::language::Language;
use crate::shared::Shared;
use crate::state::Replacement;
use crate::{files, host};

#[derive(PartialEq, Properties)]
pub struct FileButtonsProps {
    pub input: Shared<Snapshot>,
    pub language: Language,
    pub on_open: Callback<Replacement>,
    pub on_error: Callback<String>,
}

#[function_component]
pub fn FileButtons(FileButtonsProps { input, language, on_open, on_error }: &FileButtonsProps) -> Html {
    let on_files = use_callback((on_open.clone(), on_error.clone()), |files, (on_open, on_error)| {
        spawn_local(open(files, on_open.clone(), on_error.clone()));
    });
    use_file_drop(on_files.clone());

    let picker = use_node_ref();
    let show_picker = {
        let picker = picker.clone();
        move |_| picker.cast().iter().for_each(HtmlElement::click)
    };
    let onchange = move |event: Event| {
        let picker = event.target_unchecked_into::<HtmlInputElement>();
        if let Some(files) = picker.files() {
            on_files.emit(files.into());
        }
        // Otherwise choosing the same file again would fire no event.
        picker.set_value("");
    };
    let (input, file_name) = (input.clone(), language.default_file_name());
    html! {
        <>
            <input ref={picker} type="file" multiple=true hidden=true {onchange} />
            <button class="quiet" onclick={show_picker}>{"Open"}</button>
            <button class="quiet" onclick={move |_| host::download(file_name, &input.text)}>{"Download"}</button>
        </>
    }
}

/// Accepts files that are dropped anywhere on the page.
#[hook]
fn use_file_drop(on_files: Callback<FileList>) {
    use_effect_with(on_files, |on_files| {
        // In the capture phase, or the editor would insert the files at the pointer.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listen = |event_type, on_files: Callback<FileList>| {
            EventListener::new_with_options(&gloo::utils::window(), event_type, options, move |event| {
                let Some(transfer) = event.dyn_ref().and_then(DragEvent::data_transfer) else { return };
                if let Some(files) =
                    transfer.files().filter(|_| transfer.types().includes(&"Files".into(), 0))
                {
                    event.prevent_default();
                    event.stop_propagation();
                    on_files.emit(files.into());
                }
            })
        };
        // The browser allows a drop only if `dragover` is cancelled too.
        let listeners = [listen("dragover", Callback::noop()), listen("drop", on_files.clone())];
        move || drop(listeners)
    });
}

async fn open(chosen: FileList, on_open: Callback<Replacement>, on_error: Callback<String>) {
    if chosen.is_empty() {
        return;
    }
    let sources = files::read(&chosen).await;
    if sources.is_empty() {
        return on_error
            .emit("Nothing could be read. If you dropped a folder, drop the files in it instead.".into());
    }
    let mut notice = format!("Opened {}.", count(sources.len(), "file"));
    if sources.len() < chosen.len() {
        notice += &format!(" Skipped {} that couldn't be read.", chosen.len() - sources.len());
    }
    let mut input = Snapshot::default();
    input.text = files::join(&sources);
    on_open.emit(Replacement::all(input, notice));
}
