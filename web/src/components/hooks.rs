use gloo::timers::callback::Timeout;
use kubeargs_core::Snapshot;
use serde::de::DeserializeOwned;
use yew::prelude::*;

use crate::engine::{self, Failure};
use crate::protocol::{Task, to_json};
use crate::state::Shared;

/// Shows a long list a page at a time. Gives how many rows to draw, and the button for more.
#[hook]
pub fn use_paging(total: usize) -> (usize, Html) {
    const PAGE: usize = 200;
    let shown = use_state(|| PAGE);
    let limit = *shown;
    let more = html! {
        if total > limit {
            <button class="more" onclick={move |_| shown.set(limit + PAGE)}>
                {format!("Show more ({} left)", total - limit)}
            </button>
        }
    };
    (limit, more)
}

/// Asks the worker whenever the input has rested for a while. Gives the latest answer, and whether it is for this input.
#[hook]
pub fn use_answer<T>(
    task: Task,
    input: Shared<Snapshot>,
    rest_ms: u32,
) -> (Option<Shared<Result<T, Failure>>>, bool)
where
    T: DeserializeOwned + 'static,
{
    let (question, latest) = ((to_json(&task), input), use_state(|| None));
    let setter = latest.setter();
    use_effect_with(question.clone(), move |question| {
        let asked = question.clone();
        let ask = move || {
            engine::ask((task, asked.1.clone()), move |answer| setter.set(Some((asked, Shared::new(answer)))))
        };
        let timeout = Timeout::new(rest_ms, ask);
        move || drop(timeout)
    });
    (
        latest.as_ref().map(|(_, answer)| answer.clone()),
        latest.as_ref().is_some_and(|(asked, _)| *asked == question),
    )
}
