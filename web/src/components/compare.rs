use kubeargs_core::{Comparison, Diagnostic, SecondSide};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::changes::{self, capped};
use super::hooks::use_answer;
use super::toolbar::version_options;
use super::widgets::{prose, selected_value};
use super::{Page, PageProps};
use crate::protocol::Task;
use crate::state::Action;

#[function_component]
pub fn Compare(PageProps { page }: &PageProps) -> Html {
    let side = page.state.input.comparison.clone().unwrap_or_default();
    let (answer, _) = use_answer::<Comparison>(Task::Compare, page.state.input.clone(), 100);
    let onchange =
        set_side(page, |side, event| side.kubernetes_version = selected_value(&event).parse().ok());
    let oninput = set_side(page, |side, event: InputEvent| {
        side.text = event.target_unchecked_into::<HtmlTextAreaElement>().value()
    });
    let body = match answer.as_deref() {
        _ if side == SecondSide::default() => {
            html!(<p class="empty">{"Choose a release to see what an upgrade breaks, or paste a second text above."}</p>)
        }
        None => html!(<p class="empty">{"Comparing…"}</p>),
        Some(Err(failure)) => html!(<p class="banner error">{failure.to_string()}</p>),
        Some(Ok(comparison)) => result(comparison),
    };
    html! {
        <section class="pane compare" aria-labelledby="compare-title">
            <div class="pane-head">
                <h2 id="compare-title">{"Comparison"}</h2>
                <select aria-label="Release of the second side" {onchange}>
                    <option value="" selected={side.kubernetes_version.is_none()}>{"Release as on the left, or as the text says"}</option>
                    {version_options(side.kubernetes_version)}
                </select>
                <span class="spacer" />
                <button class="quiet" onclick={page.on(|_| Action::SetComparison(None))}>{"Back to flags"}</button>
            </div>
            <textarea
                aria-label="Second text"
                spellcheck="false"
                wrap="off"
                placeholder="Paste the next version of the file, the running manifest or a ps line.\nLeft empty, the same text is checked on the other release."
                value={side.text.clone()}
                {oninput}
            />
            <div class="scrolls padded" tabindex="0" role="group" aria-label="What changes">{body}</div>
        </section>
    }
}

fn set_side<Event>(page: &Page, change: impl Fn(&mut SecondSide, Event) + 'static) -> Callback<Event> {
    let side = page.state.input.comparison.clone().unwrap_or_default();
    page.on(move |event| {
        let mut side = side.clone();
        change(&mut side, event);
        Action::SetComparison(Some(side))
    })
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
            </p>
        }
    };
    html! {
        <>
            if let Some((before, after)) = releases {
                <p class="muted">{format!("From the left text on {} ({}) to the second side on {} ({}).", before.version, before.evidence, after.version, after.evidence)}</p>
            }
            if is_same { <p class="banner fine">{"No flag changes, no new problem, and no risk was found."}</p> }
            if !comparison.risks.is_empty() { <h3>{"Risks"}</h3> }
            {capped(&comparison.risks, |risk| html!(<p class={format!("banner {}", risk.severity)}><strong>{format!("{}: ", risk.severity)}</strong>{prose(&risk.message)}</p>))}
            if !comparison.new_problems.is_empty() { <h3>{"New problems"}</h3> }
            {capped(&comparison.new_problems, problem)}
            {changes::flags(&comparison.commands)}
            if let Some(edits) = &comparison.hand_edits {
                <h3>{"The next upgrade erases these hand edits. To keep them, add:"}</h3>
                {changes::conversion(edits)}
            }
        </>
    }
}
