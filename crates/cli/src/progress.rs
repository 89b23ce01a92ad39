//! A progress line on the terminal, for long runs.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A shorter run shows no progress.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Clears its line when it is dropped.
pub struct Progress {
    verb: &'static str,
    total: usize,
    state: Mutex<State>,
}

struct State {
    done: usize,
    next_draw: Instant,
    is_shown: bool,
}

impl Progress {
    pub fn new(verb: &'static str, total: usize) -> Self {
        Self {
            verb,
            total,
            state: Mutex::new(State { done: 0, next_draw: Instant::now() + DELAY, is_shown: false }),
        }
    }

    pub fn advance(&self) {
        let Ok(mut state) = self.state.lock() else { return };
        state.done += 1;
        if Instant::now() < state.next_draw {
            return;
        }
        state.next_draw = Instant::now() + REDRAW_INTERVAL;
        if io::stderr().is_terminal() {
            let _ = write!(io::stderr(), "\r{} {} of {}", self.verb, state.done, self.total);
            state.is_shown = true;
        }
    }

    pub fn clear(&self) {
        if self.state.lock().is_ok_and(|mut state| std::mem::take(&mut state.is_shown)) {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
