//! Asks git about a folder. It is never required: without it, a folder is in no repository.

use std::path::Path;
use std::process::{Command, Stdio};

/// What git prints for `arguments` in `folder`, unless it fails.
pub fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
