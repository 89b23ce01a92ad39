//! Runs jobs on every core, and gives their results in the order of the jobs.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

/// A shorter run shows no progress.
const QUIET: Duration = Duration::from_millis(500);

pub fn map<Job: Sync, Outcome: Send>(jobs: &[Job], work: impl Fn(&Job) -> Outcome + Sync) -> Vec<Outcome> {
    if let [only] = jobs {
        return vec![work(only)];
    }
    let (next, (sender, finished)) = (AtomicUsize::new(0), channel());
    let mut outcomes = thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(jobs.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let mut own = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|index| *index < jobs.len());
                own.try_for_each(|index| sender.send((index, work(&jobs[index]))))
            });
        }
        drop(sender);
        let mut progress = Progress { next_at: Instant::now() + QUIET, is_shown: false };
        finished
            .iter()
            .zip(1..)
            .inspect(|(_, done)| progress.show(*done, jobs.len()))
            .map(|(outcome, _)| outcome)
            .collect::<Vec<_>>()
    });
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

struct Progress {
    next_at: Instant,
    is_shown: bool,
}

impl Progress {
    fn show(&mut self, done: usize, total: usize) {
        if Instant::now() >= self.next_at && io::stderr().is_terminal() {
            let _ = write!(io::stderr(), "\rChecking {done} of {total}");
            (self.next_at, self.is_shown) = (Instant::now() + QUIET / 5, true);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
