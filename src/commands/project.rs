//! Finds the tree of a project.

use std::path::{Path, PathBuf};

use skills_compiler::Source;

use super::program::Program;
use crate::disk;
use crate::terminal;

pub(super) const DEFAULT_TREE: &str = "skills";

/// The tree in `project` whose settings say `default_tree = true`.
pub(super) fn declared_in(project: &Path) -> Option<PathBuf> {
    [project.to_owned(), within(project, DEFAULT_TREE)].into_iter().find(|tree| is_declared(tree))
}

fn is_declared(tree: &Path) -> bool {
    let source = Source::new(tree);
    // Faulty settings must be reported, and not make a command fall back on other skills.
    let is_asked = || {
        std::fs::read(source.settings_path())
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("default_tree"))
    };
    source.settings().map_or_else(|_| is_asked(), |settings| settings.default_tree)
}

fn within(folder: &Path, name: &str) -> PathBuf {
    if folder == Path::new(".") { name.into() } else { folder.join(name) }
}

/// Looks from the working folder up to the repository's root.
pub(super) fn default_tree(program: &Program) -> Option<PathBuf> {
    let mut project = PathBuf::from(".");
    for above in std::env::current_dir().ok().filter(|_| program.is_stock)?.ancestors() {
        if let found @ Some(_) = declared_in(&project) {
            return found;
        }
        if above.join(".git").exists() {
            break;
        }
        project = within(&project, "..");
    }
    None
}

/// The tree that `--dir` means. A project stands for its `default_tree`.
pub(super) fn tree_at(dir: PathBuf) -> PathBuf {
    if has_settings(&dir) { dir } else { declared_in(&dir).unwrap_or(dir) }
}

/// The same for `check PATH`, where a `skills` folder with any settings will do.
pub(super) fn tree_in(path: PathBuf) -> PathBuf {
    let inner = within(&path, DEFAULT_TREE);
    if !has_settings(&path) && has_settings(&inner) { inner } else { path }
}

pub(super) fn has_settings(tree: &Path) -> bool {
    Source::new(tree).settings_path().exists()
}

/// A part of a tree compiles without that tree's settings, and so ships what they exclude.
pub(super) fn warn_if_part(source: &Source) {
    let Ok(part) = source.root().canonicalize() else { return };
    if source.settings_path().exists() {
        return;
    }
    // A repository inside another is a project of its own.
    let inner = part.ancestors().take_while(|folder| !folder.join(".git").exists());
    let Some(tree) = inner.filter_map(Path::parent).find(|folder| is_declared(folder)) else {
        return;
    };
    if part
        .strip_prefix(tree)
        .is_ok_and(|within| !Source::new(tree).leaves_out(&disk::slashed(within)))
    {
        let (part, tree) = (source.root().display(), tree.display());
        terminal::note(format_args!(
            "warning: `{part}` is only a part of the tree {tree}, whose skills.toml is not read: give that folder instead"
        ));
    }
}
