//! Hooks that several components use.

use gloo::timers::callback::Timeout;
use kubeargs_core::Snapshot;
use serde::de::DeserializeOwned;
use yew::prelude::*;

use crate::engine::{self, WorkerError};
use crate::protocol::Task;
use crate::shared::Shared;

/// Shows a long list a page at a time. Returns how many rows to draw, and a "Show more" button.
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

pub struct WorkerResponse<T> {
    /// `None` until the first response arrives.
    pub latest: Option<Shared<Result<T, WorkerError>>>,
    /// Whether `latest` is for the current task and input.
    pub is_current: bool,
}

/// Runs the task in the worker at once, and then whenever the input has been unchanged for `delay_ms`.
#[hook]
pub fn use_worker<T>(task: Task, input: Shared<Snapshot>, delay_ms: u32) -> WorkerResponse<T>
where
    T: DeserializeOwned + 'static,
{
    let (request, latest) = ((task, input), use_state(|| None));
    let (setter, delay_ms) = (latest.setter(), if latest.is_some() { delay_ms } else { 0 });
    use_effect_with(request.clone(), move |request| {
        let sent = request.clone();
        let timeout = Timeout::new(delay_ms, move || {
            engine::request(sent.0.clone(), sent.1.clone(), move |response| {
                setter.set(Some((sent, Shared::new(response))))
            });
        });
        move || drop(timeout)
    });
    WorkerResponse {
        latest: latest.as_ref().map(|(_, response)| response.clone()),
        is_current: latest.as_ref().is_some_and(|(sent, _)| *sent == request),
    }
}
