//! Runs the core in a worker, so that typing never waits for it.
//!
//! gloo's worker bridge can neither stop a worker that hangs nor tell that one has crashed, so this
//! talks to the worker itself.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::discriminant;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use kubeargs_core::Snapshot;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker};

use crate::host;
use crate::protocol::{Task, to_json};
use crate::state::Shared;

const PATIENCE_MS: u32 = 10_000;
/// For work on a text that has changed since. A new worker costs less than a longer wait.
const STALE_PATIENCE_MS: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Crashed,
    Hung,
}

type Request = (Task, Shared<Snapshot>);
type Reply = Box<dyn FnOnce(Result<String, Failure>)>;

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let what = match self {
            Self::Crashed => "The checker crashed on this text.",
            Self::Hung => "The checker took too long on this text, and was stopped.",
        };
        write!(out, "{what} Your text is safe, and the next edit is checked afresh.")
    }
}

#[derive(Default)]
struct Engine {
    worker: Option<(Worker, [EventListener; 2])>,
    running: Option<(Shared<Snapshot>, Reply, Timeout)>,
    /// Set once the running request is stale.
    abandonment: Option<Timeout>,
    waiting: VecDeque<(Request, Reply)>,
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// A request that still waits is dropped when a newer one of its kind arrives.
pub fn ask<T: DeserializeOwned>(request: Request, reply: impl FnOnce(Result<T, Failure>) + 'static) {
    ask_json(request, |answer| {
        reply(answer.and_then(|json| serde_json::from_str(&json).map_err(|_| Failure::Crashed)))
    });
}

pub fn ask_json(request: Request, reply: impl FnOnce(Result<String, Failure>) + 'static) {
    let kind = discriminant(&request.0);
    ENGINE.with_borrow_mut(|engine| {
        engine.waiting.retain(|(waiting, _)| discriminant(&waiting.0) != kind);
        // What the user is typing never waits behind anything else.
        let place = if matches!(request.0, Task::Analyze) { 0 } else { engine.waiting.len() };
        if matches!(request.0, Task::Analyze)
            && engine.running.as_ref().is_some_and(|(input, ..)| *input != request.1)
        {
            engine
                .abandonment
                .get_or_insert_with(|| Timeout::new(STALE_PATIENCE_MS, || finish(Err(Failure::Hung))));
        }
        engine.waiting.insert(place, (request, Box::new(reply)));
        engine.start_next();
    });
}

fn finish(outcome: Result<String, Failure>) {
    let running = ENGINE.with_borrow_mut(|engine| {
        if let Some((worker, _)) = engine.worker.take_if(|_| outcome.is_err()) {
            worker.terminate();
        }
        // A stale answer may be large, and reading it would only hold up the typing.
        let is_stale = engine.abandonment.take().is_some();
        let running = engine.running.take().filter(|_| !is_stale);
        engine.start_next();
        running
    });
    if let Some((_, reply, _)) = running {
        reply(outcome);
    }
}

impl Engine {
    fn start_next(&mut self) {
        if self.running.is_some() {
            return;
        }
        let Some((request, reply)) = self.waiting.pop_front() else { return };
        let (worker, _) = self.worker.get_or_insert_with(start_worker);
        // If the message can't be sent, the timeout reports it.
        let _ = worker.post_message(&to_json(&(request.0, &*request.1)).into());
        self.running = Some((request.1, reply, Timeout::new(PATIENCE_MS, || finish(Err(Failure::Hung)))));
    }
}

fn start_worker() -> (Worker, [EventListener; 2]) {
    let worker = host::start_worker();
    let on_message = EventListener::new(&worker, "message", |event| {
        finish(event.unchecked_ref::<MessageEvent>().data().as_string().ok_or(Failure::Crashed));
    });
    let on_error = EventListener::new(&worker, "error", |_| finish(Err(Failure::Crashed)));
    (worker, [on_message, on_error])
}
