//! The Share button and its dialog.

use kubeargs_core::Snapshot;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::changes::truncated_list;
use super::hooks::use_worker;
use super::widgets::{CopyButton, Dialog, count, prose};
use crate::protocol::{SharedLink, Task};
use crate::shared::Shared;
use crate::storage;

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub input: Shared<Snapshot>,
}

#[function_component]
pub fn Share(ShareProps { input }: &ShareProps) -> Html {
    let is_open = use_state(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    html! {
        <>
            <button class="primary" onclick={move |_| open.set(true)}>{"Share"}</button>
            if *is_open {
                <Dialog title="Share a link" on_close={move |()| close.set(false)}><Link {input} /></Dialog>
            }
        </>
    }
}

#[function_component]
fn Link(ShareProps { input }: &ShareProps) -> Html {
    let keeps_secrets = use_state(|| false);
    let response = use_worker::<SharedLink>(Task::Share { keeps_secrets: *keeps_secrets }, input.clone(), 0);
    let response = if response.is_current { response.latest } else { None };
    let redacted_fragment = match response.as_deref() {
        Some(Ok(shared)) if !*keeps_secrets => shared.fragment.clone().ok(),
        _ => None,
    };
    use_address_bar(input.clone(), redacted_fragment);
    let toggle = keeps_secrets.clone();
    html! {
        <>
            {match response.as_deref() {
                None => html!(<p class="muted">{"Creating the link…"}</p>),
                Some(Err(error)) => html!(<p class="banner error">{error.to_string()}</p>),
                Some(Ok(shared)) => details(shared, *keeps_secrets),
            }}
            <label class="check">
                <input type="checkbox" checked={*keeps_secrets} onchange={move |_| toggle.set(!*toggle)} />
                {"Include secrets"}
            </label>
        </>
    }
}

/// Only a redacted link may go into the address bar, because the browser keeps it in its history.
#[hook]
fn use_address_bar(input: Shared<Snapshot>, fragment: Option<String>) {
    use_effect_with(fragment, move |fragment| {
        if let Some(fragment) = fragment {
            storage::show_in_address(fragment);
            // Otherwise a reload would open the redacted link instead of the draft.
            let _ = storage::save(&input);
        }
    });
}

fn details(shared: &SharedLink, keeps_secrets: bool) -> Html {
    let link = shared.fragment.as_ref().map(|fragment| storage::link_to(fragment));
    let markdown = shared.markdown.clone()
        + &link.as_ref().map(|link| format!("[Open in kubeargs](<{link}>)\n")).unwrap_or_default();
    html! {
        <>
            <p class="muted">{"The config, the options and any comparison are stored in the link itself. Nothing is sent to a server."}</p>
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
                if let Ok(link) = link { <CopyButton label="Copy link" text={link} /> }
                <CopyButton label="Copy as Markdown" text={markdown} />
            </p>
            if keeps_secrets {
                <p class="banner error">{"Anyone who sees this link can read every secret in the config."}</p>
            } else {
                <h3>{if shared.replaced.is_empty() { "No secrets found".to_owned() } else { format!("{} replaced with placeholders", count(shared.replaced.len(), "secret")) }}</h3>
                <div class="replaced">{truncated_list(&shared.replaced, |secret| html!(<p>{prose(&secret.place)}{": "}{&secret.what}</p>))}</div>
                <p class="muted">{"Secrets are detected by field name and by format. Hostnames and IP addresses are kept, so review the config before you share it."}</p>
            }
        </>
    }
}
