//! The pane that lists the problems.

use gloo::timers::callback::Timeout;
use kubeargs_core::{Diagnostic, Fix, Report, Severity, Snapshot};
use yew::prelude::*;

use super::fix::FixButton;
use super::hooks::{use_paging, use_worker};
use super::links::Links;
use super::problem::{count_badges, problem, unchecked_item};
use super::widgets::count;
use crate::engine::WorkerError;
use crate::protocol::Task;
use crate::shared::Shared;

/// Finding fixes takes several analyses, so it waits for a pause in typing.
const FIXES_DELAY_MS: u32 = 250;

#[derive(PartialEq, Properties)]
pub struct ProblemsProps {
    /// The input to compute fixes for.
    pub input: Shared<Snapshot>,
    pub report: Option<Shared<Report>>,
    pub worker_error: Option<WorkerError>,
    pub links: Links,
}

#[function_component]
pub fn Problems(ProblemsProps { input, report, worker_error, links }: &ProblemsProps) -> Html {
    let is_blank =
        input.text.trim().is_empty() && input.other_files.iter().all(|file| file.text().trim().is_empty());
    let report = report.as_deref().filter(|_| !is_blank);
    let (diagnostics, unchecked) =
        report.map_or((&[][..], &[][..]), |report| (&report.diagnostics, &report.unchecked));
    let of_severity = |severity| diagnostics.iter().filter(move |one| one.severity == severity);
    let worst_first = [Severity::Error, Severity::Warning, Severity::Note].into_iter().flat_map(of_severity);
    let (limit, more) = use_paging(diagnostics.len());
    let (unchecked_limit, more_unchecked) = use_paging(unchecked.len());
    let announcement = use_announcement(report);
    let response = use_worker::<Vec<Fix>>(Task::Fixes, input.clone(), FIXES_DELAY_MS);
    let fixes = response.latest.as_deref().and_then(|fixes| fixes.as_deref().ok()).unwrap_or_default();
    let fix_for = |diagnostic: &Diagnostic| {
        let fix = fixes.iter().find(|fix| fix.code == diagnostic.code && fix.location == diagnostic.location);
        html!(if let Some(fix) = fix { <FixButton fix={fix.clone()} {input} is_current={response.is_current} dispatch={&links.dispatch} /> })
    };
    html! {
        <section class="pane problems" aria-labelledby="problems-title">
            <div class="pane-head">
                <h2 id="problems-title">{"Problems"}</h2>
                {report.map(count_badges).unwrap_or_default()}
                <span class="visually-hidden" role="status">{announcement}</span>
            </div>
            <div class="scrollable">
                if let Some(error) = worker_error {
                    <p class="banner error" role="alert">{error.to_string()}</p>
                }
                <ul>{for worst_first.take(limit).map(|diagnostic| problem(diagnostic, fix_for(diagnostic), links))}</ul>
                {more}
                if !unchecked.is_empty() {
                    <details class="unchecked" open=true>
                        <summary>{"Not checked"}</summary>
                        <ul>{for unchecked.iter().take(unchecked_limit).map(|one| unchecked_item(one, links))}</ul>
                        {more_unchecked}
                    </details>
                }
            </div>
        </section>
    }
}

/// The text for screen readers. It updates when typing pauses, and only if the counts changed.
#[hook]
fn use_announcement(report: Option<&Report>) -> String {
    const PAUSE_MS: u32 = 1000;
    let announced = use_state(String::new);
    let counts = report.map(|report| {
        let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
        let unchecked = match report.unchecked.len() {
            0 => String::new(),
            number => format!(", {number} not checked"),
        };
        format!("{}, {}{unchecked}", count(errors, "error"), count(warnings, "warning"))
    });
    let setter = announced.setter();
    use_effect_with(counts.unwrap_or_default(), move |counts| {
        let counts = counts.clone();
        let timeout = Timeout::new(PAUSE_MS, move || setter.set(counts));
        move || drop(timeout)
    });
    (*announced).clone()
}
