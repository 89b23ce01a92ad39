use kubeargs_core::Snapshot;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::changes::capped;
use super::hooks::use_answer;
use super::widgets::{CopyButton, Dialog, count, prose};
use super::{Page, PageProps};
use crate::protocol::{Sharing, Task};
use crate::storage;

#[function_component]
pub fn Share(PageProps { page }: &PageProps) -> Html {
    let is_open = use_state(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    html! {
        <>
            <button class="primary" onclick={move |_| open.set(true)}>{"Share"}</button>
            if *is_open {
                <Dialog title="Share a link" on_close={move |()| close.set(false)}><Link page={page.clone()} /></Dialog>
            }
        </>
    }
}

#[function_component]
fn Link(PageProps { page }: &PageProps) -> Html {
    let keeps_secrets = use_state(|| false);
    let (answer, is_current) =
        use_answer::<Sharing>(Task::Share { keeps_secrets: *keeps_secrets }, page.state.input.clone(), 0);
    let answer = answer.filter(|_| is_current);
    let fragment = answer.as_deref().and_then(|answer| answer.as_ref().ok()?.fragment.clone().ok());
    use_address(page.clone(), fragment.filter(|_| !*keeps_secrets));
    let toggle = keeps_secrets.clone();
    html! {
        <>
            {match answer.as_deref() {
                None => html!(<p class="muted">{"Making the link…"}</p>),
                Some(Err(failure)) => html!(<p class="banner error">{failure.to_string()}</p>),
                Some(Ok(sharing)) => details(sharing, *keeps_secrets),
            }}
            <label class="check">
                <input type="checkbox" checked={*keeps_secrets} onchange={move |_| toggle.set(!*toggle)} />
                {"Keep the secrets"}
            </label>
        </>
    }
}

/// Only a link without secrets goes into the address, as the browser's history lasts.
#[hook]
fn use_address(page: Page, fragment: Option<String>) {
    use_effect_with(fragment, move |fragment| {
        if let Some(fragment) = fragment {
            storage::show_in_address(fragment);
            // Or a reload would take the link, with its stand-ins, for newer than the draft.
            storage::save(&page.state.input);
        }
    });
}

fn details(sharing: &Sharing, keeps_secrets: bool) -> Html {
    let link = sharing.fragment.as_ref().map(|fragment| storage::link_to(fragment));
    let markdown = sharing.markdown.clone()
        + &link.as_ref().map(|link| format!("[Open in kubeargs](<{link}>)\n")).unwrap_or_default();
    html! {
        <>
            <p class="muted">{"The link itself holds the text, the options and any comparison. Nothing goes to a server."}</p>
            {match &link {
                Ok(link) => html! {
                    <>
                        <input class="wide" aria-label="Link" readonly=true value={link.clone()} onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
                        if let Some(warning) = Snapshot::length_warning(link.len()) { <p class="banner warning">{warning}</p> }
                    </>
                },
                Err(error) => html!(<p class="banner error">{format!("No link was made: {error}.")}</p>),
            }}
            <p class="buttons">
                if let Ok(link) = link { <CopyButton label="Copy link" text={link} /> }
                <CopyButton label="Copy as Markdown" text={markdown} />
            </p>
            if keeps_secrets {
                <p class="banner error">{"Anyone who sees this link can read every secret in the text."}</p>
            } else {
                <h3>{if sharing.replaced.is_empty() { "No secret was found".to_owned() } else { format!("{} replaced by stand-ins", count(sharing.replaced.len(), "secret")) }}</h3>
                <div class="replaced">{capped(&sharing.replaced, |one| html!(<p>{prose(&one.place)}{": "}{&one.what}</p>))}</div>
                <p class="muted">{"Secrets are found by their names and shapes. Host names and addresses stay, so read the text before you post it."}</p>
            }
        </>
    }
}
