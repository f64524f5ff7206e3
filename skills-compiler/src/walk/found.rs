//! What a walk finds.

use std::path::PathBuf;

use crate::vfs::{Metadata, Vfs};

/// A file that ships.
pub(crate) struct FoundFile {
    /// Within its folder.
    pub path: String,
    pub metadata: Metadata,
}

/// A skill, or the shared package.
#[derive(Default)]
pub(crate) struct Folder {
    /// Within the tree.
    pub path: String,
    pub name: String,
    pub disk: PathBuf,
    pub vfs: Vfs,
    /// SKILL.md first, then by path.
    pub files: Vec<FoundFile>,
    /// Paths that already have a finding, so a link to one needs no other.
    pub faulty: Vec<String>,
    pub left_out: Vec<String>,
    /// What its SKILL.md is called on the disk, for a skill that was named by that file.
    pub entry: Option<String>,
}

impl Folder {
    /// What a `path` from this folder leads to in the source repository, if anything.
    pub fn real_path(&self, path: &str) -> Option<PathBuf> {
        self.vfs.canonicalize(&self.disk.join(path)).ok()
    }
    /// Where its file at `path` lies.
    pub fn on_disk(&self, path: &str) -> PathBuf {
        self.disk.join(self.entry.as_deref().filter(|_| path == skills_core::ENTRY).unwrap_or(path))
    }
}

pub(crate) struct Found {
    /// The tree's folder, canonical.
    pub root: PathBuf,
    pub skills: Vec<Folder>,
    /// Left-out folders outside any skill.
    pub left_out: Vec<String>,
    /// An error of the walk may be why it found no skill.
    pub has_errors: bool,
    pub shared: Option<Folder>,
    /// Files outside any skill that may have been meant as one: Markdown, or a symlink checked out as text.
    pub loose: Vec<String>,
    /// The .gitignore files in the tree, under `gitignore = true`.
    pub ignore_files: Vec<String>,
    /// Each folder in which a change could matter.
    pub listed: Vec<PathBuf>,
    /// Under `link_roots`, what each symlink points at. It need not exist.
    pub link_targets: Vec<PathBuf>,
}
