//! A tree on disk that is compiled again whenever it changes.

use std::sync::{Arc, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use skills_compiler::{Outcome, Source};

use crate::OwnedCatalog;

/// Looking works on every disk and through every way of saving, which events do not.
const PAUSE: Duration = Duration::from_millis(200);
/// A large tree is looked at less often, so that looking takes at most a fifth of a core.
const PAUSES_PER_LOOK: u32 = 4;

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
    #[cfg(feature = "mcp")]
    pub changes: tokio::sync::watch::Sender<()>,
}

impl Watched {
    /// Compiles `source` now, and again on a thread after each change until the last clone is dropped.
    /// `report` sees every outcome. A tree that is broken from the start has no skills until it is mended.
    ///
    /// # Errors
    ///
    /// If the thread cannot be started.
    pub fn start(source: Source, report: impl Fn(&Outcome) + Send + 'static) -> io::Result<Self> {
        let (seen, outcome) = (source.fingerprint(), source.compile());
        report(&outcome);
        let shared = Arc::new(Shared {
            current: RwLock::new(OwnedCatalog::of(outcome.into_tables_or_empty())),
            #[cfg(feature = "mcp")]
            changes: Default::default(),
        });
        let weak = Arc::downgrade(&shared);
        thread::Builder::new()
            .name("skills-watch".into())
            .spawn(move || follow(&source, seen, &weak, report))?;
        Ok(Self(shared))
    }

    /// The catalog as of now. It stays as it is, and is freed when it is neither current nor held.
    pub fn current(&self) -> OwnedCatalog {
        self.0.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn follow(source: &Source, mut seen: u64, shared: &Weak<Shared>, report: impl Fn(&Outcome)) {
    let mut pause = PAUSE;
    loop {
        thread::sleep(pause);
        let Some(watched) = shared.upgrade().map(Watched) else { return };
        let (started, now) = (Instant::now(), source.fingerprint());
        pause = PAUSE.max(started.elapsed() * PAUSES_PER_LOOK);
        if std::mem::replace(&mut seen, now) == now {
            continue;
        }
        let outcome = source.compile();
        report(&outcome);
        if let Ok(catalog) = OwnedCatalog::try_from(outcome)
            && catalog.get() != watched.current().get()
        {
            *watched.0.current.write().unwrap_or_else(PoisonError::into_inner) = catalog;
            #[cfg(feature = "mcp")]
            watched.0.changes.send_replace(());
        }
    }
}

impl fmt::Debug for Watched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Watched").field(&self.current()).finish()
    }
}
