use kubeargs_core::{Chain, Provider};
use yew::prelude::*;

use super::hooks::use_paging;
use super::widgets::typed_value;
use super::{Page, PageProps};

/// More keys than this in one chain are only counted.
const MOST_PROVIDERS: usize = 50;

#[function_component]
pub fn Chains(PageProps { page }: &PageProps) -> Html {
    let asked = use_state(String::new);
    let (files, is_stale) = page.state.encryption();
    let chains: Vec<Chain> = match asked.trim() {
        "" => files.iter().filter(|file| file.loads).flat_map(|file| file.chains.clone()).collect(),
        name => files.iter().filter(|file| file.loads).map(|file| file.chain_for(name)).collect(),
    };
    let (limit, more) = use_paging(chains.len());
    let typed = asked.clone();
    html! {
        <>
            if is_stale {
                <p class="banner warning">
                    <strong>{"Last valid config. "}</strong>
                    {"This edit is refused. With automatic reload a running API server keeps the one below, and a restart would fail."}
                </p>
            } else if files.iter().any(|file| !file.loads) {
                <p class="banner error">{"kube-apiserver refuses this file, so it encrypts nothing and the server will not start."}</p>
            }
            <label class="ask">
                {"Look up a resource"}
                <input placeholder="deployments.apps" value={(*asked).clone()} oninput={move |event| typed.set(typed_value(&event))} />
            </label>
            <div class={classes!("scrolls", is_stale.then_some("hatched"))} tabindex="0" role="group" aria-label="Encryption by resource">
                {for chains.iter().take(limit).map(|one| chain(page, one, is_stale))}
                {more}
            </div>
        </>
    }
}

fn chain(page: &Page, chain: &Chain, is_stale: bool) -> Html {
    // A stale result's lines are those of an older text.
    let provider = |one: &Provider| match is_stale {
        true => html!(<code class="key">{one.to_string()}</code>),
        false => {
            html!(<button class="key" onclick={page.go_to(&one.location)}><code>{one.to_string()}</code></button>)
        }
    };
    let keys: Vec<&Provider> = chain.providers.iter().filter(|one| one.kind != "identity").collect();
    let rule = match &chain.rule {
        Some(rule) if *rule == chain.resource => String::new(),
        Some(rule) => format!("by {rule}"),
        None => "no entry covers it".to_owned(),
    };
    html! {
        <div class="chain">
            <h3><code>{&chain.resource}</code><span class="muted">{rule}</span></h3>
            <dl>
                <dt>{"Writes"}</dt>
                <dd>
                    if let Some(writer) = keys.first().filter(|_| !chain.writes_plain) {
                        {provider(writer)}
                    } else {
                        <span class="badge error">{"plain text"}</span>
                    }
                </dd>
                <dt>{"Reads"}</dt>
                <dd>
                    {for keys.iter().take(MOST_PROVIDERS).map(|one| provider(one))}
                    if keys.is_empty() { {"no encrypted data"} }
                    if keys.len() > MOST_PROVIDERS { {format!("and {} more", keys.len() - MOST_PROVIDERS)} }
                </dd>
                <dt>{"Plain data"}</dt>
                <dd>{if chain.reads_plain { "readable" } else { "not readable" }}</dd>
            </dl>
        </div>
    }
}
