//! What the disk and an overlay both answer.

use std::collections::HashSet;
use std::ffi::OsString;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fmt, io};

use skills_core::git::GitError;

/// What stands at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    File,
    Folder,
    Symlink,
    /// A FIFO, a socket or a device.
    Special,
}

/// What is known of a path without reading it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Metadata {
    pub kind: Kind,
    pub size: u64,
    pub executable: bool,
    /// It changes whenever the file is saved.
    pub stamp: u64,
    pub modified: Option<SystemTime>,
}

/// The names in a folder, each with what stands there. Symlinks are not followed.
pub type Children = Vec<(OsString, io::Result<Metadata>)>;

/// Files. The methods that `std::fs` has too mean what they do there.
#[allow(missing_docs)]
pub trait Layer: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;
    fn symlink_metadata(&self, path: &Path) -> io::Result<Metadata>;
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;
    /// What the canonical `folder` holds, in no order.
    fn list(&self, folder: &Path) -> io::Result<Children>;
    /// One whole version of a file of at most `max_bytes`, and its stamp.
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<(Vec<u8>, u64)>;
    /// What the .gitignore files of its repository leave out of the canonical `folder`, as paths from there.
    fn ignored(&self, folder: &Path) -> Result<HashSet<String>, GitError>;

    fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.metadata(path), Ok(Metadata { kind: Kind::File, .. }))
    }

    fn is_dir(&self, path: &Path) -> bool {
        matches!(self.metadata(path), Ok(Metadata { kind: Kind::Folder, .. }))
    }

    fn is_symlink(&self, path: &Path) -> bool {
        matches!(self.symlink_metadata(path), Ok(Metadata { kind: Kind::Symlink, .. }))
    }

    /// The names in any `folder`, sorted. One that cannot be read has none.
    fn names(&self, folder: &Path) -> Vec<String> {
        let mut names = Vec::new();
        for (name, _) in
            self.canonicalize(folder).and_then(|real| self.list(&real)).unwrap_or_default()
        {
            names.extend(name.into_string().ok());
        }
        skills_core::sort::distinct(names)
    }

    /// A regular file's text, unless it cannot be read as that.
    fn text(&self, path: &Path) -> Option<String> {
        const MAX_BYTES: u64 = 64 << 20;
        if !self.is_file(path) {
            return None;
        }
        String::from_utf8(self.read(path, MAX_BYTES).ok()?.0).ok()
    }
}
