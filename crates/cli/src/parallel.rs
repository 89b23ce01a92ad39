//! Runs jobs on every core, and gives their results in the order of the jobs.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// A shorter run shows no progress.
const QUIET: Duration = Duration::from_millis(500);

pub fn map<Job: Sync, Outcome: Send>(jobs: &[Job], work: impl Fn(&Job) -> Outcome + Sync) -> Vec<Outcome> {
    if let [only] = jobs {
        return vec![work(only)];
    }
    let next = AtomicUsize::new(0);
    let share = |taken: &mut dyn FnMut(usize)| {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|index| *index < jobs.len())
            .inspect(|index| taken(*index))
            .map(|index| (index, work(&jobs[index])))
            .collect::<Vec<_>>()
    };
    let mut outcomes = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
        let helpers: Vec<_> = (1..cores).map(|_| scope.spawn(|| share(&mut |_| ()))).collect();
        let mut progress = Progress { next_at: Instant::now() + QUIET, is_shown: false };
        let mut outcomes = share(&mut |index| progress.show(index + 1, jobs.len()));
        for helper in helpers {
            outcomes.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        outcomes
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
