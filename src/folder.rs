//! Writes files from the tables, and compares what a folder holds with what it should.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skills_compiler::__private::sha256_hex;
use skills_core::Printable;
use skills_runtime::Skill;
use walkdir::WalkDir;

use crate::Result;
use crate::error::Doing;

/// What identifies a file. Anything but a regular file has an empty digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub sha256: String,
    pub executable: bool,
}

/// Files by their path, with `/` between its parts.
pub(crate) type Listing = BTreeMap<String, Stamp>;

/// How a file on disk differs from its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DifferenceKind {
    /// Its bytes differ.
    Changed,
    /// Only its executable bit differs.
    ModeChanged,
    /// It is recorded, but not there.
    Missing,
    /// It is there, but not recorded.
    Extra,
}

/// One file that differs from its record. It displays as `changed: path`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub(crate) path: String,
    pub(crate) kind: DifferenceKind,
}

impl Difference {
    /// The file's path within the folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How it differs.
    pub fn kind(&self) -> DifferenceKind {
        self.kind
    }

    /// Whether Python or Finder left it there, so that nothing is lost with it.
    pub(crate) fn is_litter(&self) -> bool {
        self.kind == DifferenceKind::Extra
            && self.path.split('/').any(|part| matches!(part, "__pycache__" | ".DS_Store"))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = Printable(&self.path);
        match self.kind {
            DifferenceKind::Changed => write!(f, "changed: {path}"),
            DifferenceKind::ModeChanged => write!(f, "changed: {path} (executable bit)"),
            DifferenceKind::Missing => write!(f, "missing: {path}"),
            DifferenceKind::Extra => write!(f, "extra: {path}"),
        }
    }
}

pub(crate) fn listing_of(skill: Skill) -> Listing {
    skill
        .files()
        .map(|file| {
            (
                file.path().into(),
                Stamp { sha256: file.sha256().into(), executable: file.is_executable() },
            )
        })
        .collect()
}

/// How `folder` differs from `expected`. Symlinks are not followed, and only expected files are read.
pub(crate) fn differences(folder: &Path, expected: &Listing) -> Result<Vec<Difference>> {
    let mut unseen: BTreeMap<_, _> = expected.iter().collect();
    let mut found = Vec::new();
    let mut entries = WalkDir::new(folder).min_depth(1).into_iter();
    while let Some(entry) = entries.next() {
        let entry = entry.on("read", folder)?;
        if entry.file_type().is_dir() && entry.file_name() != ".git" {
            continue;
        }
        let path = slashed(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        let kind = match unseen.remove(&path) {
            None => DifferenceKind::Extra,
            Some(stamp)
                if !entry.file_type().is_file()
                    || stamp.sha256
                        != sha256_hex(&fs::read(entry.path()).on("read", entry.path())?) =>
            {
                DifferenceKind::Changed
            }
            Some(stamp)
                if is_executable(entry.path())
                    .is_some_and(|executable| executable != stamp.executable) =>
            {
                DifferenceKind::ModeChanged
            }
            Some(_) => continue,
        };
        if entry.file_type().is_dir() {
            entries.skip_current_dir();
        }
        found.push(Difference { path, kind });
    }
    found.extend(
        unseen
            .into_keys()
            .map(|path| Difference { path: path.clone(), kind: DifferenceKind::Missing }),
    );
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

/// The first few differences, for a refusal.
pub(crate) fn summarize(differences: &[Difference]) -> String {
    let shown: Vec<_> = differences.iter().take(5).map(Difference::to_string).collect();
    shown.join(", ") + if differences.len() > shown.len() { ", ..." } else { "" }
}

pub(crate) fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// `None` where the disk has no such bit.
pub(crate) fn is_executable(file: &Path) -> Option<bool> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::mode(&fs::metadata(file).ok()?) & 0o100 != 0);
    #[cfg(not(unix))]
    return (file, None).1;
}

/// Writes a file that must not exist yet, so that names equal but for case cannot overwrite each other.
pub(crate) fn write_new(file: &Path, bytes: &[u8], executable: bool) -> Result<()> {
    if let Some(parent) = file.parent() {
        fs::create_dir_all(parent).on("create", parent)?;
    }
    let mode = if executable { 0o777 } else { 0o666 };
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    options
        .write(true)
        .create_new(true)
        .open(file)
        .and_then(|mut opened| opened.write_all(bytes))
        .on("write", file)
}

pub(crate) fn write_skill(folder: &Path, skill: Skill) -> Result<()> {
    skill.files().try_for_each(|file| {
        write_new(&folder.join(file.path()), file.bytes(), file.is_executable())
    })
}

/// `path` without symlinks or `..`, whether or not it exists yet.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).on("resolve", path)?.components() {
        match part {
            std::path::Component::ParentDir => drop(resolved.pop()),
            part => resolved.push(part),
        }
        if resolved.symlink_metadata().is_ok() {
            resolved = resolved.canonicalize().on("resolve", &resolved)?;
        }
    }
    Ok(resolved)
}
