//! Changes, adds and removes paths in memory. The macro makes no overlay, so all of it is `#[inline]`.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use skills_core::git::GitError;

use super::layer::{Children, Kind, Layer, Metadata};

/// As on Linux.
const MAX_LINKS: usize = 40;

/// What an overlay has at a path.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Entry {
    File {
        bytes: Arc<[u8]>,
        executable: bool,
    },
    /// A file whose bytes are not at hand. It reads as empty, and [`Overlay::missed`] then names it.
    Unread,
    Symlink(PathBuf),
    /// A folder with only what the overlay puts there.
    Folder,
    Removed,
}

/// Other files, with some paths changed. Git ignores nothing that it adds.
#[derive(Debug)]
pub struct Overlay {
    below: Arc<dyn Layer>,
    /// By the canonical path of their folder.
    entries: HashMap<PathBuf, HashMap<OsString, Entry>>,
    missed: Mutex<Vec<PathBuf>>,
}

impl Entry {
    #[inline]
    fn metadata(&self) -> io::Result<Metadata> {
        let plain =
            Metadata { kind: Kind::File, size: 1, executable: false, stamp: 0, modified: None };
        Ok(match self {
            Self::File { bytes, executable } => Metadata {
                size: bytes.len() as u64,
                executable: *executable,
                stamp: BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes),
                ..plain
            },
            Self::Unread => plain,
            Self::Symlink(_) => Metadata { kind: Kind::Symlink, ..plain },
            Self::Folder => Metadata { kind: Kind::Folder, ..plain },
            Self::Removed => return Err(ErrorKind::NotFound.into()),
        })
    }
}

impl Overlay {
    #[inline]
    pub(super) fn over(below: Arc<dyn Layer>) -> Self {
        Self { below, entries: HashMap::new(), missed: Mutex::default() }
    }

    /// Puts `entry` at `path`, and a folder wherever the way there has none. It follows no symlink.
    #[inline]
    pub fn insert(&mut self, path: &Path, entry: Entry) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return };
        if !matches!(entry, Entry::Removed) {
            self.make_folder(folder);
        }
        self.entries.entry(folder.into()).or_default().insert(name.into(), entry);
    }

    #[inline]
    fn make_folder(&mut self, path: &Path) {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return };
        if self.entries.get(path).is_some_and(|entries| entries.values().any(Entry::is_added)) {
            return;
        }
        self.make_folder(parent);
        if !self.stat(path).is_ok_and(|found| found.kind == Kind::Folder) {
            self.entries.entry(parent.into()).or_default().insert(name.into(), Entry::Folder);
        }
    }

    /// `path` with the symlinks of its folder resolved, as far as that folder exists.
    #[inline]
    pub fn locate(&self, path: &Path) -> PathBuf {
        let path = std::path::absolute(path).unwrap_or(path.into());
        for folder in path.ancestors().skip(1) {
            if let (Ok(real), Ok(rest)) = (self.canonicalize(folder), path.strip_prefix(folder)) {
                return real.join(rest);
            }
        }
        path
    }

    /// The [unread](Entry::Unread) files that somebody has tried to read.
    #[inline]
    pub fn missed(&self) -> Vec<PathBuf> {
        self.missed.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The folder of `path` is canonical, here and in `stat`.
    #[inline]
    fn entry(&self, path: &Path) -> Option<&Entry> {
        self.entries.get(path.parent()?)?.get(path.file_name()?)
    }

    #[inline]
    fn hides_below(&self, folder: &Path) -> bool {
        self.entry(folder).is_some()
    }

    #[inline]
    fn stat(&self, path: &Path) -> io::Result<Metadata> {
        match self.entry(path) {
            Some(entry) => entry.metadata(),
            None if path.parent().is_some_and(|folder| self.hides_below(folder)) => {
                Err(ErrorKind::NotFound.into())
            }
            None => self.below.symlink_metadata(path),
        }
    }

    #[inline]
    fn resolve(&self, path: &Path, links: &mut usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                Component::Prefix(_) => real.push(part),
                Component::RootDir => real = self.below.canonicalize(&real.join(part))?,
                Component::Normal(name) => {
                    real.push(name);
                    if self.stat(&real)?.kind == Kind::Symlink {
                        *links += 1;
                        if *links > MAX_LINKS {
                            return Err(io::Error::other("too many symlinks"));
                        }
                        let target = self.target(&real)?;
                        real.pop();
                        real = self.resolve(&real.join(target), links)?;
                    } else if cfg!(windows) && self.entry(&real).is_none() {
                        // A name there has other spellings.
                        real = self.below.canonicalize(&real)?;
                    }
                }
            }
        }
        Ok(real)
    }

    #[inline]
    fn target(&self, link: &Path) -> io::Result<PathBuf> {
        match self.entry(link) {
            Some(Entry::Symlink(target)) => Ok(target.clone()),
            Some(_) => Err(ErrorKind::InvalidInput.into()),
            None => self.below.read_link(link),
        }
    }

    #[inline]
    fn in_real_folder(&self, path: &Path) -> io::Result<PathBuf> {
        let path = std::path::absolute(path)?;
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Ok(self.canonicalize(folder)?.join(name)),
            _ => self.canonicalize(&path),
        }
    }

    #[inline]
    fn adds_below(&self, folder: &Path) -> bool {
        self.entries.iter().any(|(inner, entries)| {
            inner.starts_with(folder) && entries.values().any(Entry::is_added)
        })
    }
}

impl Entry {
    #[inline]
    fn is_added(&self) -> bool {
        !matches!(self, Self::Removed)
    }
}

impl Layer for Overlay {
    #[inline]
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.stat(&self.canonicalize(path)?)
    }

    #[inline]
    fn symlink_metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.stat(&self.in_real_folder(path)?)
    }

    #[inline]
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.resolve(&std::path::absolute(path)?, &mut 0)
    }

    #[inline]
    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.target(&self.in_real_folder(path)?)
    }

    #[inline]
    fn list(&self, folder: &Path) -> io::Result<Children> {
        let mut children =
            if self.hides_below(folder) { Vec::new() } else { self.below.list(folder)? };
        if let Some(entries) = self.entries.get(folder) {
            children.retain(|(name, _)| !entries.contains_key(name));
            let added = entries.iter().filter(|(_, entry)| entry.is_added());
            children.extend(added.map(|(name, entry)| (name.clone(), entry.metadata())));
        }
        Ok(children)
    }

    #[inline]
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<(Vec<u8>, u64)> {
        let real = self.canonicalize(path)?;
        match self.entry(&real) {
            None => self.below.read(&real, max_bytes),
            Some(entry @ Entry::File { bytes, .. }) => {
                Ok((bytes.to_vec(), entry.metadata()?.stamp))
            }
            Some(Entry::Unread) => {
                self.missed.lock().unwrap_or_else(PoisonError::into_inner).push(real);
                Ok((Vec::new(), 0))
            }
            Some(_) => Err(ErrorKind::IsADirectory.into()),
        }
    }

    #[inline]
    fn ignored(&self, folder: &Path) -> Result<HashSet<String>, GitError> {
        let mut ignored = HashSet::new();
        if self.hides_below(folder) {
            return Ok(ignored);
        }
        let mut pending = Vec::from_iter(self.below.ignored(folder)?);
        while let Some(path) = pending.pop() {
            let real = folder.join(&path);
            if self.entry(&real).is_some() {
                continue;
            }
            if self.adds_below(&real) {
                pending.extend(self.below.names(&real).iter().map(|name| format!("{path}/{name}")));
            } else {
                ignored.insert(path);
            }
        }
        Ok(ignored)
    }
}
