//! A compiler that outlives one compilation. The macro has none, so all of it is `#[inline]`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::listed::{Cache, Listed, Purpose};
use crate::outcome::Outcome;
use crate::parse::{File, Parsed, Scanned};
use crate::source::Source;
use crate::walk::{Folder, FoundFile};

/// Some disks keep times this coarsely, so a newer file could be saved again under the same stamp.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// Keeps what it has read of each skill until one of its files changes.
#[derive(Default)]
pub struct Compiler {
    skills: HashMap<PathBuf, Scanned>,
    /// When the current compilation began to read.
    started: Option<SystemTime>,
}

impl Compiler {
    /// Reads and checks the tree.
    #[inline]
    pub fn compile(&mut self, source: &Source, purpose: Purpose) -> Outcome {
        self.finish(source.list(), purpose)
    }

    /// The same for a tree that is listed already.
    #[inline]
    pub fn finish(&mut self, listed: Listed, purpose: Purpose) -> Outcome {
        self.started = Some(SystemTime::now());
        listed.compile(purpose, self)
    }

    #[inline]
    fn is_recent(&self, file: &FoundFile) -> bool {
        let age = self.started.zip(file.metadata.modified).map(|(started, saved)| {
            started.duration_since(saved).unwrap_or_else(|early| early.duration())
        });
        age.is_some_and(|age| age < CLOCK_TICK)
    }
}

#[inline]
fn are_same(found: &[FoundFile], read: &[File]) -> bool {
    let is_same = |(found, read): (&FoundFile, &File)| {
        found.path == read.path
            && found.metadata.stamp == read.stamp
            && found.metadata.executable == read.executable
    };
    found.len() == read.len() && found.iter().zip(read).all(is_same)
}

impl Cache for Compiler {
    #[inline]
    fn get(&self, folder: &Folder) -> Option<Scanned> {
        self.skills.get(&folder.disk).filter(|kept| are_same(&folder.files, &kept.files)).cloned()
    }

    #[inline]
    fn keep(&mut self, skills: &[Parsed]) {
        self.skills.clear();
        for Parsed { folder, files, outline, .. } in skills {
            if !folder.files.iter().any(|file| self.is_recent(file)) {
                self.skills.insert(
                    folder.disk.clone(),
                    Scanned { files: files.clone(), outline: outline.clone() },
                );
            }
        }
    }
}
