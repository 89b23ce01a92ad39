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
use crate::shared::Shared;

const TIMEOUT_MS: u32 = 10_000;
/// For a request whose input has changed since. Restarting the worker is faster than waiting longer.
const STALE_TIMEOUT_MS: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerError {
    Crashed,
    TimedOut,
}

impl std::fmt::Display for WorkerError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let what = match self {
            Self::Crashed => "kubeargs crashed on this config.",
            Self::TimedOut => "Checking this config took too long, so it was stopped.",
        };
        write!(out, "{what} Your text is safe, and will be checked again after your next edit.")
    }
}

impl std::error::Error for WorkerError {}

struct Request {
    task: Task,
    input: Shared<Snapshot>,
    reply: Box<dyn FnOnce(Result<String, WorkerError>)>,
}

#[derive(Default)]
struct Engine {
    worker: Option<(Worker, [EventListener; 2])>,
    running: Option<(Request, Timeout)>,
    /// Set once the running request is stale.
    stale_timeout: Option<Timeout>,
    waiting: VecDeque<Request>,
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// A queued request is dropped when a newer one of the same kind arrives.
pub fn request<T: DeserializeOwned>(
    task: Task,
    input: Shared<Snapshot>,
    reply: impl FnOnce(Result<T, WorkerError>) + 'static,
) {
    request_json(task, input, |response| {
        reply(response.and_then(|json| serde_json::from_str(&json).map_err(|_| WorkerError::Crashed)))
    });
}

pub fn request_json(
    task: Task,
    input: Shared<Snapshot>,
    reply: impl FnOnce(Result<String, WorkerError>) + 'static,
) {
    let request = Request { task, input, reply: Box::new(reply) };
    ENGINE.with_borrow_mut(|engine| {
        engine.waiting.retain(|waiting| {
            waiting.task.is_awaited() || discriminant(&waiting.task) != discriminant(&request.task)
        });
        if request.task == Task::Analyze {
            let is_stale = |running: &Request| running.input != request.input && !running.task.is_awaited();
            if engine.running.as_ref().is_some_and(|(running, _)| is_stale(running)) {
                engine.stale_timeout.get_or_insert_with(|| {
                    Timeout::new(STALE_TIMEOUT_MS, || finish(Err(WorkerError::TimedOut)))
                });
            }
            // Checking what the user just typed comes first.
            engine.waiting.push_front(request);
        } else {
            engine.waiting.push_back(request);
        }
        engine.start_next();
    });
}

fn finish(result: Result<String, WorkerError>) {
    let running = ENGINE.with_borrow_mut(|engine| {
        if let Some((worker, _)) = engine.worker.take_if(|_| result.is_err()) {
            worker.terminate();
        }
        // A stale response may be large, and parsing it would only slow down typing.
        let is_stale = engine.stale_timeout.take().is_some();
        let running = engine.running.take().filter(|_| !is_stale);
        engine.start_next();
        running
    });
    if let Some((request, _)) = running {
        (request.reply)(result);
    }
}

impl Engine {
    fn start_next(&mut self) {
        if self.running.is_some() {
            return;
        }
        let Some(request) = self.waiting.pop_front() else { return };
        let (worker, _) = self.worker.get_or_insert_with(start_worker);
        // If the message can't be sent, the timeout reports it.
        let _ = worker.post_message(&to_json(&(&request.task, &*request.input)).into());
        self.running = Some((request, Timeout::new(TIMEOUT_MS, || finish(Err(WorkerError::TimedOut)))));
    }
}

fn start_worker() -> (Worker, [EventListener; 2]) {
    let worker = host::start_worker();
    let on_message = EventListener::new(&worker, "message", |event| {
        finish(event.unchecked_ref::<MessageEvent>().data().as_string().ok_or(WorkerError::Crashed));
    });
    let on_error = EventListener::new(&worker, "error", |_| finish(Err(WorkerError::Crashed)));
    (worker, [on_message, on_error])
}
