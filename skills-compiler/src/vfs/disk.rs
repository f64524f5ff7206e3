//! The disk, on which an editor may be saving a file.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use skills_core::git::{Git, GitError};

use super::layer::{Children, Kind, Layer, Metadata};

const ATTEMPTS: usize = 5;
/// How long a save in place may take between emptying a file, or writing a block, and going on.
const PAUSE: Duration = Duration::from_millis(25);
const BLOCK: usize = 4096;

#[derive(Debug)]
pub(super) struct Disk;

impl Layer for Disk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        fs::metadata(path).map(convert)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<Metadata> {
        fs::symlink_metadata(path).map(convert)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Children> {
        let mut children = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            children.push((entry.file_name(), entry.metadata().map(convert)));
        }
        Ok(children)
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<(Vec<u8>, u64)> {
        read_whole(path, max_bytes)
    }

    fn ignored(&self, folder: &Path) -> Result<HashSet<String>, GitError> {
        // Without --exclude-standard, no file of this user's own has a say.
        let flags = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--directory",
            "--exclude-per-directory=.gitignore",
        ];
        let mut ignored = HashSet::new();
        for path in Git::new(folder, &flags).records()? {
            ignored.insert(path.trim_end_matches('/').to_owned());
        }
        ignored.remove(".");
        Ok(ignored)
    }
}

fn convert(metadata: fs::Metadata) -> Metadata {
    let kind = match metadata.file_type() {
        kind if kind.is_file() => Kind::File,
        kind if kind.is_dir() => Kind::Folder,
        kind if kind.is_symlink() => Kind::Symlink,
        _ => Kind::Special,
    };
    Metadata {
        kind,
        size: metadata.len(),
        executable: skills_core::disk::is_executable(&metadata),
        stamp: stamp(&metadata),
        modified: metadata.modified().ok(),
    }
}

/// A number that changes whenever the file is saved.
fn stamp(metadata: &fs::Metadata) -> u64 {
    #[cfg(unix)]
    let parts = {
        use std::os::unix::fs::MetadataExt;
        [metadata.len(), metadata.ino(), metadata.ctime() as u64, metadata.ctime_nsec() as u64]
    };
    #[cfg(not(unix))]
    let parts = {
        let saved = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        [metadata.len(), saved.unwrap_or_default().as_nanos() as u64]
    };
    // The standard hasher is slow in an unoptimised macro.
    let mut mixed: u64 = 0;
    for part in parts {
        mixed = (mixed ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    }
    mixed
}

/// One number for the files at `paths` as they are now. It equals the sum of their stamps from
/// a read unless one was saved since.
pub fn fingerprint<'a>(paths: impl Iterator<Item = &'a Path>) -> u64 {
    paths
        .map(|path| fs::metadata(path).map_or(0, |metadata| stamp(&metadata)))
        .fold(0, u64::wrapping_add)
}

/// The bytes and the stamp of a file that may have grown to `max_bytes` since the walk saw it.
fn read_whole(path: &Path, max_bytes: u64) -> io::Result<(Vec<u8>, u64)> {
    for _ in 0..ATTEMPTS {
        let file = fs::File::open(path)?;
        let before = file.metadata()?;
        if before.len() > max_bytes {
            break;
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(before.len() as usize + 1)?;
        (&file).take(before.len() + 1).read_to_end(&mut bytes)?;
        if bytes.len() % BLOCK == 0 {
            let age = before.modified().ok().and_then(|saved| saved.elapsed().ok());
            thread::sleep(age.map_or(Duration::ZERO, |age| PAUSE.saturating_sub(age)));
        }
        if bytes.len() as u64 == before.len() && stamp(&file.metadata()?) == stamp(&before) {
            return Ok((bytes, stamp(&before)));
        }
    }
    Err(io::ErrorKind::ResourceBusy.into())
}
