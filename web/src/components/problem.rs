//! One problem, and the list of what was not checked.

use kubeargs_core::{Code, Diagnostic, Report, Severity, Unchecked};
use yew::prelude::*;

use super::links::Links;
use super::widgets::{count, prose};

pub fn count_badges(report: &Report) -> Html {
    let badge = |severity: Severity| {
        let number = report.count(severity);
        html!(if number > 0 { <span class={format!("badge {severity}")}>{count(number, &severity.to_string())}</span> })
    };
    // A count of 0 claims that everything was checked.
    let is_complete = !report.unreadable && !report.documents.is_empty();
    html! {
        <span>
            if report.diagnostics.is_empty() && report.unchecked.is_empty() {
                <span class="badge ok">{"No problems"}</span>
            } else if report.diagnostics.is_empty() {
                <span class="badge ok">{"No problems found"}</span>
            }
            {badge(Severity::Error)}{badge(Severity::Warning)}{badge(Severity::Note)}
            if is_complete || !report.unchecked.is_empty() {
                <span class="badge">{format!("Not checked: {}", report.unchecked.len())}</span>
            }
        </span>
    }
}

pub fn problem(diagnostic: &Diagnostic, fix: Html, links: &Links) -> Html {
    let Diagnostic { severity, location, .. } = diagnostic;
    let related = diagnostic
        .related
        .iter()
        .map(|related| html!(<p>{links.link(&related.location)}{": "}{prose(&related.label)}</p>));
    let file = if links.names_files { format!("{}:", location.file) } else { String::new() };
    html! {
        <li class={format!("problem {severity}")}>
            <button class="problem-title" onclick={links.go_to(location)}>
                <span class="severity">{severity.to_string()}</span>
                <span><span class="place">{format!("{file}{}:{}", location.line, location.column)}</span>{" "}{prose(&diagnostic.message)}</span>
            </button>
            <div class="details">
                {for related}
                if let Some(label) = &diagnostic.label {
                    <p>{links.label(location)}{": "}{prose(label)}</p>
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

pub fn unchecked_item(Unchecked { location, what, .. }: &Unchecked, links: &Links) -> Html {
    html!(<li>{links.link(location)}{": "}{prose(what)}</li>)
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
