//! Files that a pack would publish though git ignores them.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::thread;

use skills_runtime::Catalog;

const MAX_NAMED: usize = 20;

/// Outside a repository, or without git, nothing is ignored.
pub(crate) fn warnings(catalog: &Catalog, tree: &Path) -> Vec<String> {
    let files = catalog.skills().flat_map(|skill| skill.files());
    let paths = files.map(|file| Path::new(".").join(file.skill().folder()).join(file.path()));
    // Git gives up at a path behind a symlink, whose target is asked about under its own path.
    let is_linked = |path: &Path| {
        path.ancestors()
            .skip(1)
            .any(|folder| tree.join(folder).is_symlink() && folder.file_name().is_some())
    };
    let list: String =
        paths.filter(|path| !is_linked(path)).map(|path| format!("{}\0", path.display())).collect();
    let mut git = skills_core::git::command(tree);
    git.args(["check-ignore", "--stdin", "-z"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let Ok(mut git) = git.spawn() else { return Vec::new() };
    let stdin = git.stdin.take();
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(list.as_bytes())));
    let printed = git.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    let printed = String::from_utf8_lossy(&printed);
    let mut ignored = printed.split_terminator('\0').map(|path| path.trim_start_matches("./"));
    let warning = |path| {
        format!(
            "{path} is in the pack, though git ignores it: name it in `exclude` if it is not to be published"
        )
    };
    let mut warnings: Vec<_> = ignored.by_ref().take(MAX_NAMED).map(warning).collect();
    if let more @ 1.. = ignored.count() {
        warnings.push(format!("{more} more files that git ignores are in the pack"));
    }
    warnings
}
