//! Waits for whichever comes first: a result, a deadline or a cancellation.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// A bare flag cannot wake anyone, so it has to be looked at.
const FLAG_INTERVAL: Duration = Duration::from_millis(10);

/// Ends the runs of each [`Runner`](super::Runner) that holds a clone of it, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<(Mutex<bool>, Condvar)>);

impl Cancel {
    /// Ends those runs and their children, and any that start later.
    pub fn cancel(&self) {
        *self.is_cancelled() = true;
        self.wake();
    }

    fn is_cancelled(&self) -> MutexGuard<'_, bool> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Under the lock, so that it cannot fall between a waiter's look and its sleep.
    fn wake(&self) {
        let _held = self.is_cancelled();
        self.0.1.notify_all();
    }
}

pub(super) enum Stopped {
    Cancelled,
    TimedOut,
}

#[derive(Clone, Default)]
pub(super) struct Waiter {
    pub cancel: Cancel,
    pub flag: Option<Arc<AtomicBool>>,
}

impl Waiter {
    /// Does `work` on a thread, whose end wakes [`wait`](Self::wait).
    pub fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Receiver<T> {
        let ((sender, result), cancel) = (mpsc::channel(), self.cancel.clone());
        thread::spawn(move || {
            // Nobody listens once the wait has stopped.
            let _ = sender.send(work());
            cancel.wake();
        });
        result
    }

    pub fn wait<T>(
        &self,
        timeout: Duration,
        mut ready: impl FnMut() -> Option<T>,
    ) -> Result<T, Stopped> {
        let started = Instant::now();
        let mut is_cancelled = self.cancel.is_cancelled();
        loop {
            if *is_cancelled || self.flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            {
                return Err(Stopped::Cancelled);
            }
            if let Some(result) = ready() {
                return Ok(result);
            }
            let left = timeout.checked_sub(started.elapsed()).ok_or(Stopped::TimedOut)?;
            let sleep = if self.flag.is_some() { left.min(FLAG_INTERVAL) } else { left };
            let woken = self.cancel.0.1.wait_timeout(is_cancelled, sleep);
            is_cancelled = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}
