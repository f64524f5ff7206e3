//! What the .gitignore files of a tree's repositories leave out of it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use skills_core::git::{Git, GitError};

use crate::paths;
use crate::vfs::Vfs;

pub(crate) const GITIGNORE: &str = ".gitignore";

/// The folders from `root`, which is canonical, up to its repository's own. There are none outside a
/// repository or in a packaged crate, where Cargo has left out the ignored files already.
fn up_to_repository(root: &Path) -> Vec<&Path> {
    let mut folders = Vec::new();
    for folder in root.ancestors() {
        if folder.join("Cargo.toml.orig").is_file() && !folder.join(".git").exists() {
            break;
        }
        folders.push(folder);
        if folder.join(".git").exists() {
            return folders;
        }
    }
    Vec::new()
}

/// The top of the repository that the canonical `root` is checked out in.
pub(crate) fn repository_of(root: &Path) -> Option<&Path> {
    up_to_repository(root).pop()
}

/// The .gitignore files above `root` that apply to it.
pub(crate) fn files_above(root: &Path) -> Vec<PathBuf> {
    let root = root.canonicalize().unwrap_or_default();
    let files = up_to_repository(&root).into_iter().skip(1).map(|folder| folder.join(GITIGNORE));
    files.filter(|file| file.is_file()).collect()
}

/// Under `target/package`, or in a home folder that is kept in git, every file counts as ignored.
fn is_root_ignored(top: &Path, root: &Path) -> Result<bool, GitError> {
    let path = format!("./{}", paths::relative(top, root));
    let arguments = ["-c", "core.excludesFile=", "check-ignore", "--no-index", "--verbose", &path];
    // It prints `file:line:pattern`, for a pattern that un-ignores too.
    let printed = Git::new(top, &arguments).may_match_nothing().text()?;
    let pattern = printed.split_once(GITIGNORE).and_then(|(_, rest)| rest.splitn(3, ':').nth(2));
    Ok(pattern.is_some_and(|pattern| !pattern.starts_with('!')))
}

/// What git ignores below one folder, by the path in the tree. A folder stands for all that it holds.
type Paths = Arc<HashSet<String>>;

/// Asks each repository in a tree, submodules and clones too, when a path in it first comes up.
pub(crate) struct Ignored {
    vfs: Vfs,
    root: PathBuf,
    /// For each folder so far, the answer of the innermost repository.
    by_folder: Mutex<HashMap<String, Paths>>,
    failure: OnceLock<GitError>,
}

impl Ignored {
    pub fn new(vfs: &Vfs, root: &Path) -> Self {
        let root = vfs.canonicalize(root).unwrap_or_default();
        Self { vfs: vfs.clone(), root, by_folder: Mutex::default(), failure: OnceLock::new() }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.in_folder(paths::parent(path)).contains(path)
    }

    /// Whether git ignores `path`, or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        paths::prefixes(path).any(|prefix| self.contains(prefix))
    }

    /// Why git gave no answer for some repository.
    pub fn failure(&self) -> Option<&GitError> {
        self.failure.get()
    }

    fn in_folder(&self, folder: &str) -> Paths {
        let known = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(paths) = known().get(folder) {
            return paths.clone();
        }
        let paths = if folder.is_empty() || self.root.join(folder).join(".git").exists() {
            Arc::new(self.ask(folder).unwrap_or_else(|failure| {
                self.failure.get_or_init(|| failure);
                HashSet::new()
            }))
        } else {
            self.in_folder(paths::parent(folder))
        };
        known().insert(folder.into(), paths.clone());
        paths
    }

    fn ask(&self, folder: &str) -> Result<HashSet<String>, GitError> {
        let mut outermost = HashSet::new();
        let Ok(real) = self.vfs.canonicalize(&self.root.join(folder)) else { return Ok(outermost) };
        let Some(&top) = up_to_repository(&real).last() else { return Ok(outermost) };
        if top != real && is_root_ignored(top, &real)? {
            return Ok(outermost);
        }
        let listed = self.vfs.ignored(&real)?;
        for path in &listed {
            if !paths::prefixes(paths::parent(path)).any(|above| listed.contains(above)) {
                outermost.insert(paths::join(folder, path));
            }
        }
        Ok(outermost)
    }
}
