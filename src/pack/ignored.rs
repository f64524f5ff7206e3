//! Files that a pack would publish though git ignores them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use skills_core::git::{self, Git};
use skills_runtime::Catalog;

const MAX_NAMED: usize = 20;

/// Outside a repository, or without git, nothing is ignored.
pub(crate) fn warnings(catalog: &Catalog, tree: &Path) -> Vec<String> {
    // Git answers for neither a submodule nor what lies behind a symlink, so each file is asked about
    // in its own repository and under its own path.
    let mut by_repository = BTreeMap::<(PathBuf, bool), BTreeMap<String, String>>::new();
    for file in catalog.skills().flat_map(|skill| skill.files()) {
        let in_tree = Path::new(file.skill().folder()).join(file.path());
        let Ok(real) = tree.join(&in_tree).canonicalize() else { continue };
        for (depth, top) in repositories(&real, tree).into_iter().enumerate() {
            let within =
                format!("./{}", skills_disk::slashed(real.strip_prefix(top).unwrap_or(&real)));
            by_repository
                .entry((top.into(), depth > 0))
                .or_default()
                .insert(within, skills_disk::slashed(&in_tree));
        }
    }
    let mut ignored = BTreeSet::new();
    for ((top, is_outer), files) in &by_repository {
        let asked = String::from_iter(files.keys().map(|path| format!("{path}\0")));
        let mut arguments = vec!["check-ignore", "--stdin", "-z"];
        if *is_outer {
            arguments.push("--no-index");
        }
        let git = Git::new(top, &arguments).input(asked.into()).may_match_nothing();
        ignored.extend(git.records().unwrap_or_default().iter().filter_map(|path| files.get(path)));
    }
    let mut warnings = Vec::new();
    for path in ignored.iter().take(MAX_NAMED) {
        warnings.push(format!("{path} is in the pack, though git ignores it: name it in `exclude` if it is not to be published"));
    }
    if ignored.len() > MAX_NAMED {
        warnings.push(format!(
            "{} more files that git ignores are in the pack",
            ignored.len() - MAX_NAMED
        ));
    }
    warnings
}

/// The repository of `file`. For a clone inside `tree`, which is no submodule, those around it too.
fn repositories<'a>(file: &'a Path, tree: &Path) -> Vec<&'a Path> {
    let is_clone_in_tree = |top: &Path| {
        top.join(".git").is_dir()
            && tree.canonicalize().is_ok_and(|tree| top != tree && top.starts_with(tree))
    };
    let mut tops = Vec::new();
    let mut inner = file;
    while let Some(top) = inner.parent().and_then(git::root_of) {
        tops.push(top);
        if !is_clone_in_tree(top) {
            break;
        }
        inner = top;
    }
    tops
}
