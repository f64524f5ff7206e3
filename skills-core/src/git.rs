//! Finds and asks a git repository.

use std::path::Path;
use std::process::{Command, Stdio};

/// Git, for the repository that `folder` lies in.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A hook sets these for its own working folder, and a repository's monitor is a program to run.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.args(["-c", "core.fsmonitor=false"]).current_dir(folder).stdin(Stdio::null());
    git
}

/// The root of the repository that the canonical `path` lies in. It needs no git.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
