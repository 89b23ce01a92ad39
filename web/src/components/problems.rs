use kubeargs_core::{Code, Diagnostic, Report, Severity};
use yew::prelude::*;

use super::widgets::{count, prose, use_paging};
use super::{Page, PageProps};
use crate::engine::Failure;

#[function_component]
pub fn Problems(PageProps { page }: &PageProps) -> Html {
    let state = &page.state;
    let report = state.report().filter(|_| state.failure.is_none() && !state.input.text.trim().is_empty());
    let diagnostics = report.map_or(&[][..], |report| &report.diagnostics);
    let (limit, more) = use_paging(diagnostics.len());
    html! {
        <section class="pane problems" aria-labelledby="problems-title">
            <div class="pane-head">
                <h2 id="problems-title">{"Problems"}</h2>
                <span role="status">{report.map(|report| tally(report)).unwrap_or_default()}</span>
            </div>
            <div class="scrolls">
                {state.failure.map(failure).unwrap_or_default()}
                <ul>{for diagnostics.iter().take(limit).map(|diagnostic| problem(page, diagnostic))}</ul>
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

fn failure(failure: Failure) -> Html {
    let what = match failure {
        Failure::Crashed => "The checker crashed on this text.",
        Failure::Hung => "The checker took too long on this text, and was stopped.",
    };
    html!(<p class="banner error" role="alert">{what}{" Your text is safe, and the next edit is checked afresh."}</p>)
}

fn problem(page: &Page, diagnostic: &Diagnostic) -> Html {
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
