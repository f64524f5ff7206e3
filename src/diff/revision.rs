//! Writes the files of a git revision into a temporary folder, through an index of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Context, Error, ErrorKind, Result};

const SUBMODULE: &str = "160000";

pub(crate) struct Revision {
    pub repository: PathBuf,
    pub commit: String,
    /// Where the repository's root is written.
    pub copy: PathBuf,
    scratch: TempDir,
}

fn git(folder: &Path) -> Command {
    let mut git = skills_core::git::command(folder);
    // Each of these would write into the repository, run a program of its own or leave files out.
    for setting in ["splitIndex=false", "sparseCheckout=false", "hooksPath=/dev/null"] {
        git.args(["-c", &format!("core.{setting}")]);
    }
    git.args(["-c", "checkout.workers=0"]);
    git
}

/// What git prints, or else its complaint.
fn output(git: &mut Command) -> Result<Result<String, String>> {
    let output = git.output().map_err(|error| {
        Error::new(
            ErrorKind::Io,
            format!("cannot run git ({}): install it, or put it on PATH", error.kind()),
        )
    })?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

fn run(git: &mut Command) -> Result<String> {
    output(git)?.map_err(|why| Error::new(ErrorKind::Io, format!("git failed: {why}")))
}

fn find_commit(repository: &Path, name: &str, advice: &str) -> Result<String> {
    let is_shallow = run(git(repository).args(["rev-parse", "--is-shallow-repository"]))? == "true";
    let commit = format!("{name}^{{commit}}");
    output(git(repository).args(["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]))?.map_err(|_| {
        let advice = match is_shallow {
            true => "this is a shallow clone, so run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`",
            false => advice,
        };
        Error::new(ErrorKind::InvalidInput, format!("{} has no revision `{name}`: {advice}", repository.display()))
    })
}

impl Revision {
    /// `name` in the repository that `tree` lies in. No file is written yet.
    pub fn find(tree: &Path, name: &str) -> Result<Self> {
        let repository = skills_disk::repository_of(tree).ok_or_else(|| {
            let message = format!(
                "{} is in no git repository, so it has no revision to compare with",
                tree.display()
            );
            Error::new(ErrorKind::InvalidInput, message)
        })?;
        let commit =
            find_commit(&repository, name, "name one branch, tag or commit, or fetch it first")?;
        let scratch = tempfile::tempdir().context("create a temporary folder")?;
        // A tree's default name is its folder's.
        let copy = scratch.path().join("copy").join(repository.file_name().unwrap_or_default());
        fs::create_dir_all(&copy).on("create", &copy)?;
        Ok(Self { repository, commit, copy, scratch })
    }

    /// Writes the files at or below `paths`, which start at the repository's root.
    pub fn write(&self, paths: &[PathBuf]) -> Result<()> {
        self.write_from(Path::new(""), &self.commit, paths)
    }

    /// The same for the repository or submodule at `inner`.
    fn write_from(&self, inner: &Path, commit: &str, paths: &[PathBuf]) -> Result<()> {
        let (folder, list) = (self.repository.join(inner), self.scratch.path().join("list"));
        let git = || {
            let mut git = git(&folder);
            git.env("GIT_INDEX_FILE", self.scratch.path().join("index"));
            git
        };
        run(git().args(["read-tree", "--no-recurse-submodules", commit]))?;
        let (entries, mut files, mut submodules) =
            (run(git().args(["ls-files", "--stage", "-z"]))?, String::new(), Vec::new());
        for (facts, path) in entries.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let whole = inner.join(path);
            match facts.strip_prefix(SUBMODULE).and_then(|rest| rest.split_whitespace().next()) {
                Some(commit)
                    if paths
                        .iter()
                        .any(|path| whole.starts_with(path) || path.starts_with(&whole)) =>
                {
                    submodules.push((whole, commit))
                }
                None if paths.iter().any(|path| whole.starts_with(path)) => {
                    files.extend([path, "\0"])
                }
                _ => {}
            }
        }
        fs::write(&list, &files).on("write", &list)?;
        let mut prefix = std::ffi::OsString::from("--prefix=");
        prefix.push(self.copy.join(inner).join(""));
        run(git()
            .args(["checkout-index", "--force", "-z", "--stdin"])
            .arg(prefix)
            .stdin(File::open(&list).on("read", &list)?))?;
        // On a disk that keeps no modes, git takes none for a change.
        if cfg!(unix)
            && output(git().args(["config", "--bool", "core.fileMode"]))?
                .is_ok_and(|keeps| keeps == "false")
        {
            for path in files.split_terminator('\0') {
                let copy = self.copy.join(inner).join(path);
                if let Some(now) = folder
                    .join(path)
                    .metadata()
                    .ok()
                    .filter(|now| now.is_file() && !copy.is_symlink())
                {
                    fs::set_permissions(&copy, now.permissions()).on("write", &copy)?;
                }
            }
        }
        for (path, commit) in submodules {
            // One that is not checked out is empty in the working tree too.
            let submodule = self.repository.join(&path);
            if submodule.join(".git").exists() {
                find_commit(&submodule, commit, "run `git fetch` in this submodule")?;
                self.write_from(&path, commit, paths)?;
            }
        }
        Ok(())
    }
}
