//! The pane that compares the config with another version or another config.

use kubeargs_core::{Comparison, Diagnostic, Evidence, Release, SecondSide, Snapshot};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::changes::{self, truncated_list};
use super::hooks::use_worker;
use super::versions::version_options;
use super::widgets::{Select, prose, value_or_empty};
use crate::protocol::Task;
use crate::shared::Shared;

const DELAY_MS: u32 = 100;

#[derive(PartialEq, Properties)]
pub struct CompareProps {
    pub input: Shared<Snapshot>,
    /// Gets `None` when the user closes the comparison.
    pub on_change: Callback<Option<SecondSide>>,
}

#[function_component]
pub fn Compare(CompareProps { input, on_change }: &CompareProps) -> Html {
    let side = input.comparison.clone().unwrap_or_default();
    let response = use_worker::<Comparison>(Task::Compare, input.clone(), DELAY_MS);
    let on_version =
        change_side(&side, on_change, |side, value: String| side.kubernetes_version = value.parse().ok());
    let oninput = change_side(&side, on_change, |side, event: InputEvent| {
        side.text = event.target_unchecked_into::<HtmlTextAreaElement>().value()
    });
    let body = match response.latest.as_deref() {
        _ if side == SecondSide::default() => {
            html!(<p class="empty">{"Choose a version to see what an upgrade would break, or paste another config above."}</p>)
        }
        None => html!(<p class="empty">{"Comparing…"}</p>),
        Some(Err(error)) => html!(<p class="banner error">{error.to_string()}</p>),
        Some(Ok(comparison)) => result(comparison),
    };
    html! {
        <section class="pane compare" aria-labelledby="compare-title">
            <div class="pane-head">
                <h2 id="compare-title">{"Comparison"}</h2>
                <Select name="Version to compare with" value={value_or_empty(side.kubernetes_version)} on_change={on_version}>
                    <option value="">{"Same version"}</option>
                    {version_options(side.kubernetes_version)}
                </Select>
                <span class="spacer" />
                <button class="quiet" onclick={on_change.reform(|_| None)}>{"Back to flags"}</button>
            </div>
            <textarea
                aria-label="Config to compare with"
                spellcheck="false"
                wrap="off"
                placeholder="Paste the new config, the running manifest or ps output.\nLeave this empty to check the same config on another version."
                value={side.text.clone()}
                {oninput}
            />
            <div class="scrollable padded" tabindex="0" role="group" aria-label="What changes">{body}</div>
        </section>
    }
}

fn change_side<E>(
    side: &SecondSide,
    on_change: &Callback<Option<SecondSide>>,
    change: impl Fn(&mut SecondSide, E) + 'static,
) -> Callback<E> {
    let side = side.clone();
    on_change.reform(move |event| {
        let mut side = side.clone();
        change(&mut side, event);
        Some(side)
    })
}

fn describe(release: &Release) -> String {
    let caveat = match release.evidence {
        Evidence::Measured => "",
        Evidence::Documented => " (data read from source)",
        _ => " (no data, so the closest version is used)",
    };
    format!("Kubernetes {}{caveat}", release.version)
}

fn section(title: &'static str, items: &[String]) -> Html {
    html! {
        <>
            if !items.is_empty() { <h3>{title}</h3> }
            {truncated_list(items, |item| html!(<p class="muted">{prose(item)}</p>))}
        </>
    }
}

fn result(comparison: &Comparison) -> Html {
    let releases = comparison.before.as_ref().zip(comparison.after.as_ref());
    let is_same =
        comparison.commands.is_empty() && comparison.risks.is_empty() && comparison.new_problems.is_empty();
    let problem = |problem: &Diagnostic| {
        html! {
            <p class={format!("banner {}", problem.severity)}>
                <strong>{format!("{} on line {}: ", problem.severity, problem.location.line)}</strong>{prose(&problem.message)}
                {problem.label.as_ref().map(|label| prose(&format!(" ({label})"))).unwrap_or_default()}
                {for problem.notes.iter().map(|note| prose(&format!("; {note}")))}
            </p>
        }
    };
    html! {
        <>
            if let Some((before, after)) = releases {
                <p class="muted">{format!("Before: {}. After: {}.", describe(before), describe(after))}</p>
            }
            if is_same { <p class="banner ok">{"No flag changes, new problems or risks were found."}</p> }
            if !comparison.risks.is_empty() { <h3>{"Risks"}</h3> }
            {truncated_list(&comparison.risks, |risk| html!(<p class={format!("banner {}", risk.severity)}><strong>{format!("{}: ", risk.severity)}</strong>{prose(&risk.message)}</p>))}
            if !comparison.new_problems.is_empty() { <h3>{"New problems"}</h3> }
            {truncated_list(&comparison.new_problems, problem)}
            {changes::flags(&comparison.commands)}
            if let Some(edits) = &comparison.hand_edits {
                <h3>{"The next upgrade will overwrite these manual edits. To keep them, add:"}</h3>
                {changes::conversion(edits)}
            }
            {section("Compared", &comparison.compared)}
            {section("Not compared", &comparison.not_compared)}
            if !comparison.unchecked.is_empty() { <h3>{"Not checked in the new config"}</h3> }
            {truncated_list(&comparison.unchecked, |one| html!(<p class="muted">{format!("line {}: ", one.location.line)}{prose(&one.what)}</p>))}
        </>
    }
}
