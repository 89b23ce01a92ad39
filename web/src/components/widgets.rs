//! Small pieces that several parts use.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::Closure;
use web_sys::{
    HtmlDetailsElement, HtmlDialogElement, HtmlElement, HtmlInputElement, HtmlSelectElement, Node,
};
use yew::prelude::*;

use crate::host;

/// Text between backticks is code. Nothing is ever read as markup.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { html!(<code>{part}</code>) } else { html!({ part }) }
    };
    text.split('`').enumerate().map(part).collect()
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn selected_value(event: &Event) -> String {
    event.target_unchecked_into::<HtmlSelectElement>().value()
}

pub fn typed_value(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub label: AttrValue,
    pub children: Html,
}

/// A drop-down that closes on Escape, on a click outside, and on any button inside.
#[function_component]
pub fn Menu(MenuProps { label, children }: &MenuProps) -> Html {
    let details = use_node_ref();
    use_effect_with(details.clone(), |details| {
        let details = details.cast::<HtmlDetailsElement>();
        let listener = EventListener::new(&gloo::utils::document(), "click", move |event| {
            let (Some(details), Some(target)) = (&details, event.target()) else { return };
            let on_button =
                target.dyn_ref::<HtmlElement>().is_some_and(|it| matches!(it.closest("button"), Ok(Some(_))));
            if !details.contains(target.dyn_ref::<Node>()) {
                details.set_open(false);
            } else if on_button {
                close(details);
            }
        });
        move || drop(listener)
    });
    let opened = details.clone();
    let onkeydown = move |event: KeyboardEvent| {
        opened.cast().filter(|_| event.key() == "Escape").iter().for_each(close);
    };
    html! {
        <details class="menu" ref={details} {onkeydown}>
            <summary>{label}</summary>
            <div class="menu-body">{children.clone()}</div>
        </details>
    }
}

fn close(details: &HtmlDetailsElement) {
    details.set_open(false);
    if let Some(summary) = details.first_element_child() {
        // Focus is a courtesy, and failing to move it harms nothing.
        let _ = summary.unchecked_into::<HtmlElement>().focus();
    }
}

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    pub children: Html,
}

/// Open for as long as it is drawn. The browser keeps the focus inside, and gives it back.
#[function_component]
pub fn Dialog(DialogProps { title, on_close, children }: &DialogProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal())
    });
    let opened = dialog.clone();
    html! {
        <dialog ref={dialog} aria-label={title} onclose={on_close.reform(drop)}>
            <div class="pane-head">
                <h2>{prose(title)}</h2>
                <span class="spacer" />
                <button class="quiet" aria-label="Close" onclick={move |_| opened.cast().iter().for_each(HtmlDialogElement::close)}>{"✕"}</button>
            </div>
            <div class="dialog-body">{children.clone()}</div>
        </dialog>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyButtonProps {
    pub label: AttrValue,
    /// For screen readers, where the label alone says too little.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    pub text: AttrValue,
}

#[function_component]
pub fn CopyButton(CopyButtonProps { label, name, text }: &CopyButtonProps) -> Html {
    const SHOWN_MS: u32 = 2000;
    let outcome = use_state(|| "");
    let (text, setter) = (text.clone(), outcome.setter());
    let onclick = move |_| {
        let setter = setter.clone();
        let done = move |copied: bool| {
            setter.set(if copied { "Copied" } else { "The browser refused to copy" });
            Timeout::new(SHOWN_MS, move || setter.set("")).forget();
        };
        host::copy(&text, Closure::once_into_js(done));
    };
    html!(<><button aria-label={name} {onclick}>{label}</button><span class="copied" role="status">{*outcome}</span></>)
}
