//! Asks git what the repository's own .gitignore files leave out of a tree.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Output;

use crate::paths;

pub(crate) const GITIGNORE: &str = ".gitignore";

fn git(folder: &Path, arguments: &[&str]) -> Result<Output, String> {
    skills_core::git::command(folder)
        .args(arguments)
        .output()
        .map_err(|error| error.kind().to_string())
}

/// The folders from `root`, which is canonical, up to its repository's own. There are none outside a
/// repository or in a packaged crate, where Cargo has left out the ignored files already.
fn up_to_repository(root: &Path) -> Vec<&Path> {
    let is_packaged = |folder: &&Path| folder.join("Cargo.toml.orig").is_file();
    let folders = Vec::from_iter(root.ancestors().take_while(|folder| !is_packaged(folder)));
    let top = folders.iter().position(|folder| folder.join(".git").exists());
    top.map_or(Vec::new(), |top| folders[..=top].to_vec())
}

/// The .gitignore files above `root` that apply to it.
pub(crate) fn files_above(root: &Path) -> Vec<PathBuf> {
    let root = root.canonicalize().unwrap_or_default();
    let files = up_to_repository(&root).into_iter().skip(1).map(|folder| folder.join(GITIGNORE));
    files.filter(|file| file.is_file()).collect()
}

/// Under `target/package`, or in a home folder that is kept in git, every file counts as ignored.
fn is_root_ignored(top: &Path, root: &Path) -> Result<bool, String> {
    let path = format!("./{}", paths::relative(top, root));
    let output =
        git(top, &["-c", "core.excludesFile=", "check-ignore", "--no-index", "--verbose", &path])?;
    // It prints `file:line:pattern`, for a pattern that un-ignores too.
    let printed = String::from_utf8_lossy(&output.stdout);
    let pattern = printed.split_once(GITIGNORE).and_then(|(_, rest)| rest.splitn(3, ':').nth(2));
    Ok(pattern.is_some_and(|pattern| !pattern.starts_with('!')))
}

/// The outermost files and folders that are ignored, or why git gave no answer.
pub(crate) fn ignored(root: &Path) -> Result<HashSet<String>, String> {
    let root = root.canonicalize().unwrap_or_default();
    let folders = up_to_repository(&root);
    let Some(top) = folders.last() else { return Ok(HashSet::new()) };
    if folders.len() > 1 && is_root_ignored(top, &root)? {
        return Ok(HashSet::new());
    }
    let mut listed = list(&root, "")?;
    if top.join(".gitmodules").is_file() {
        let output =
            git(top, &["config", "--file", ".gitmodules", "--null", "--get-regexp", r"\.path$"])?;
        for entry in String::from_utf8_lossy(&output.stdout).split_terminator('\0') {
            let folder = top.join(entry.split_once('\n').unwrap_or_default().1);
            if folder.starts_with(&root) && folder != root && folder.join(".git").exists() {
                listed.extend(list(&folder, &paths::relative(&root, &folder))?);
            }
        }
    }
    let is_outermost =
        |path: &&String| !paths::prefixes(paths::parent(path)).any(|above| listed.contains(above));
    Ok(listed.iter().filter(is_outermost).cloned().collect())
}

/// What is ignored in `folder`, which lies at `path` in the tree.
fn list(folder: &Path, path: &str) -> Result<HashSet<String>, String> {
    // Without --exclude-standard, no file of this user's own has a say.
    let flags = [
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--directory",
        "--exclude-per-directory=.gitignore",
    ];
    let output = git(folder, &flags)?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr)
            .lines()
            .next()
            .unwrap_or_default()
            .into());
    }
    let printed = String::from_utf8_lossy(&output.stdout);
    let entries = printed.split_terminator('\0').map(|entry| entry.trim_end_matches('/'));
    Ok(entries.filter(|entry| *entry != ".").map(|entry| paths::join(path, entry)).collect())
}
