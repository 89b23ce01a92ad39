//! The row of Kubernetes releases, each with whether the config has errors there.

use kubeargs_core::Snapshot;
use yew::prelude::*;

use super::Dispatch;
use super::hooks::use_worker;
use super::widgets::count;
use crate::protocol::{Task, Verdict};
use crate::shared::Shared;
use crate::state::Action;
use crate::workspace::OptionChange;

/// It takes one analysis for each release, so it waits for a pause in typing.
const DELAY_MS: u32 = 400;

#[derive(PartialEq, Properties)]
pub struct ReleaseStripProps {
    pub input: Shared<Snapshot>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn ReleaseStrip(ReleaseStripProps { input, dispatch }: &ReleaseStripProps) -> Html {
    let response = use_worker::<Result<Vec<Verdict>, String>>(Task::Releases, input.clone(), DELAY_MS);
    let chosen = input.options.kubernetes_version;
    let cell = |Verdict { version, is_current, errors, reason }: &Verdict| {
        let (class, sign, verdict) = match (errors, reason) {
            (0, None) => ("ok", "✓", "no errors".to_owned()),
            (0, Some(_)) => ("warning", "?", "not known".to_owned()),
            _ => ("error", "✕", count(*errors, "error")),
        };
        // Until the verdicts arrive, the picker's choice is the newer of the two.
        let is_pressed = chosen.map_or(*is_current && response.is_current, |chosen| chosen == *version);
        let choice = (!is_pressed).then_some(*version);
        html! {
            <button
                {class}
                aria-label={format!("{version}: {verdict}")}
                aria-pressed={is_pressed.to_string()}
                title={reason.as_ref().map_or(verdict.clone(), |reason| format!("{verdict}: {}", reason.replace('`', "")))}
                onclick={dispatch.reform(move |_| Action::ChangeOption(OptionChange::KubernetesVersion(choice)))}
            >{version.to_string()}<span>{sign}</span></button>
        }
    };
    let content = match response.latest.as_deref() {
        None => html!(<p class="muted">{"Checking other releases…"}</p>),
        Some(Err(_)) => html!(<p class="muted">{"Other releases couldn't be checked."}</p>),
        Some(Ok(Err(reason))) => html!(<p class="muted">{reason}</p>),
        Some(Ok(Ok(verdicts))) => verdicts.iter().map(cell).collect(),
    };
    html!(<div class="releases" role="group" aria-label="Releases" aria-busy={(!response.is_current).to_string()}>{content}</div>)
}
