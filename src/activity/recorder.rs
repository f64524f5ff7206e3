//! Appends to the activity log on a thread of its own, so that no answer waits for the disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};

use skills_core::Printable;
use skills_runtime::__private::Event;

use super::line::{Action, Line};
use crate::json_lines::Appender;
use crate::{Context, Result};

const QUEUE: usize = 16_384;
/// How long a server that stops waits for the disk.
const LAST_WRITE: Duration = Duration::from_secs(2);

/// Dropping it writes what is left.
pub(crate) struct Recorder {
    /// `None` ends the thread.
    queue: SyncSender<Option<Line>>,
    dropped: Arc<AtomicU64>,
    has_ended: Receiver<()>,
}

impl Recorder {
    pub fn start(path: PathBuf) -> Result<Self> {
        let ((queue, queued), (running, has_ended)) = (sync_channel(QUEUE), channel());
        let dropped = Arc::<AtomicU64>::default();
        let lost = dropped.clone();
        let write = move || {
            let _running = running;
            let mut lines = Vec::new();
            let mut is_last = false;
            let mut has_warned = false;
            loop {
                let count = lost.swap(0, Relaxed);
                lines.extend((count > 0).then(|| Line::now(Action::Dropped { count })));
                // Opened each time, so that the file can be moved away or deleted.
                let written = Appender::open(path.clone()).and_then(|file| file.append(&lines));
                if let Some(error) = written.as_ref().err().filter(|_| !has_warned) {
                    tracing::warn!("activity is not recorded: {}", Printable(&error.to_string()));
                }
                has_warned = written.is_err();
                if is_last {
                    return;
                }
                let first = queued.recv().unwrap_or_default();
                let next = Vec::from_iter([first].into_iter().chain(queued.try_iter().take(QUEUE)));
                is_last = next.iter().any(Option::is_none);
                lines = next.into_iter().flatten().collect();
            }
        };
        std::thread::Builder::new().spawn(write).context("start recording activity")?;
        Ok(Self { queue, dropped, has_ended })
    }

    pub fn observer(&self) -> impl Fn(Event) + Send + Sync + use<> {
        let queue = self.queue.clone();
        let dropped = self.dropped.clone();
        move |event| {
            if Action::of(event)
                .is_some_and(|action| queue.try_send(Some(Line::now(action))).is_err())
            {
                dropped.fetch_add(1, Relaxed);
            }
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let started = Instant::now();
        while self.queue.try_send(None).is_err() && started.elapsed() < LAST_WRITE {
            std::thread::sleep(Duration::from_millis(5));
        }
        let _ = self.has_ended.recv_timeout(LAST_WRITE.saturating_sub(started.elapsed()));
    }
}
