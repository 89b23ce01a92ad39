//! Opening, dropping and downloading files.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::file::FileList;
use kubeargs_core::Report;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::Dispatch;
use crate::language::Language;
use crate::shared::Shared;
use crate::state::Action;
use crate::workspace::{File, Opened};
use crate::{files, host};

/// Files, and the action that takes them once they are read.
type Chosen = (FileList, fn(Opened) -> Action);

#[derive(PartialEq, Properties)]
pub struct FileButtonsProps {
    pub files: Vec<File>,
    pub shown: usize,
    pub report: Option<Shared<Report>>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn FileButtons(FileButtonsProps { files, shown, report, dispatch }: &FileButtonsProps) -> Html {
    let on_files =
        use_callback(dispatch.clone(), |chosen, dispatch| spawn_local(open(chosen, dispatch.clone())));
    use_file_drop(on_files.clone());

    let picker = use_node_ref();
    let show_picker = {
        let picker = picker.clone();
        move |_| picker.cast().iter().for_each(HtmlElement::click)
    };
    let onchange = move |event: Event| {
        let picker = event.target_unchecked_into::<HtmlInputElement>();
        if let Some(files) = picker.files() {
            on_files.emit((files.into(), Action::OpenFiles));
        }
        // Otherwise choosing the same file again would fire no event.
        picker.set_value("");
    };
    let save = |files: &[File]| {
        let (files, report) = (files.to_vec(), report.clone());
        move |_| files.iter().for_each(|file| download(file, report.as_deref()))
    };
    html! {
        <div class="file-buttons">
            <input ref={picker} type="file" multiple=true hidden=true {onchange} />
            <button class="quiet" onclick={show_picker}>{"Open"}</button>
            <button class="quiet" title={format!("Download {}", files[*shown].name)} onclick={save(&files[*shown..=*shown])}>{"Download"}</button>
            if files.len() > 1 { <button class="quiet" onclick={save(files)}>{"Download all"}</button> }
        </div>
    }
}

fn download(file: &File, report: Option<&Report>) {
    let name = match file.is_untitled() {
        true => &format!("{}.{}", file.name, Language::of(&file.name, report).extension()),
        false => &file.name,
    };
    host::download(name, file.content());
}

/// Accepts files that are dropped anywhere on the page.
#[hook]
fn use_file_drop(on_files: Callback<Chosen>) {
    use_effect_with(on_files, |on_files| {
        // In the capture phase, or the editor would insert the files at the pointer.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listen = |event_type, on_files: Callback<Chosen>| {
            EventListener::new_with_options(&gloo::utils::window(), event_type, options, move |event| {
                let Some(transfer) = event.dyn_ref().and_then(DragEvent::data_transfer) else { return };
                if let Some(files) =
                    transfer.files().filter(|_| transfer.types().includes(&"Files".into(), 0))
                {
                    event.prevent_default();
                    event.stop_propagation();
                    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
                    let is_second_side =
                        target.is_some_and(|own| matches!(own.closest(".compare"), Ok(Some(_))));
                    on_files.emit((
                        files.into(),
                        if is_second_side { Action::OpenSecondSide } else { Action::OpenFiles },
                    ));
                }
            })
        };
        // The browser allows a drop only if `dragover` is cancelled too.
        let listeners = [listen("dragover", Callback::noop()), listen("drop", on_files.clone())];
        move || drop(listeners)
    });
}

async fn open((chosen, action): Chosen, dispatch: Dispatch) {
    if !chosen.is_empty() {
        dispatch.emit(action(files::read(&chosen).await));
    }
}
