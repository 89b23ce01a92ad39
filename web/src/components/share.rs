//! The Share button and its dialog.

use kubeargs_core::Snapshot;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Dispatch;
use super::hooks::use_worker;
use super::share_preview::preview;
use super::widgets::{CopyButton, Dialog, count};
use crate::address;
use crate::protocol::{Included, SharedLink, Task};
use crate::shared::Shared;
use crate::state::Action;

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub input: Shared<Snapshot>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Share(ShareProps { input, dispatch }: &ShareProps) -> Html {
    let is_open = use_state(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    html! {
        <>
            <button class="primary" onclick={move |_| open.set(true)}>{"Share"}</button>
            if *is_open {
                <Dialog title="Share a link" on_close={move |()| close.set(false)}><Review {input} {dispatch} /></Dialog>
            }
        </>
    }
}

#[function_component]
fn Review(ShareProps { input, dispatch }: &ShareProps) -> Html {
    let included = use_state(Included::default);
    let response = use_worker::<SharedLink>(Task::Share((*included).clone()), input.clone(), 0);
    // The last preview stays until the next one is ready, so that it keeps its focus and its scroll position.
    let shared = match response.latest.as_deref() {
        None => return html!(<p class="muted">{"Creating the link…"}</p>),
        Some(Err(error)) => return html!(<p class="banner error">{error.to_string()}</p>),
        Some(Ok(shared)) => shared,
    };
    let (state, setter) = (included.clone(), included.setter());
    let toggle = Callback::from(move |items: Vec<usize>| state.set(state.with_toggled(&items)));
    let comments = shared.replaced.iter().enumerate().filter(|(_, item)| item.is_comment);
    let comments: Vec<usize> = comments.map(|(index, _)| index).collect();
    let has_comments = !comments.is_empty() && !included.everything;
    let keeps_comments = included.has_all(&comments);
    let other = Included { everything: !included.everything, ..(*included).clone() };
    html! {
        <>
            <p role="status">{summary(shared)}</p>
            {preview(shared, &toggle)}
            <p class="muted">{"Whatever is not marked stays: file names, field names, flags, versions and paths, and also the names of clusters and hosts, URLs and IP addresses."}</p>
            <div class="buttons choices">
                if has_comments {
                    <label class="check">
                        <input type="checkbox" checked={keeps_comments} onchange={toggle.reform(move |_| comments.clone())} />
                        {"Put back all comments"}
                    </label>
                }
                <label class="check">
                    <input type="checkbox" checked={included.everything} onchange={move |_| setter.set(other.clone())} />
                    {"Include secrets"}
                </label>
            </div>
            if included.everything {
                <p class="banner error">{"Anyone who sees this link can read every secret in the config."}</p>
            }
            if response.is_current { {link(shared, dispatch)} } else { <p class="muted">{"Creating the link…"}</p> }
        </>
    }
}

fn summary(shared: &SharedLink) -> String {
    let (put_back, all) = (shared.included.items.len(), shared.replaced.len());
    let rest = match put_back {
        _ if shared.included.everything => "Nothing is left out.".to_owned(),
        _ if all == 0 => "It has nothing that must be left out.".to_owned(),
        0 => format!("{} left out, with a stand-in. Select a marked one to put it back.", count(all, "item")),
        _ => format!("{} left out, and {put_back} put back.", count(all - put_back, "item")),
    };
    format!("The link contains this text. {rest}")
}

fn link(shared: &SharedLink, dispatch: &Dispatch) -> Html {
    let link = shared.fragment.as_ref().map(|fragment| address::link_to(fragment));
    let markdown = shared.markdown.clone()
        + &link.as_ref().map(|link| format!("[Open in kubeargs](<{link}>)\n")).unwrap_or_default();
    // The browser keeps the address in its history, so it never gets what was put back.
    let for_address = shared.fragment.clone().ok().filter(|_| shared.included == Included::default());
    let dispatch = dispatch.clone();
    let on_copy =
        move |()| for_address.iter().for_each(|own| dispatch.emit(Action::ShowInAddress(own.clone())));
    html! {
        <>
            {match &link {
                Ok(link) => html! {
                    <>
                        <input class="wide" aria-label="Link" readonly=true value={link.clone()} onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
                        if let Some(warning) = Snapshot::length_warning(link.len()) { <p class="banner warning">{warning}</p> }
                    </>
                },
                Err(error) => html!(<p class="banner error">{format!("Couldn't create a link: {error}.")}</p>),
            }}
            <p class="buttons">
                if let Ok(link) = link { <CopyButton label="Copy link" text={link} {on_copy} /> }
                <CopyButton label="Copy as Markdown" text={markdown} />
                <span class="muted">{"The text is stored in the link itself. Nothing is sent to a server."}</span>
            </p>
        </>
    }
}
