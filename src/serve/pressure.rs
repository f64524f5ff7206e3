//! Makes large answers wait their turn, so that memory has a bound however many are asked for.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The bytes of files that may be on their way at once. Each takes about three times its size.
pub(super) const MOST_AT_ONCE: usize = 32 << 20;
/// An answer under this size never waits, so slow readers of large ones cannot hold it up.
const SMALL: usize = 128 << 10;

#[derive(Clone)]
pub(super) struct Pressure(Arc<Semaphore>);

pub(super) struct Turn(
    #[expect(dead_code, reason = "dropping it ends the turn")] OwnedSemaphorePermit,
);

struct Held(Bytes, #[expect(dead_code, reason = "dropping it ends the turn")] Turn);

impl Pressure {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(MOST_AT_ONCE)))
    }

    pub async fn wait(&self, bytes: usize) -> Option<Turn> {
        if bytes < SMALL {
            return None;
        }
        self.0.clone().acquire_many_owned(bytes.min(MOST_AT_ONCE) as u32).await.ok().map(Turn)
    }
}

impl Turn {
    /// A body that ends the turn once its last byte is written.
    pub fn hold(self, bytes: Bytes) -> Body {
        Bytes::from_owner(Held(bytes, self)).into()
    }
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
