//! A tree on disk that is compiled again whenever it changes.

use std::sync::{Arc, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use skills_compiler::{Outcome, Source};
use skills_core::tables::Tree;

use crate::OwnedCatalog;

/// Looking works on every disk and through every way of saving, which events do not.
const PAUSE: Duration = Duration::from_millis(200);
/// A large tree is looked at less often, so that looking takes at most a fifth of a core.
const PAUSES_PER_LOOK: u32 = 4;
/// glibc maps a block this large on its own, so a replaced catalog goes back to the system and does not
/// pin the heap that compiling used. What is never written takes no memory.
const OWN_MAPPING: usize = if cfg!(target_env = "gnu") { 33 << 20 } else { 0 };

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
    pub fn start(
        source: Source,
        mut report: impl Fn(&Outcome) + Send + 'static,
    ) -> io::Result<Self> {
        let seen = source.fingerprint();
        let (first, _) = compile(&source, &mut report)?;
        let shared = Arc::new(Shared {
            current: RwLock::new(OwnedCatalog::of(first)),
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

/// The tables, and whether the tree compiled. It works on a thread of its own, since a thread that lives on
/// caches small blocks, which keep the allocator from giving back the large ones between them.
fn compile(source: &Source, report: &mut (impl Fn(&Outcome) + Send)) -> io::Result<(Tree, bool)> {
    let work = move || {
        let outcome = source.compile();
        report(&outcome);
        let is_good = !outcome.has_errors();
        (outcome.into_tables_or_empty().into_tree(OWN_MAPPING), is_good)
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn follow(
    source: &Source,
    mut seen: u64,
    shared: &Weak<Shared>,
    mut report: impl Fn(&Outcome) + Send,
) {
    let mut pause = PAUSE;
    loop {
        thread::sleep(pause);
        let Some(watched) = shared.upgrade().map(Watched) else { return };
        let (started, now) = (Instant::now(), source.fingerprint());
        pause = PAUSE.max(started.elapsed() * PAUSES_PER_LOOK);
        if seen == now {
            continue;
        }
        // Without a thread now, the next look tries again.
        let Ok((tree, is_good)) = compile(source, &mut report) else { continue };
        seen = now;
        let catalog = OwnedCatalog::of(tree);
        if is_good && catalog.get() != watched.current().get() {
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
