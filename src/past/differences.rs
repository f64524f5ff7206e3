//! The paths at which the working tree differs from a revision, through submodules.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use skills_compiler::__private::{Entry, Overlay, Vfs};

use super::objects::{Mode, Object, Repository};
use crate::{Error, ErrorKind, Result};

/// All paths are canonical.
pub(super) struct Differences {
    /// What the tree reads. Submodules elsewhere are not looked at.
    scope: Vec<PathBuf>,
    /// What the revision had at each path that differs. A folder comes before what it holds.
    entries: BTreeMap<PathBuf, Entry>,
    /// The files among those whose bytes git still has to give.
    unloaded: Vec<(Repository, Vec<Object>)>,
    /// Why a file cannot be given. That is an error only if the compiler asks for it.
    failures: HashMap<PathBuf, String>,
    pub ignored: HashSet<PathBuf>,
    pub notes: Vec<String>,
}

impl Differences {
    pub fn new(scope: Vec<PathBuf>) -> Self {
        Self {
            scope,
            entries: BTreeMap::new(),
            unloaded: Vec::new(),
            failures: HashMap::new(),
            ignored: HashSet::new(),
            notes: Vec::new(),
        }
    }

    pub fn is_in_scope(&self, path: &Path) -> bool {
        self.scope.iter().any(|part| path.starts_with(part) || part.starts_with(path))
    }

    /// Adds those of one repository against its `commit`.
    pub fn add(&mut self, repository: &Repository, commit: &str) -> Result<()> {
        let then = repository.tree(commit)?;
        let mut changed = BTreeSet::new();
        let mut holding_ignored = HashSet::new();
        if repository.is_checked_out() {
            let status = repository.status(commit)?;
            changed = status.changed;
            for path in status.ignored {
                holding_ignored.extend(Path::new(&path).ancestors().map(Path::to_owned));
                self.ignored.insert(repository.top.join(path));
            }
        } else {
            self.entries.insert(repository.top.clone(), Entry::Folder);
            changed.extend(then.keys().cloned());
        }

        let mut objects = Vec::new();
        for path in &changed {
            let place = repository.top.join(path);
            match then.get(path) {
                None => {
                    // A new folder goes as a whole, unless an ignored file in it must stay.
                    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
                    let mut new = folders.filter(|folder| {
                        then.get(*folder).is_none_or(|object| object.mode != Mode::Folder)
                    });
                    let is_new_skill = |folder: &str| {
                        changed.contains(&format!("{folder}/{}", skills_core::ENTRY))
                    };
                    let outermost = new.find(|folder| {
                        !holding_ignored.contains(Path::new(folder)) || is_new_skill(folder)
                    });
                    self.entries
                        .entry(repository.top.join(outermost.unwrap_or(path)))
                        .or_insert(Entry::Removed);
                }
                Some(Object { mode: Mode::Folder, .. }) => {
                    _ = self.entries.insert(place, Entry::Folder)
                }
                Some(Object { mode: Mode::Submodule, .. }) => {}
                Some(object) => {
                    self.entries.insert(place, Entry::Unread);
                    objects.push(object.clone());
                }
            }
        }
        self.unloaded.push((repository.clone(), objects));

        for object in then.values().filter(|object| object.mode == Mode::Submodule) {
            if self.is_in_scope(&repository.top.join(&object.path)) {
                self.add_submodule(repository, commit, object)?;
            }
        }
        Ok(())
    }

    fn add_submodule(&mut self, outer: &Repository, commit: &str, link: &Object) -> Result<()> {
        let top = outer.top.join(&link.path);
        let submodule = if top.join(".git").exists() && outer.is_checked_out() {
            Some(Repository::checked_out(top))
        } else if outer.has_submodule(&link.path)? {
            // One that is not checked out is empty on both sides.
            return Ok(());
        } else {
            outer.former_submodule(commit, &link.path)
        };
        let Some(submodule) = submodule else {
            self.notes.push(format!("the submodule {} is gone, and git does not have its files, so its skills are not compared", link.path));
            return Ok(());
        };
        submodule.find_commit(&link.id, "run `git fetch` in this submodule")?;
        self.add(&submodule, &link.id)
    }

    pub fn touches(&self, path: &Path) -> bool {
        self.entries.contains_key(path)
            || path.ancestors().any(|above| matches!(self.entries.get(above), Some(Entry::Removed)))
    }

    pub fn unloaded(&self) -> impl Iterator<Item = &Path> {
        self.entries
            .iter()
            .filter(|(_, entry)| matches!(entry, Entry::Unread))
            .map(|(path, _)| path.as_path())
    }

    /// Reads the `wanted` files, and every symlink, in one batch a repository.
    pub fn load(&mut self, wanted: &HashSet<PathBuf>) -> Result<()> {
        for (repository, objects) in &mut self.unloaded {
            let is_wanted = |object: &mut Object| {
                object.mode == Mode::Symlink || wanted.contains(&repository.top.join(&object.path))
            };
            let batch = Vec::from_iter(objects.extract_if(.., is_wanted));
            for (object, entry) in batch.iter().zip(repository.read(&batch)?) {
                let place = repository.top.join(&object.path);
                match entry {
                    Ok(entry) => _ = self.entries.insert(place, entry),
                    Err(why) => _ = self.failures.insert(place, why),
                }
            }
        }
        Ok(())
    }

    /// Fails if any of these files is still unread.
    pub fn require(&self, paths: &HashSet<PathBuf>) -> Result<()> {
        let Some(path) = self.unloaded().find(|path| paths.contains(*path)) else { return Ok(()) };
        let why = self.failures.get(path).map_or("git does not have it", String::as_str);
        Err(Error::new(ErrorKind::Io, format!("cannot read {} as it was: {why}", path.display())))
    }

    pub fn overlay(&self, below: &Vfs) -> Overlay {
        let mut overlay = below.overlay();
        for (path, entry) in &self.entries {
            overlay.insert(path, entry.clone());
        }
        overlay
    }
}
