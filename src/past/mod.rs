//! A tree as it was at a git revision: the working tree, under an overlay of the paths that differ.

mod differences;
mod gone;
mod objects;
pub(crate) mod pairs;
pub(crate) mod renames;
mod since;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_compiler::__private::{Compiler, Entry, Overlay, Purpose};
use skills_compiler::{Outcome, Rule, Source};

use self::differences::Differences;
use self::objects::Repository;
pub(crate) use self::since::{Note, Since};
use crate::{Error, ErrorKind, Result};

/// What git says of a revision. No file's contents are read yet.
pub(crate) struct Revision {
    differences: Differences,
}

/// Both sides of a comparison.
pub(crate) struct Comparison {
    pub revision: Revision,
    pub source: Source,
    pub now: Outcome,
    /// `None` if the tree had no skills then.
    pub then: Option<Past>,
}

pub(crate) struct Past {
    pub source: Source,
    pub outcome: Outcome,
    /// The revision had no settings, so it was given today's.
    pub has_borrowed_settings: bool,
}

impl Comparison {
    /// Compiles the tree of `source` as it is, and as it was at the revision `name`.
    pub fn new(source: &Source, name: &str) -> Result<Self> {
        let mut compiler = Compiler::default();
        // Git needs nothing from the compiler, so the two overlap.
        let (revision, now) = std::thread::scope(|scope| {
            let revision =
                std::thread::Builder::new().spawn_scoped(scope, || Revision::find(source, name));
            let now = compiler.compile(source, Purpose::Report);
            (revision.ok().and_then(|revision| revision.join().ok()), now)
        });
        let mut revision =
            revision.ok_or_else(|| Error::new(ErrorKind::Io, "cannot start a thread"))??;
        let then = revision.compile(source, &mut compiler)?;
        Ok(Self { revision, source: source.clone(), now, then })
    }
}

impl Revision {
    fn find(source: &Source, name: &str) -> Result<Self> {
        let root = source.root();
        let Some(top) = skills_disk::repository_of(root) else {
            let message = format!(
                "{} is in no git repository, so it has no revision to compare with",
                root.display()
            );
            return Err(Error::new(ErrorKind::InvalidInput, message));
        };
        let repository = Repository::checked_out(source.vfs().canonicalize(&top).unwrap_or(top));
        let commit =
            repository.find_commit(name, "name one branch, tag or commit, or fetch it first")?;
        let mut differences = Differences::new(scope(source));
        differences.add(&repository, &commit)?;
        let mut revision = Self { differences };
        let likely = revision.likely_read(source);
        revision.differences.load(&likely)?;
        Ok(revision)
    }

    /// The changed files that today's tree would read, so that one batch usually has all that is needed.
    fn likely_read(&self, source: &Source) -> HashSet<PathBuf> {
        let root = source.vfs().canonicalize(source.root()).unwrap_or_default();
        let mut likely = HashSet::new();
        let mut inside = Vec::new();
        for path in self.differences.unloaded() {
            match path.strip_prefix(&root) {
                Ok(within) => inside.push(skills_disk::slashed(within)),
                Err(_) if self.differences.is_in_scope(path) => _ = likely.insert(path.to_owned()),
                Err(_) => {}
            }
        }
        if !inside.is_empty() {
            likely.extend(source.read_among(inside).iter().map(|path| root.join(path)));
        }
        likely
    }

    fn compile(&mut self, today: &Source, compiler: &mut Compiler) -> Result<Option<Past>> {
        let mut borrows_settings = false;
        loop {
            let overlay = Arc::new(self.differences.overlay(today.vfs()));
            let mut source = with_tree_of_then(today.clone().with_overlay(overlay.clone()));
            let lacks_settings = today.vfs().exists(&today.settings_path())
                && !source.vfs().exists(&source.settings_path());
            if borrows_settings {
                source = with_settings_of(source, today);
            }
            let has_root = source.vfs().is_dir(source.root());
            let outcome = compiler.compile(&source, Purpose::Report);
            if self.load_missed(&overlay)? {
                continue;
            }
            // Few trees compile without any settings, and the change that adds them deserves a report too.
            if has_root && lacks_settings && outcome.has_errors() && !borrows_settings {
                borrows_settings = true;
                continue;
            }
            let is_empty = !has_root
                || outcome.findings().iter().any(|finding| finding.rule() == Rule::EmptyTree);
            return Ok((!is_empty).then_some(Past {
                source,
                outcome,
                has_borrowed_settings: borrows_settings,
            }));
        }
    }

    /// Says whether the compiler lacked any file.
    fn load_missed(&mut self, overlay: &Overlay) -> Result<bool> {
        let missed = HashSet::from_iter(overlay.missed());
        self.differences.load(&missed)?;
        self.differences.require(&missed)?;
        Ok(!missed.is_empty())
    }

    /// What could not be compared, one sentence each.
    pub fn notes(&self) -> &[String] {
        &self.differences.notes
    }

    /// Whether the file at the canonical `path` differs from the revision's.
    fn touches(&self, path: &Path) -> bool {
        self.differences.touches(path)
    }

    /// Whether git ignores the file at the canonical `path`, which then has no past.
    pub fn ignores(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.differences.ignored.contains(above))
    }
}

/// The canonical paths of the tree, and of what its settings name outside it.
fn scope(source: &Source) -> Vec<PathBuf> {
    let overlay = source.vfs().overlay();
    let mut paths = source.watched_paths();
    paths.push(source.root().into());
    paths
        .iter()
        .map(|path| source.vfs().canonicalize(path).unwrap_or_else(|_| overlay.locate(path)))
        .collect()
}

/// A project's tree may have been its `skills` folder.
fn with_tree_of_then(source: Source) -> Source {
    let inner = source.clone().with_root(source.root().join("skills"));
    let has_settings = |source: &Source| source.vfs().exists(&source.settings_path());
    if !has_settings(&source) && has_settings(&inner) { inner } else { source }
}

fn with_settings_of(source: Source, today: &Source) -> Source {
    let mut overlay = source.vfs().overlay();
    for file in [today.settings_path(), today.baseline_path()] {
        if let Some(text) = today.vfs().text(&file).filter(|_| !source.vfs().exists(&file)) {
            overlay.insert(
                &overlay.locate(&file),
                Entry::File { bytes: text.as_bytes().into(), executable: false },
            );
        }
    }
    source.with_overlay(Arc::new(overlay))
}
