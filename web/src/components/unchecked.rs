//! The list of what a result says nothing about.

use kubeargs_core::{Location, Unchecked};
use yew::prelude::*;

use super::hooks::use_paging;
use super::widgets::{go_to, prose};

#[derive(PartialEq, Properties)]
pub struct UncheckedListProps {
    pub unchecked: Vec<Unchecked>,
    pub on_go_to: Callback<Location>,
}

#[function_component]
pub fn UncheckedList(UncheckedListProps { unchecked, on_go_to }: &UncheckedListProps) -> Html {
    let (limit, more) = use_paging(unchecked.len());
    let item = |Unchecked { location, what, .. }: &Unchecked| {
        let line = format!("line {}", location.line);
        html!(<li><button class="link" onclick={go_to(location, on_go_to)}>{line}</button>{": "}{prose(what)}</li>)
    };
    html! {
        <details class="unchecked" open=true>
            <summary>{"Not checked"}</summary>
            <ul>{for unchecked.iter().take(limit).map(item)}</ul>
            {more}
        </details>
    }
}
