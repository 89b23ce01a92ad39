//! The pane that compares the config with another version or another config.

use std::collections::HashSet;

use kubeargs_core::{Comparison, Diagnostic, Evidence, Options, Release, Report, SecondSide, Snapshot};
use yew::prelude::*;

use super::changes::{self, truncated_list};
use super::editor::Editor;
use super::hooks::use_worker;
use super::links::Links;
use super::problem::{count_badges, problem, unchecked_item};
use super::versions::version_options;
use super::widgets::{Select, prose, value_or_empty};
use crate::host;
use crate::protocol::{Compared, SECOND_SIDE, Task};
use crate::shared::Shared;
use crate::state::Action;
use crate::workspace::File;

const DELAY_MS: u32 = 100;

#[derive(PartialEq, Properties)]
pub struct CompareProps {
    pub input: Shared<Snapshot>,
    pub links: Links,
}

#[function_component]
pub fn Compare(CompareProps { input, links }: &CompareProps) -> Html {
    let (side, dispatch) = (input.comparison.clone().unwrap_or_default(), &links.dispatch);
    let response = use_worker::<Compared>(Task::Compare, input.clone(), DELAY_MS);
    let compared = response.latest.as_deref().and_then(|compared| compared.as_ref().ok());
    let report = compared.and_then(|compared| compared.second_side.clone());
    let focus = use_state(|| None);
    let setter = focus.setter();
    // What the second editor does, and the links into it, must not reach the files on the left.
    let second = use_callback(dispatch.clone(), move |action, dispatch| match action {
        Action::Edit(typed) => dispatch.emit(Action::EditSecondSide(typed)),
        Action::GoTo(location) => setter.set(Some(Shared::new(Some(location)))),
        _ => {}
    });
    let mut options = Options::default();
    let release = compared.and_then(|compared| compared.comparison.after.as_ref());
    options.kubernetes_version = release.map(|release| release.version);

    let close = dispatch.reform(|_| {
        host::focus_later("compare");
        Action::ToggleComparison
    });
    let body = match response.latest.as_deref() {
        _ if side == SecondSide::default() => {
            html!(<p class="empty">{"Choose a version to see what an upgrade would break, or paste another config above."}</p>)
        }
        None => html!(<p class="empty">{"Comparing…"}</p>),
        Some(Err(error)) => html!(<p class="banner error">{error.to_string()}</p>),
        Some(Ok(Compared { comparison, second_side: None })) => result(comparison, None, links),
        Some(Ok(Compared { comparison, second_side: Some(report) })) => {
            result(comparison, Some(report), &Links { names_files: false, dispatch: second.clone() })
        }
    };
    html! {
        <section class="pane compare" aria-labelledby="compare-title">
            <div class="pane-head">
                <h2 id="compare-title">{"Comparison"}</h2>
                <Select name="Version to compare with" value={value_or_empty(side.kubernetes_version)} on_change={dispatch.reform(|value: String| Action::CompareWithVersion(value.parse().ok()))}>
                    <option value="">{"Same version"}</option>
                    {version_options(side.kubernetes_version)}
                </Select>
                <span class="spacer" />
                <button class="quiet" onclick={close}>{"Back to flags"}</button>
            </div>
            <Editor
                label="Config to compare with"
                placeholder="Paste or drop the new config, the running manifest or ps output.\nLeave this empty to check the same config on another version."
                file={File { id: 0, ..File::new(SECOND_SIDE, &side.text) }}
                generation=0
                report={report.clone()}
                {options}
                focus={(*focus).clone()}
                undoes_step=false
                dispatch={second}
            />
            if let Some(report) = &report {
                <div class="pane-status" role="group" aria-label="New config">
                    <span class="muted">{if links.names_files { "New config, in place of all files:" } else { "New config:" }}</span>
                    {count_badges(report)}
                </div>
            }
            <div class="scrollable padded" tabindex="0" role="group" aria-label="What changes" aria-busy={(!response.is_current).to_string()}>{body}</div>
        </section>
    }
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

fn problems(title: &'static str, problems: &[&Diagnostic], links: &Links) -> Html {
    html! {
        if !problems.is_empty() {
            <h3>{title}</h3>
            <ul>{truncated_list(problems, |one| problem(one, Html::default(), links))}</ul>
        }
    }
}

/// `second_side` is the report on the second text, and `links` lead to the new config.
fn result(comparison: &Comparison, second_side: Option<&Report>, links: &Links) -> Html {
    let releases = comparison.before.as_ref().zip(comparison.after.as_ref());
    let is_same =
        comparison.commands.is_empty() && comparison.risks.is_empty() && comparison.new_problems.is_empty();
    let new = Vec::from_iter(&comparison.new_problems);
    let places: HashSet<_> =
        new.iter().map(|one| (one.code, one.location.line, one.location.column)).collect();
    let own = second_side.iter().flat_map(|report| &report.diagnostics);
    let old = Vec::from_iter(
        own.filter(|one| !places.contains(&(one.code, one.location.line, one.location.column))),
    );
    html! {
        <>
            if let Some((before, after)) = releases {
                <p class="muted">{format!("Before: {}. After: {}.", describe(before), describe(after))}</p>
            }
            if is_same { <p class="banner ok">{"No flag changes, new problems or risks were found."}</p> }
            if !comparison.risks.is_empty() { <h3>{"Risks"}</h3> }
            {truncated_list(&comparison.risks, |risk| html!(<p class={format!("banner {}", risk.severity)}><strong>{format!("{}: ", risk.severity)}</strong>{prose(&risk.message)}</p>))}
            {problems("New problems", &new, links)}
            {changes::flags(&comparison.commands)}
            if let Some(edits) = &comparison.hand_edits {
                <h3>{"The next upgrade will overwrite these manual edits. To keep them, add:"}</h3>
                {changes::conversion(edits)}
            }
            {problems("Problems that both configs have", &old, links)}
            {section("Compared", &comparison.compared)}
            {section("Not compared", &comparison.not_compared)}
            if !comparison.unchecked.is_empty() { <h3>{"Not checked in the new config"}</h3> }
            <ul class="muted">{truncated_list(&comparison.unchecked, |one| unchecked_item(one, links))}</ul>
        </>
    }
}
