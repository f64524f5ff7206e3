//! Decides when to look at a tree, and when to compile it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use skills_compiler::__private::{Compiler, Listed, Purpose, Snapshot};
use skills_compiler::{Outcome, Source};

use super::events;
use crate::OwnedCatalog;

/// How long a tree must stay as it is before it is compiled.
const REST: Duration = Duration::from_millis(60);
/// A file that is written all the time, such as a log, holds up other edits for no longer than this.
const LONGEST_UNREST: Duration = Duration::from_millis(500);
const BUSY_FILES: usize = 2;
/// However many files keep changing, a tree that compiles is served after this long.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// File events are missed on network drives, so it also looks now and then. Each pair is the shortest
/// pause, and how many times as long as a look a pause takes.
const WITH_EVENTS: (Duration, u32) = (Duration::from_secs(2), 400);
const WITHOUT_EVENTS: (Duration, u32) = (Duration::from_millis(200), 4);

type Resolve = Box<dyn FnMut() -> Option<Source> + Send>;
type Report = Box<dyn FnMut(&Source, &Outcome) + Send>;

pub(super) struct Reloader {
    compiler: Compiler,
    source: Source,
    resolve: Resolve,
    report: Report,
    wake: SyncSender<()>,
    /// The tree as it was last compiled, with the folders that it has now.
    known: Snapshot,
    /// What `watcher` was set up for.
    watched: Option<(u64, BTreeSet<PathBuf>)>,
    watcher: Option<notify::RecommendedWatcher>,
    /// What the last look took.
    look: Duration,
    changing_since: Option<Instant>,
}

impl Reloader {
    /// Also gives the first catalog.
    pub fn new(
        source: Source,
        resolve: Resolve,
        mut report: Report,
        wake: SyncSender<()>,
    ) -> (Self, OwnedCatalog) {
        let mut compiler = Compiler::default();
        let listed = source.list();
        let known = listed.snapshot();
        let outcome = compiler.finish(listed, Purpose::Serve);
        report(&source, &outcome);
        let tables = outcome.tables().filter(|_| outcome.doubts().git.is_none());
        let first = OwnedCatalog::of(tables.unwrap_or_else(|| outcome.into_empty_tables()));
        let reloader = Self {
            compiler,
            source,
            resolve,
            report,
            wake,
            known,
            watched: None,
            watcher: None,
            look: Duration::ZERO,
            changing_since: None,
        };
        (reloader, first)
    }

    /// Waits, looks once, and gives the new catalog if there is a good one.
    pub fn next(&mut self, woken: &Receiver<()>) -> Option<OwnedCatalog> {
        // A change may have come before its folder was watched, so a new watch needs another look.
        if self.changing_since.is_none() && !self.renew_watch() {
            let (least, share) = if self.watcher.is_some() { WITH_EVENTS } else { WITHOUT_EVENTS };
            let _ = woken.recv_timeout(least.max(self.look * share));
        }
        thread::sleep(REST);
        let _ = woken.try_recv();
        let (listed, before) = self.look();
        if before.fingerprint == self.known.fingerprint {
            (self.known, self.changing_since) = (before, None);
            // A busy file that does not ship must not keep us looking.
            thread::sleep(self.look);
            return None;
        }
        let since = *self.changing_since.get_or_insert_with(Instant::now);
        thread::sleep(REST);
        let is_git_at_work =
            |source: &Source| events::is_git_at_work(source.root(), since.elapsed());
        if is_git_at_work(&self.source) {
            return None;
        }
        let outcome = self.compiler.finish(listed, Purpose::Serve);
        let (_, after) = self.look();
        let busy = before.files.iter().zip(&after.files).filter(|(old, new)| old != new).count();
        let is_at_rest = after.fingerprint == before.fingerprint
            || since.elapsed() > LONGEST_WAIT
            || (since.elapsed() > LONGEST_UNREST
                && after.files.len() == before.files.len()
                && (1..=BUSY_FILES).contains(&busy));
        if !is_at_rest || is_git_at_work(&self.source) {
            return None;
        }
        (self.known, self.changing_since) = (before, None);
        (self.report)(&self.source, &outcome);
        let doubts = outcome.doubts();
        if doubts.git.is_some() || doubts.marketplace.is_some() {
            return None;
        }
        outcome.try_into().ok()
    }

    fn look(&mut self) -> (Listed, Snapshot) {
        let started = Instant::now();
        if let Some(source) = (self.resolve)() {
            self.source = source;
        }
        let listed = self.source.list();
        let snapshot = listed.snapshot();
        self.look = started.elapsed();
        (listed, snapshot)
    }

    /// Says whether it had to. A folder that was replaced has its old path but no watch, so any change counts.
    fn renew_watch(&mut self) -> bool {
        let Snapshot { fingerprint, folders, .. } = &self.known;
        if self
            .watched
            .as_ref()
            .is_some_and(|watched| watched.0 == *fingerprint && watched.1 == *folders)
        {
            return false;
        }
        // First, since the system limits the watches.
        self.watcher = None;
        self.watcher = events::subscribe(self.source.root(), &self.known, self.wake.clone());
        self.watched = Some((*fingerprint, folders.clone()));
        true
    }
}
