//! Small pieces that several components use.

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

pub fn typed_value(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    /// For a visible `<label>` to refer to.
    #[prop_or_default]
    pub id: Option<AttrValue>,
    /// For screen readers, if there is no visible label.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    pub value: AttrValue,
    pub on_change: Callback<String>,
    pub children: Html,
}

#[function_component]
pub fn Select(SelectProps { id, name, value, on_change, children }: &SelectProps) -> Html {
    let select = use_node_ref();
    // Browsers ignore the `selected` attribute on an option that the user has picked before.
    use_effect({
        let (select, value) = (select.clone(), value.clone());
        move || {
            if let Some(select) = select.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    let onchange =
        on_change.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html!(<select ref={select} {id} aria-label={name} {onchange}>{children.clone()}</select>)
}

/// The value of a `Select` whose option for "not chosen" has an empty value.
pub fn value_or_empty(chosen: Option<impl ToString>) -> String {
    chosen.map(|chosen| chosen.to_string()).unwrap_or_default()
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    /// Of the button that opens it.
    #[prop_or_default]
    pub id: Option<AttrValue>,
    pub label: AttrValue,
    pub children: Html,
}

/// A drop-down that closes on Escape, on a click outside, and on any button inside.
#[function_component]
pub fn Menu(MenuProps { id, label, children }: &MenuProps) -> Html {
    let details = use_node_ref();
    use_effect_with(details.clone(), |details| {
        let details = details.cast::<HtmlDetailsElement>();
        let listener = EventListener::new(&gloo::utils::document(), "click", move |event| {
            let (Some(details), Some(target)) = (&details, event.target()) else { return };
            let on_button = target
                .dyn_ref::<HtmlElement>()
                .is_some_and(|element| matches!(element.closest("button"), Ok(Some(_))));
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
        if event.key() == "Escape" {
            opened.cast().iter().for_each(close);
        }
    };
    html! {
        <details class="menu" ref={details} {onkeydown}>
            <summary {id}><span class="clipped">{label}</span></summary>
            <div class="menu-body">{children.clone()}</div>
        </details>
    }
}

pub fn menu_item(title: &str, detail: &str, onclick: Callback<MouseEvent>) -> Html {
    html!(<button class="menu-item" {onclick}><strong>{title}</strong><span class="muted">{prose(detail)}</span></button>)
}

fn close(details: &HtmlDetailsElement) {
    details.set_open(false);
    if let Some(summary) = details.first_element_child() {
        // It does no harm if the focus can't be moved.
        let _ = summary.unchecked_into::<HtmlElement>().focus();
    }
}

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    pub children: Html,
}

/// Open for as long as it is rendered. The browser traps the focus, and restores it on close.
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
    /// For screen readers, if the label alone is unclear.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    pub text: AttrValue,
    #[prop_or_default]
    pub on_copy: Callback<()>,
}

#[function_component]
pub fn CopyButton(CopyButtonProps { label, name, text, on_copy }: &CopyButtonProps) -> Html {
    const SHOWN_MS: u32 = 2000;
    let outcome = use_state(|| "");
    let (text, on_copy, setter) = (text.clone(), on_copy.clone(), outcome.setter());
    let onclick = move |_| {
        on_copy.emit(());
        let setter = setter.clone();
        let done = move |copied: bool| {
            setter.set(if copied { "Copied" } else { "The browser blocked copying" });
            Timeout::new(SHOWN_MS, move || setter.set("")).forget();
        };
        host::copy(&text, Closure::once_into_js(done));
    };
    html!(<><button aria-label={name} {onclick}>{label}</button><span class="copied" role="status">{*outcome}</span></>)
}
