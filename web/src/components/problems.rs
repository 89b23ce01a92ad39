//! The pane that lists the problems.

use gloo::timers::callback::Timeout;
use kubeargs_core::{Code, Diagnostic, Fix, Location, Report, Severity, Snapshot};
use yew::prelude::*;

use super::fix::FixButton;
use super::hooks::{use_paging, use_worker};
use super::unchecked::UncheckedList;
use super::widgets::{count, go_to, prose};
use crate::engine::WorkerError;
use crate::protocol::Task;
use crate::shared::Shared;
use crate::state::Replacement;

/// Finding fixes takes several analyses, so it waits for a pause in typing.
const FIXES_DELAY_MS: u32 = 250;

#[derive(PartialEq, Properties)]
pub struct ProblemsProps {
    /// The input to compute fixes for.
    pub input: Shared<Snapshot>,
    pub report: Option<Shared<Report>>,
    pub worker_error: Option<WorkerError>,
    pub on_go_to: Callback<Location>,
    pub on_apply: Callback<Replacement>,
}

#[function_component]
pub fn Problems(ProblemsProps { input, report, worker_error, on_go_to, on_apply }: &ProblemsProps) -> Html {
    let report =
        if worker_error.is_some() || input.text.trim().is_empty() { None } else { report.as_deref() };
    let mut diagnostics: Vec<&Diagnostic> = report.iter().flat_map(|report| &report.diagnostics).collect();
    diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    let (limit, more) = use_paging(diagnostics.len());
    let announcement = use_announcement(report);
    let response = use_worker::<Vec<Fix>>(Task::Fixes, input.clone(), FIXES_DELAY_MS);
    let fixes = response.latest.as_deref().and_then(|fixes| fixes.as_deref().ok()).unwrap_or_default();
    let fix_for = |diagnostic: &Diagnostic| {
        let fix = fixes.iter().find(|fix| fix.code == diagnostic.code && fix.location == diagnostic.location);
        html!(if let Some(fix) = fix { <FixButton fix={fix.clone()} {input} is_current={response.is_current} {on_apply} /> })
    };
    html! {
        <section class="pane problems" aria-labelledby="problems-title">
            <div class="pane-head">
                <h2 id="problems-title">{"Problems"}</h2>
                <span>{report.map(count_badges).unwrap_or_default()}</span>
                <span class="visually-hidden" role="status">{announcement}</span>
            </div>
            <div class="scrollable">
                if let Some(error) = worker_error {
                    <p class="banner error" role="alert">{error.to_string()}</p>
                }
                <ul>{for diagnostics.iter().take(limit).map(|diagnostic| problem(diagnostic, fix_for(diagnostic), on_go_to))}</ul>
                {more}
                if let Some(report) = report.filter(|report| !report.unchecked.is_empty()) {
                    <UncheckedList unchecked={report.unchecked.clone()} {on_go_to} />
                }
            </div>
        </section>
    }
}

fn count_badges(report: &Report) -> Html {
    let badge = |severity: Severity| {
        let number = report.count(severity);
        html!(if number > 0 { <span class={format!("badge {severity}")}>{count(number, &severity.to_string())}</span> })
    };
    html! {
        <>
            if report.diagnostics.is_empty() && report.unchecked.is_empty() {
                <span class="badge ok">{"No problems"}</span>
            } else if report.diagnostics.is_empty() {
                <span class="badge ok">{"No problems found"}</span>
            }
            {badge(Severity::Error)}{badge(Severity::Warning)}{badge(Severity::Note)}
            if !report.unchecked.is_empty() { <span class="badge">{format!("Not checked: {}", report.unchecked.len())}</span> }
        </>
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

fn problem(diagnostic: &Diagnostic, fix: Html, on_go_to: &Callback<Location>) -> Html {
    let Diagnostic { severity, location, .. } = diagnostic;
    let related = diagnostic.related.iter().map(|related| {
        let line = format!("line {}", related.location.line);
        html!(<p><button class="link" onclick={go_to(&related.location, on_go_to)}>{line}</button>{": "}{prose(&related.label)}</p>)
    });
    html! {
        <li class={format!("problem {severity}")}>
            <button class="problem-title" onclick={go_to(location, on_go_to)}>
                <span class="severity">{severity.to_string()}</span>
                <span class="place">{format!("{}:{}", location.line, location.column)}</span>
                <span>{prose(&diagnostic.message)}</span>
            </button>
            <div class="details">
                {for related}
                if let Some(label) = &diagnostic.label {
                    <p>{format!("line {}: ", location.line)}{prose(label)}</p>
                }
                {for diagnostic.notes.iter().map(|note| html!(<p>{prose(note)}</p>))}
                if let Some(help) = &diagnostic.help {
                    <p><strong>{"Help: "}</strong>{prose(help)}</p>
                }
                {fix}
                <About code={diagnostic.code} />
            </div>
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct AboutProps {
    code: Code,
}

#[function_component]
fn About(AboutProps { code }: &AboutProps) -> Html {
    let is_open = use_state(|| false);
    let explanation = is_open.then(|| code.explanation());
    let expanded = is_open.to_string();
    html! {
        <>
            <button class="link" aria-expanded={expanded} onclick={move |_| is_open.set(!*is_open)}>{format!("About {code}")}</button>
            if let Some(explanation) = explanation {
                <div class="about">
                    <p>{prose(explanation.text)}</p>
                    <strong>{"Bad"}</strong><pre>{explanation.bad}</pre>
                    <strong>{"Good"}</strong><pre>{explanation.good}</pre>
                </div>
            }
        </>
    }
}
