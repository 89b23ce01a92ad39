use gloo::timers::callback::Timeout;
use kubeargs_core::{Code, Diagnostic, Fix, Report, Severity};
use yew::prelude::*;

use super::fix::FixButton;
use super::hooks::{use_answer, use_paging};
use super::widgets::{count, prose};
use super::{Page, PageProps};
use crate::protocol::Task;

#[function_component]
pub fn Problems(PageProps { page }: &PageProps) -> Html {
    let state = &page.state;
    let report = state.report().filter(|_| state.failure.is_none() && !state.input.text.trim().is_empty());
    let mut diagnostics: Vec<&Diagnostic> = report.iter().flat_map(|report| &report.diagnostics).collect();
    diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    let (limit, more) = use_paging(diagnostics.len());
    let announcement = use_announcement(report.map(|report| &**report));
    // Trying fixes takes several analyses, so it waits for a pause in the typing.
    let (fixes, are_current) = use_answer::<Vec<Fix>>(Task::Fixes, state.input.clone(), 250);
    let fixes = fixes.as_deref().and_then(|answer| answer.as_deref().ok()).unwrap_or_default();
    let fix_for = |diagnostic: &Diagnostic| {
        let fix = fixes.iter().find(|fix| fix.code == diagnostic.code && fix.location == diagnostic.location);
        html!(if let Some(fix) = fix { <FixButton page={page.clone()} fix={fix.clone()} is_current={are_current} /> })
    };
    html! {
        <section class="pane problems" aria-labelledby="problems-title">
            <div class="pane-head">
                <h2 id="problems-title">{"Problems"}</h2>
                <span>{report.map(|report| tally(report)).unwrap_or_default()}</span>
                <span class="unseen" role="status">{announcement}</span>
            </div>
            <div class="scrolls">
                if let Some(failure) = state.failure {
                    <p class="banner error" role="alert">{failure.to_string()}</p>
                }
                <ul>{for diagnostics.iter().take(limit).map(|diagnostic| problem(page, diagnostic, fix_for(diagnostic)))}</ul>
                {more}
            </div>
        </section>
    }
}

fn tally(report: &Report) -> Html {
    let badge = |severity: Severity| {
        let number = report.count(severity);
        html!(if number > 0 { <span class={format!("badge {severity}")}>{count(number, &severity.to_string())}</span> })
    };
    html! {
        <>
            if report.diagnostics.is_empty() { <span class="badge fine">{"No problems"}</span> }
            {badge(Severity::Error)}{badge(Severity::Warning)}{badge(Severity::Note)}
        </>
    }
}

/// Speaks once the typing pauses, and only when the counts change.
#[hook]
fn use_announcement(report: Option<&Report>) -> String {
    const PAUSE_MS: u32 = 1000;
    let spoken = use_state(String::new);
    let counts = report.map(|report| {
        format!(
            "{}, {}",
            count(report.count(Severity::Error), "error"),
            count(report.count(Severity::Warning), "warning")
        )
    });
    let setter = spoken.setter();
    use_effect_with(counts.unwrap_or_default(), move |counts| {
        let counts = counts.clone();
        let timeout = Timeout::new(PAUSE_MS, move || setter.set(counts));
        move || drop(timeout)
    });
    (*spoken).clone()
}

fn problem(page: &Page, diagnostic: &Diagnostic, fix: Html) -> Html {
    let Diagnostic { severity, location, .. } = diagnostic;
    let related = diagnostic.related.iter().map(|related| {
        let line = format!("line {}", related.location.line);
        html!(<p><button class="link" onclick={page.go_to(&related.location)}>{line}</button>{": "}{prose(&related.label)}</p>)
    });
    html! {
        <li class={format!("problem {severity}")}>
            <button class="problem-title" onclick={page.go_to(location)}>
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
