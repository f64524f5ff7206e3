//! Signs that a tree is changing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Git also holds its lock while a commit's editor is open, and leaves it behind when it is killed.
const LONGEST_LOCK: Duration = Duration::from_secs(5);

/// Sends to `wake` on each change in `folders` of the tree at `root`, for as long as the result lives.
/// `None` if the system cannot, as past its limit on watches.
pub(super) fn subscribe(
    root: &Path,
    folders: &BTreeSet<PathBuf>,
    wake: SyncSender<()>,
) -> Option<RecommendedWatcher> {
    let on_event = move |event: notify::Result<Event>| {
        // Our own look at a large tree opens enough folders to overflow the queue, which is `Other`.
        if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_) | EventKind::Other)) {
            let _ = wake.try_send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    // Linux needs a watch on each folder anyway, and so gets none on those that are left out.
    let whole = root.canonicalize().ok().filter(|_| !cfg!(target_os = "linux"));
    if let Some(root) = &whole {
        watcher.watch(root, RecursiveMode::Recursive).ok()?;
    }
    for folder in
        folders.iter().filter(|folder| whole.as_ref().is_none_or(|root| !folder.starts_with(root)))
    {
        let watched = watcher.watch(folder, RecursiveMode::NonRecursive);
        if watched.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch)) {
            return None;
        }
    }
    Some(watcher)
}

/// Whether git is writing the working tree that `root` lies in.
pub(super) fn is_git_at_work(root: &Path) -> bool {
    let age = || {
        let root = root.canonicalize().ok()?;
        let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let named = fs::read_to_string(top.join(".git")).unwrap_or_default();
        let git = top.join(named.strip_prefix("gitdir:").map_or(".git", str::trim));
        git.join("index.lock").metadata().ok()?.modified().ok()?.elapsed().ok()
    };
    age().is_some_and(|age| age < LONGEST_LOCK)
}
