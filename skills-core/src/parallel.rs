//! Spreads work over the cores.

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::vec::Vec;

/// Fewer items than this are not worth a thread.
const SMALLEST_SHARE: usize = 8;

fn threads_for(items: usize) -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(items / SMALLEST_SHARE).max(1)
}

/// Maps `items` in order.
pub fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    map_on(threads_for(items.len()), items, work)
}

/// Cuts `items` into a run for each thread, and maps the runs in order.
pub fn map_runs<T: Sync, U: Send>(items: &[T], work: impl Fn(&[T]) -> U + Sync) -> Vec<U> {
    let threads = threads_for(items.len());
    map_on(threads, items.chunks(items.len().div_ceil(threads).max(1)).collect(), work)
}

fn map_on<T: Send, U: Send>(threads: usize, items: Vec<T>, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.into_iter().zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        while let Some((item, result)) = next() {
            *result = Some(work(item));
        }
    };
    run_on(threads, &drain);
    let mut done = Vec::with_capacity(results.len());
    for result in results {
        done.extend(result);
    }
    done
}

/// Not generic, so that a build has the code for starting threads only once.
fn run_on(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // Without the thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
