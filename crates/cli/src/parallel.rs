//! Spreads work over the cores, keeps its order, and shows progress.

use rayon::prelude::*;

use crate::progress::Progress;

/// How many results wait to be taken. A rendered cluster can be a megabyte.
const BATCH: usize = 128;

/// `verb` starts the progress line.
pub fn map<T: Sync, R: Send>(verb: &'static str, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    run(items, &work, &Progress::new(verb, items.len()))
}

/// Like `map`, but works only a batch ahead. No progress line is on the terminal while a result is being used.
pub fn stream<'a, T: Sync, R: Send + 'a>(
    verb: &'static str,
    items: &'a [T],
    work: impl Fn(&T) -> R + Sync + 'a,
) -> impl Iterator<Item = (&'a T, R)> {
    let progress = Progress::new(verb, items.len());
    items.chunks(BATCH).flat_map(move |batch| {
        let results = run(batch, &work, &progress);
        progress.clear();
        batch.iter().zip(results)
    })
}

fn run<T: Sync, R: Send>(items: &[T], work: &(impl Fn(&T) -> R + Sync), progress: &Progress) -> Vec<R> {
    // One item isn't worth the time that it takes to start a thread pool.
    if let [item] = items {
        return vec![work(item)];
    }
    // Items differ a lot in size, so threads take them one at a time.
    items.par_iter().with_max_len(1).map(work).inspect(|_| progress.advance()).collect()
}
