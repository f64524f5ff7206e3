//! Makes large answers wait their turn, so that memory has a bound however many are asked for.

use std::sync::Arc;

use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The bytes of files that may be on their way at once. Each takes about three times its size.
const MOST_AT_ONCE: usize = 32 << 20;
/// An answer under this size never waits, so slow readers of large ones cannot hold it up.
pub(super) const SMALL: usize = 128 << 10;
/// The answers of unknown size that may be in the making. That takes only the processor, never a reader.
const MADE_AT_ONCE: usize = 8;

#[derive(Clone)]
pub(super) struct Backpressure {
    bytes: Arc<Semaphore>,
    making: Arc<Semaphore>,
}

pub(super) struct Permit(
    #[expect(dead_code, reason = "dropping it releases the permit")] OwnedSemaphorePermit,
);

struct Held(Bytes, #[expect(dead_code, reason = "dropping it releases the permit")] Permit);

impl Backpressure {
    pub fn new() -> Self {
        Self {
            bytes: Semaphore::new(MOST_AT_ONCE).into(),
            making: Semaphore::new(MADE_AT_ONCE).into(),
        }
    }

    pub async fn wait(&self, bytes: usize) -> Option<Permit> {
        if bytes < SMALL {
            return None;
        }
        self.bytes.clone().acquire_many_owned(bytes.min(MOST_AT_ONCE) as u32).await.ok().map(Permit)
    }

    /// The turn of a large answer, if it can have one now.
    pub fn without_waiting(&self, bytes: usize) -> Option<Permit> {
        let take =
            || self.bytes.clone().try_acquire_many_owned(bytes.min(MOST_AT_ONCE) as u32).ok();
        (bytes >= SMALL).then(take).flatten().map(Permit)
    }

    pub async fn making(&self) -> Option<Permit> {
        self.making.clone().acquire_owned().await.ok().map(Permit)
    }
}

impl Permit {
    /// The same bytes, which end the turn once the last of them is written.
    pub fn hold(self, bytes: Bytes) -> Bytes {
        Bytes::from_owner(Held(bytes, self))
    }
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
