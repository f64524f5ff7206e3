//! Signs that a tree is changing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use skills_compiler::__private::Snapshot;

/// Git also holds its lock while a commit's editor is open, and leaves it behind when it is killed.
/// So a lock counts only if it was this new when the tree began to change, and only for so long.
const FRESH_LOCK: Duration = Duration::from_secs(5);
const LONGEST_LOCK: Duration = Duration::from_secs(120);

/// Sends to `wake` on each change in the tree at `root`, for as long as the result lives.
/// `None` if the system cannot, as past its limit on watches.
pub(super) fn subscribe(
    root: &Path,
    snapshot: &Snapshot,
    wake: SyncSender<()>,
) -> Option<RecommendedWatcher> {
    let Snapshot { folders, entries, .. } = snapshot;
    let around = entries.iter().filter_map(|entry| Some(entry.parent()?.to_owned()));
    let around: BTreeSet<_> = around.filter(|folder| !folders.contains(folder)).collect();
    let is_unrelated = {
        let around = around.clone();
        let entries = entries.clone();
        move |path: &PathBuf| {
            !entries.contains(path) && path.parent().is_some_and(|folder| around.contains(folder))
        }
    };
    let on_event = move |event: notify::Result<Event>| {
        // Our own look at a large tree opens enough folders to overflow the queue, which is `Other`.
        let is_noise = |event: Event| {
            matches!(event.kind, EventKind::Access(_) | EventKind::Other)
                || event.paths.iter().all(&is_unrelated)
        };
        if !event.is_ok_and(is_noise) {
            let _ = wake.try_send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    // Linux needs a watch on each folder anyway, and so gets none on those that are left out.
    let whole = root.canonicalize().ok().filter(|_| !cfg!(target_os = "linux"));
    if let Some(root) = &whole {
        watcher.watch(root, RecursiveMode::Recursive).ok()?;
    }
    for folder in folders
        .union(&around)
        .filter(|folder| whole.as_ref().is_none_or(|root| !folder.starts_with(root)))
    {
        let watched = watcher.watch(folder, RecursiveMode::NonRecursive);
        if watched.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch)) {
            return None;
        }
    }
    Some(watcher)
}

/// Whether git is writing the working tree that `root` lies in, which has been changing for `so_far`.
pub(super) fn is_git_at_work(root: &Path, so_far: Duration) -> bool {
    let age = || {
        let root = root.canonicalize().ok()?;
        let top = skills_core::git::root_of(&root)?;
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let named = fs::read_to_string(top.join(".git")).unwrap_or_default();
        let git = top.join(named.strip_prefix("gitdir:").map_or(".git", str::trim));
        git.join("index.lock").metadata().ok()?.modified().ok()?.elapsed().ok()
    };
    age().is_some_and(|age| age < LONGEST_LOCK.min(so_far + FRESH_LOCK))
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn the_tree_and_a_link_to_it_wake_and_a_file_beside_them_does_not() {
    let scratch = tempfile::tempdir().unwrap();
    let at = |path: &str| scratch.path().join(path);
    fs::create_dir_all(at("releases/one/a")).unwrap();
    fs::write(at("releases/one/a/SKILL.md"), "").unwrap();
    std::os::unix::fs::symlink("releases/one", at("current")).unwrap();
    let wakes = |change: &dyn Fn() -> std::io::Result<()>, patience: u64| {
        let (wake, woken) = std::sync::mpsc::sync_channel(1);
        let _watcher =
            subscribe(&at("current"), &crate::Source::new(at("current")).list().snapshot(), wake);
        change().unwrap();
        woken.recv_timeout(Duration::from_millis(patience)).is_ok()
    };
    assert!(!wakes(
        &|| fs::write(at("app.log"), "x").and(fs::write(at("releases/app.log"), "x")),
        200
    ));
    assert!(wakes(&|| fs::write(at("releases/one/a/SKILL.md"), "x"), 30_000));
    assert!(wakes(&|| fs::remove_file(at("current")), 30_000));
}

#[test]
fn git_is_at_work_while_its_lock_is_about_as_new_as_the_change() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    fs::create_dir(root.join(".git")).unwrap();
    assert!(!is_git_at_work(root, Duration::ZERO));
    let lock = fs::File::create(root.join(".git/index.lock")).unwrap();
    lock.set_modified(std::time::SystemTime::now() - Duration::from_secs(30)).unwrap();
    assert!(is_git_at_work(root, Duration::from_secs(60)));
    assert!(!is_git_at_work(root, Duration::ZERO));
}
