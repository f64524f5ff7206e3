//! Takes back what a refused `new` has written.

use std::fs;
use std::path::{Path, PathBuf};

use skills_disk::Lock;

use crate::Result;

/// What has been created, which is removed again unless it is kept.
pub(super) struct Created {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    /// Held to the end, so that another run sees the tree before or after this one.
    lock: Option<Lock>,
}

impl Created {
    /// Locks the tree at `root`, and creates that folder if it is missing.
    pub fn in_tree(root: &Path) -> Result<Self> {
        let mut created = Self { files: Vec::new(), folders: Vec::new(), lock: None };
        created.note_missing(root);
        created.lock = Some(skills_disk::lock(root)?);
        Ok(created)
    }

    fn note_missing(&mut self, folder: &Path) {
        let missing = folder
            .ancestors()
            .take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        self.folders.extend(missing.map(Path::to_owned));
    }

    /// Keeps it all, and gives the files.
    pub fn keep(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }

    pub fn file(&mut self, path: PathBuf, bytes: &[u8], executable: bool) -> Result<()> {
        self.note_missing(path.parent().unwrap_or(&path));
        skills_disk::write_new(&path, bytes, executable)?;
        self.files.push(path);
        Ok(())
    }
}

impl Drop for Created {
    fn drop(&mut self) {
        // A folder that somebody else has put a file in since stays.
        for file in self.files.iter() {
            drop(fs::remove_file(file));
        }
        // There the lock is a file, which would keep the tree's folder from going.
        if cfg!(windows) {
            self.lock = None;
        }
        self.folders.sort();
        for folder in self.folders.iter().rev() {
            drop(fs::remove_dir(folder));
        }
    }
}
