//! Whether Cargo will notice a file that is added to the tree.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Those of `folders`, which are relative to the crate, that no build script has Cargo watch.
pub fn unwatched(folders: Vec<String>) -> Vec<String> {
    // Cargo sets OUT_DIR only for a crate with a build script, and keeps what that printed beside it.
    let Some(out) = env::var_os("OUT_DIR").map(PathBuf::from) else { return folders };
    let Ok(printed) = fs::read_to_string(out.with_file_name("output")) else { return Vec::new() };
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let directives = || {
        printed
            .lines()
            .filter_map(|line| Some(line.trim().strip_prefix("cargo:")?.trim_start_matches(':')))
    };
    let mut watched: Vec<_> = directives()
        .filter_map(|line| line.strip_prefix("rerun-if-changed="))
        .map(|path| package.join(path))
        .collect();
    // A script that names nothing is run again for any change in its package, and one that names a missing file always.
    if watched.iter().any(|path| !path.exists()) {
        return Vec::new();
    }
    if !directives().any(|line| line.starts_with("rerun-if-")) {
        watched.push(package.clone());
    }
    watched.push(out);
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let is_watched = |folder: &String| {
        watched.iter().any(|above| real(&package.join(folder)).starts_with(real(above)))
    };
    folders.into_iter().filter(|folder| !is_watched(folder)).collect()
}
