//! Asks git about a folder. It is never required: without it, a folder is in no repository.

use std::path::{Path, PathBuf};

/// The root of the repository that `path` lies in. It needs no git.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    let path = crate::files::resolve(path).ok()?;
    skills_core::git::root_of(&path).map(Path::to_owned)
}

/// What git prints for `arguments` in `folder`, unless it fails.
pub fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    skills_core::git::Git::new(folder, arguments).text().ok()
}
