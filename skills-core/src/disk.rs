//! A file and its executable bit, on disks with and without one.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Whether its owner may run it. Git keeps only that bit, so only it is the same in every checkout.
#[cfg(unix)]
pub fn is_executable(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0
}

/// Never, since this disk has no such bit.
#[cfg(not(unix))]
pub fn is_executable(_: &Metadata) -> bool {
    false
}

/// Writes a file that must not exist yet, so that names equal but for case cannot overwrite each other.
/// It gets no permission beyond those in `most`.
pub fn write_new(file: &Path, bytes: &[u8], is_executable: bool, most: u32) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mode = if is_executable { most } else { most & 0o666 };
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    options.write(true).create_new(true).open(file)?.write_all(bytes)
}
