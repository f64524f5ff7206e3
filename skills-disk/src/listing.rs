//! Compares what a folder holds with what it should.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_core::disk::is_executable;
use skills_core::{Litter, Printable};
use skills_runtime::SkillRef;
use walkdir::WalkDir;

use crate::Result;
use crate::error::Context;
use crate::files::slashed;

/// What identifies a file. Anything but a regular file has an empty digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Its SHA-256 digest, in hex.
    pub sha256: String,
    /// Whether its owner may run it.
    pub executable: bool,
}

/// Files by their path, with `/` between its parts.
pub type Listing = BTreeMap<String, Stamp>;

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
    path: String,
    kind: DifferenceKind,
    is_in_line_ends: bool,
}

impl Difference {
    /// Whether only the file's line ends changed, as in a checkout with git's `core.autocrlf`.
    pub fn is_in_line_ends(&self) -> bool {
        self.is_in_line_ends
    }

    /// The file's path within the folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How it differs.
    pub fn kind(&self) -> DifferenceKind {
        self.kind
    }
}

/// A file whose bytes differ.
pub fn changed(path: &str) -> Difference {
    Difference { path: path.into(), kind: DifferenceKind::Changed, is_in_line_ends: false }
}

/// Whether losing it loses somebody's work. What Python or a file manager left behind is nobody's.
pub fn is_work(difference: &Difference) -> bool {
    matches!(difference.kind, DifferenceKind::Changed | DifferenceKind::Extra)
        && !is_litter(difference)
        && !difference.is_in_line_ends
}

fn is_litter(Difference { path, kind, .. }: &Difference) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_bytecode = path.split('/').any(|part| Litter::of(part) == Some(Litter::Bytecode));
    *kind == DifferenceKind::Extra && (is_bytecode || Litter::of(name) == Some(Litter::System))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = Printable(&self.path);
        match self.kind {
            DifferenceKind::Changed if self.is_in_line_ends => {
                write!(f, "changed: {path} (line ends)")
            }
            DifferenceKind::Changed => write!(f, "changed: {path}"),
            DifferenceKind::ModeChanged => write!(f, "changed: {path} (executable bit)"),
            DifferenceKind::Missing => write!(f, "missing: {path}"),
            DifferenceKind::Extra => write!(f, "extra: {path}"),
        }
    }
}

/// What the folder of `skill` holds once it is written.
pub fn listing_of(skill: SkillRef) -> Listing {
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

/// All that `folder` holds. Symlinks are not followed, and a `.git` counts as one file.
pub fn scan(folder: &Path) -> Result<Listing> {
    let mut found = Listing::new();
    let mut entries = WalkDir::new(folder).follow_root_links(false).into_iter();
    while let Some(entry) = entries.next() {
        let entry = entry.on("read", folder)?;
        let path = entry.path();
        let kind = entry.file_type();
        if kind.is_dir() && entry.file_name() != ".git" {
            continue;
        }
        if kind.is_dir() {
            entries.skip_current_dir();
        }
        let sha256 = if kind.is_file() { digest(path).on("read", path)? } else { String::new() };
        let stamp = Stamp {
            sha256,
            executable: kind.is_file() && is_executable(&entry.metadata().on("read", path)?),
        };
        found.insert(slashed(path.strip_prefix(folder).unwrap_or(path)), stamp);
    }
    Ok(found)
}

/// In pieces, since somebody's own file may be of any size.
fn digest(file: &Path) -> std::io::Result<String> {
    let mut reader = BufReader::new(fs::File::open(file)?);
    let mut hasher = skills_core::Hasher::default();
    while let piece @ [_, ..] = reader.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        reader.consume(length);
    }
    Ok(hasher.hex())
}

/// `found`, which `folder` holds, as it would be if git had not changed any file's line ends from
/// those that `expected` records.
pub fn with_line_ends_of(folder: &Path, found: &Listing, expected: &Listing) -> Listing {
    let mut listing = found.clone();
    for (path, stamp) in &mut listing {
        let Some(wanted) = expected.get(path).filter(|wanted| wanted.sha256 != stamp.sha256) else {
            continue;
        };
        let file = folder.join(path);
        let is_small =
            file.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() < 64 << 20);
        let Some(text) = is_small.then(|| fs::read_to_string(file).ok()).flatten() else {
            continue;
        };
        let unix = text.replace("\r\n", "\n");
        let is_wanted = |text: &str| skills_core::sha256_hex(text.as_bytes()) == wanted.sha256;
        if is_wanted(&unix) || is_wanted(&unix.replace('\n', "\r\n")) {
            stamp.sha256 = wanted.sha256.clone();
        }
    }
    listing
}

/// How `found` differs from `expected`, by path.
pub fn differences(found: &Listing, expected: &Listing) -> Vec<Difference> {
    let paths: BTreeSet<_> = found.keys().chain(expected.keys()).collect();
    let difference = |path: &String| {
        let kind = match (found.get(path), expected.get(path)) {
            (None, _) => DifferenceKind::Missing,
            (_, None) => DifferenceKind::Extra,
            (Some(found), Some(expected)) if found.sha256 != expected.sha256 => {
                DifferenceKind::Changed
            }
            // Other disks have no such bit.
            (found, expected) if cfg!(unix) && found != expected => DifferenceKind::ModeChanged,
            _ => return None,
        };
        Some(Difference { path: path.clone(), kind, is_in_line_ends: false })
    };
    paths.into_iter().filter_map(difference).collect()
}

/// The same for what `folder` holds, with those that are only in line ends marked.
pub fn differences_in(folder: &Path, found: &Listing, expected: &Listing) -> Vec<Difference> {
    let mut all = differences(found, expected);
    let converted = with_line_ends_of(folder, found, expected);
    for one in all.iter_mut() {
        one.is_in_line_ends = converted.get(&one.path) != found.get(&one.path);
    }
    all
}

/// The differences that somebody made.
pub fn edits(found: &Listing, expected: &Listing) -> Vec<Difference> {
    differences(found, expected).into_iter().filter(|difference| !is_litter(difference)).collect()
}

/// The first few differences, for a refusal.
pub fn summarize(differences: &[Difference]) -> String {
    let shown: Vec<_> = differences.iter().take(5).map(Difference::to_string).collect();
    shown.join(", ") + if differences.len() > shown.len() { ", ..." } else { "" }
}
