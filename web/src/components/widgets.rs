//! Small pieces that several parts use.

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDetailsElement, HtmlElement, HtmlInputElement, HtmlSelectElement, Node};
use yew::prelude::*;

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

/// Shows a long list a page at a time. Gives how many rows to draw, and the button for more.
#[hook]
pub fn use_paging(total: usize) -> (usize, Html) {
    const PAGE: usize = 200;
    let shown = use_state(|| PAGE);
    let limit = *shown;
    let more = html! {
        if total > limit {
            <button class="more" onclick={move |_| shown.set(limit + PAGE)}>
                {format!("Show more ({} left)", total - limit)}
            </button>
        }
    };
    (limit, more)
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
