//! Paths, and new files.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::Result;
use crate::error::Context;

/// Writes a file that must not exist yet, and the folders above it.
pub fn write_new(file: &Path, bytes: &[u8], executable: bool) -> Result<()> {
    skills_core::disk::write_new(file, bytes, executable, 0o777).on("write", file)
}

/// JSON as every output and file of ours has it.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value).context("write JSON")? + "\n")
}

/// `path` with `/` between its parts, on any system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// `path` without symlinks or `..`, whether or not it exists yet.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).on("resolve", path)?.components() {
        match part {
            std::path::Component::ParentDir => drop(resolved.pop()),
            part => resolved.push(part),
        }
        // On Windows `S:` alone is that drive's working folder, which a substituted drive has elsewhere.
        if resolved.has_root() && resolved.symlink_metadata().is_ok() {
            // The standard library would put `\\?\` before it, which git, Python and people trip over.
            resolved = dunce::canonicalize(&resolved).on("resolve", &resolved)?;
        }
    }
    Ok(resolved)
}

/// Whether it belongs to somebody else, as the user's folders do under `sudo`.
pub fn is_another_users(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|metadata| {
        std::os::unix::fs::MetadataExt::uid(&metadata) != rustix::process::geteuid().as_raw()
    });
    #[cfg(not(unix))]
    return (false, path).0;
}
