//! Shows how each resource is encrypted.

use kubeargs_core::{Chain, Provider};
use yew::prelude::*;

use super::hooks::use_paging;
use super::links::Links;
use super::widgets::typed_value;
use crate::state::Shown;

/// Any further keys in a chain are only counted.
const MAX_PROVIDERS: usize = 50;

#[derive(PartialEq, Properties)]
pub struct ChainsProps {
    pub encryption: Shown,
    pub links: Links,
}

#[function_component]
pub fn Chains(ChainsProps { encryption, links }: &ChainsProps) -> Html {
    let query = use_state(String::new);
    let (files, is_stale) = (&encryption.report.encryption, encryption.is_stale);
    let valid_files = files.iter().filter(|file| file.loads);
    let chains: Vec<Chain> = match query.trim() {
        "" => valid_files.flat_map(|file| file.chains.clone()).collect(),
        resource => valid_files.map(|file| file.chain_for(resource)).collect(),
    };
    let (limit, more) = use_paging(chains.len());
    let setter = query.setter();
    html! {
        <>
            if is_stale {
                <p class="banner warning">
                    <strong>{"Last valid config. "}</strong>
                    {"kube-apiserver rejects your latest edit. With automatic reload, a running server keeps the config below, but a restart would fail."}
                </p>
            } else if files.iter().any(|file| !file.loads) {
                <p class="banner error">{"kube-apiserver rejects this file and won't start."}</p>
            }
            <label class="lookup">
                {"Look up a resource"}
                <input placeholder="deployments.apps" value={(*query).clone()} oninput={move |event| setter.set(typed_value(&event))} />
            </label>
            <div class={classes!("scrollable", is_stale.then_some("hatched"))} tabindex="0" role="group" aria-label="Encryption by resource">
                {for chains.iter().take(limit).map(|chain| chain_details(chain, is_stale, links))}
                {more}
            </div>
        </>
    }
}

fn chain_details(chain: &Chain, is_stale: bool, links: &Links) -> Html {
    // The line numbers of a stale result refer to an older text, so it has no links.
    let key = |provider: &Provider| {
        if is_stale {
            html!(<code class="key">{provider.to_string()}</code>)
        } else {
            html!(<button class="key" onclick={links.go_to(&provider.location)}><code>{provider.to_string()}</code></button>)
        }
    };
    let keys: Vec<&Provider> =
        chain.providers.iter().filter(|provider| provider.kind != "identity").collect();
    let rule = match &chain.rule {
        Some(rule) if *rule == chain.resource => String::new(),
        Some(rule) => format!("matched by {rule}"),
        None => "not matched by any entry".to_owned(),
    };
    html! {
        <div class="chain">
            <h3><code>{&chain.resource}</code><span class="muted">{rule}</span></h3>
            <dl>
                <dt>{"Writes"}</dt>
                <dd>
                    if let Some(writer) = keys.first().filter(|_| !chain.writes_plain) {
                        {key(writer)}
                    } else {
                        <span class="badge error">{"plain text"}</span>
                    }
                </dd>
                <dt>{"Reads"}</dt>
                <dd>
                    {for keys.iter().take(MAX_PROVIDERS).copied().map(key)}
                    if keys.is_empty() { {"no encrypted data"} }
                    if keys.len() > MAX_PROVIDERS { {format!("and {} more", keys.len() - MAX_PROVIDERS)} }
                </dd>
                <dt>{"Plain text"}</dt>
                <dd>{if chain.reads_plain { "readable" } else { "not readable" }}</dd>
            </dl>
        </div>
    }
}
