//! A tree on disk that is compiled again whenever it changes.

mod events;
mod reloader;

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, PoisonError, RwLock};
use std::{fmt, io, thread};

use skills_compiler::{Outcome, Source};

use self::reloader::Reloader;
use crate::OwnedCatalog;

/// The last good catalog of a tree that is being edited. Clones share it. Needs the feature `disk`.
///
/// ```no_run
/// use skills_runtime::{Source, Watched};
///
/// let skills = Watched::start(Source::new("skills"), |outcome| {
///     outcome.findings().iter().for_each(|finding| eprintln!("{finding}"));
/// })?;
/// println!("{} skills now", skills.current().get().skills().len());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Watched(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    current: RwLock<OwnedCatalog>,
    wake: SyncSender<()>,
    #[cfg(feature = "mcp")]
    pub changes: tokio::sync::watch::Sender<()>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        // If the channel is full, the thread wakes anyway.
        let _ = self.wake.try_send(());
    }
}

impl Watched {
    /// Compiles `source` now, and again on a thread after each change until the last clone is dropped.
    /// `report` sees every outcome. A tree that is broken from the start has no skills until it is fixed.
    ///
    /// It waits until the tree is at rest, and for up to two minutes while git is writing it.
    ///
    /// # Errors
    ///
    /// If the thread cannot be started.
    pub fn start(source: Source, report: impl Fn(&Outcome) + Send + 'static) -> io::Result<Self> {
        Self::start_resolving(source, || None, move |_, outcome| report(outcome))
    }

    /// The same, but before each look `resolve` may name another tree.
    #[doc(hidden)]
    pub fn start_resolving(
        source: Source,
        resolve: impl FnMut() -> Option<Source> + Send + 'static,
        report: impl FnMut(&Source, &Outcome) + Send + 'static,
    ) -> io::Result<Self> {
        let (wake, woken) = sync_channel(1);
        let (mut reloader, first) =
            Reloader::new(source, Box::new(resolve), Box::new(report), wake.clone());
        let shared = Arc::new(Shared {
            current: RwLock::new(first),
            wake,
            #[cfg(feature = "mcp")]
            changes: Default::default(),
        });
        let weak = Arc::downgrade(&shared);
        let follow = move || {
            while weak.strong_count() > 0 {
                if let Some((catalog, shared)) = reloader.next(&woken).zip(weak.upgrade()) {
                    Self(shared).publish(catalog);
                }
            }
        };
        // The compiler recurses as deep on this thread as on the main one.
        thread::Builder::new().name("skills-watch".into()).stack_size(8 << 20).spawn(follow)?;
        Ok(Self(shared))
    }

    /// The catalog as of now. It stays as it is, and is freed when it is neither current nor held.
    pub fn current(&self) -> OwnedCatalog {
        self.0.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn publish(&self, catalog: OwnedCatalog) {
        if catalog.get() != self.current().get() {
            *self.0.current.write().unwrap_or_else(PoisonError::into_inner) = catalog;
            #[cfg(feature = "mcp")]
            self.0.changes.send_replace(());
        }
    }
}

impl fmt::Debug for Watched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Watched").field(&self.current()).finish()
    }
}
