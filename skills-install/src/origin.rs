//! Tells apart the many trees that have the default catalog name.

use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_core::sha256_hex;

/// Marks that a tree keeps through edits and clones. They are digests, since a receipt may be
/// committed and a remote's URL may hold a password.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// Its crate, or its repository's first commit and remote, each with its folder there.
    project: Vec<String>,
    /// Its folder on this disk, for a tree in no repository.
    folder: Option<String>,
}

pub(crate) fn mark(kind: &str, project: &str, within: &str) -> String {
    sha256_hex(format!("{kind}\n{project}\n{within}").as_bytes())[..24].to_owned()
}

impl Origin {
    pub fn of_crate(origin: &str) -> Self {
        Self { project: vec![mark("crate", origin, "")], folder: None }
    }

    pub fn of_folder(tree: &Path) -> Self {
        let git =
            |arguments: &[&str]| Some(skills_disk::git(tree, arguments)?.trim_start().to_owned());
        let within = git(&["rev-parse", "--show-prefix"]).unwrap_or_default();
        // A shallow clone lacks the first commit, and a local one the remote.
        let first = git(&["rev-list", "--max-parents=0", "--first-parent", "HEAD"]);
        let remote = git(&["remote", "get-url", "origin"]).map(|url| address(&url));
        let marks = [("commit", first), ("remote", remote)].into_iter();
        Self {
            project: marks
                .filter_map(|(kind, project)| Some(mark(kind, &project?, &within)))
                .collect(),
            folder: tree
                .canonicalize()
                .ok()
                .map(|path| mark("folder", &path.to_string_lossy(), "")),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        if self.project.is_empty() || other.project.is_empty() {
            self.folder == other.folder
        } else {
            self.project.iter().any(|mark| other.project.contains(mark))
        }
    }
}

/// The same for a repository's SSH and HTTPS URLs.
fn address(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
    rest.replace(':', "/").trim_end_matches('/').trim_end_matches(".git").to_lowercase()
}
