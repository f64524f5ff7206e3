//! Reads one whole version of a file that an editor may be saving.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::thread;
use std::time::Duration;

/// Files as they would be once fixed or written, by their path in the tree. They are read in place of the disk's.
pub(crate) type Drafts = HashMap<String, Draft>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub bytes: Vec<u8>,
    pub gains_executable: bool,
}

const ATTEMPTS: usize = 5;
/// How long a save in place may take between emptying a file, or writing a block, and going on.
const PAUSE: Duration = Duration::from_millis(25);
const BLOCK: usize = 4096;

/// A number that changes whenever the file is saved.
pub(crate) fn stamp(metadata: &Metadata) -> u64 {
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
    parts.into_iter().fold(0, |mixed: u64, part| {
        (mixed ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    })
}

/// One number for the files at `paths` as they are now. It equals the sum of their stamps from
/// a read unless one was saved since.
pub fn fingerprint<'a>(paths: impl Iterator<Item = &'a Path>) -> u64 {
    paths
        .map(|path| fs::metadata(path).map_or(0, |metadata| stamp(&metadata)))
        .fold(0, u64::wrapping_add)
}

/// The bytes and the stamp of a file that may have grown to `max_bytes` since the walk saw it.
pub(crate) fn whole(path: &Path, max_bytes: u64) -> io::Result<(Vec<u8>, u64)> {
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
