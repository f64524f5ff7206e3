//! Holds an embedded catalog against what `cargo package` would publish.

use std::collections::HashSet;
use std::env;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use crate::Catalog;
use crate::fresh::{Arguments, source_of};

/// See `assert_packaged!`.
#[track_caller]
pub fn assert_packaged(
    embedded: &Catalog,
    (package, manifest_dir): (&str, &str),
    arguments: Arguments,
) {
    if let Err(why) = compare(embedded, package, Path::new(manifest_dir), arguments) {
        panic!("{why}");
    }
}

fn compare(
    embedded: &Catalog,
    package: &str,
    folder: &Path,
    arguments: Arguments,
) -> Result<(), String> {
    if folder.join("Cargo.toml.orig").is_file() && !folder.join(".git").exists() {
        return Ok(());
    }
    let (source, path) = source_of(embedded, folder, arguments)?;
    let mut needed = Vec::from_iter(
        [source.settings_path(), source.baseline_path()].into_iter().filter(|file| file.exists()),
    );
    for file in embedded.skills().flat_map(|skill| skill.files()) {
        let is_named = path.is_file() && file.path() == skills_core::ENTRY;
        needed.push(if is_named {
            path.clone()
        } else {
            source.root().join(file.skill().folder()).join(file.path())
        });
    }
    let listed = list(package, folder)?;
    let mut missing = Vec::new();
    for file in needed.iter().map(|file| without_dots(file)).filter(|file| !listed.contains(file)) {
        missing.push(format!("\n  {}", file.strip_prefix(folder).unwrap_or(&file).display()));
    }
    if missing.is_empty() {
        return Ok(());
    }
    let causes = "Cargo leaves out what lies outside the crate, what git ignores, what `include` or `exclude` in Cargo.toml rules out, and any folder that has a Cargo.toml";
    Err(format!("`cargo package` would leave out:{}\n{causes}.", missing.concat()))
}

fn list(package: &str, folder: &Path) -> Result<HashSet<PathBuf>, String> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["package", "--list", "--allow-dirty", "--package", package]).current_dir(folder);
    let output = cargo.output().map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        return Err(format!(
            "`cargo package --list` failed:\n{}",
            String::from_utf8_lossy(&output.stderr)
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|path| without_dots(&folder.join(path)))
        .collect())
}

/// Cargo lists a symlink under its own path, so none may be followed.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}
