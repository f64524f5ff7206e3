//! The one way to run git.

use std::borrow::ToOwned;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::string::String;
use std::vec::Vec;
use std::{fmt, io, thread};

/// A hook sets the first three for its own working folder. The others change what a path means.
const UNSET: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// One call of git.
#[must_use]
pub struct Git {
    command: Command,
    input: Vec<u8>,
    may_match_nothing: bool,
}

/// Why git gave no answer.
#[derive(Clone, Debug)]
pub enum GitError {
    /// It could not be started.
    NotStarted(io::ErrorKind),
    /// It failed, and printed this.
    Failed(String),
}

impl Git {
    /// Git with these `arguments`, for the repository that `folder` lies in.
    pub fn new(folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new("git");
        for variable in UNSET {
            command.env_remove(variable);
        }
        // A repository's monitor is a program to run, and a question must not write the index.
        command.args(["-c", "core.fsmonitor=false"]).env("GIT_OPTIONAL_LOCKS", "0");
        command.args(arguments).current_dir(folder);
        Self { command, input: Vec::new(), may_match_nothing: false }
    }

    /// With one more argument.
    pub fn argument(mut self, argument: &OsStr) -> Self {
        self.command.arg(argument);
        self
    }

    /// With these bytes on its stdin.
    pub fn input(self, input: Vec<u8>) -> Self {
        Self { input, ..self }
    }

    /// For a command such as `check-ignore`, whose status 1 is an empty answer.
    pub fn may_match_nothing(self) -> Self {
        Self { may_match_nothing: true, ..self }
    }

    /// What it prints.
    pub fn bytes(mut self) -> Result<Vec<u8>, GitError> {
        let not_started = |error: io::Error| GitError::NotStarted(error.kind());
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = self.command.spawn().map_err(not_started)?;
        if let Some(mut stdin) = child.stdin.take().filter(|_| !self.input.is_empty()) {
            // Git answers while it reads. If it stops reading, its status says why.
            let write = move || drop(stdin.write_all(&self.input));
            thread::Builder::new().spawn(write).map_err(not_started)?;
        }
        let output = child.wait_with_output().map_err(not_started)?;
        if output.status.success() || (self.may_match_nothing && output.status.code() == Some(1)) {
            return Ok(output.stdout);
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let cause = complaint.lines().find(|line| line.starts_with("fatal:"));
        Err(GitError::Failed(cause.unwrap_or(complaint.trim_end()).to_owned()))
    }

    /// What it prints, without the last line end.
    pub fn text(self) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.bytes()?).trim_end().to_owned())
    }

    /// What it prints under `-z`.
    pub fn records(self) -> Result<Vec<String>, GitError> {
        let printed = self.bytes()?;
        Ok(String::from_utf8_lossy(&printed).split_terminator('\0').map(str::to_owned).collect())
    }
}

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(kind) => kind.fmt(f),
            Self::Failed(complaint) => f.write_str(complaint),
        }
    }
}

/// The root of the repository that the canonical `path` lies in. It needs no git.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The mode of a submodule in git's trees.
pub const SUBMODULE: &str = "160000";

/// What git tracks below `folder` but has not checked out: the files outside a sparse checkout, and
/// the folders of empty submodules. The paths start at `folder`.
pub fn not_checked_out(folder: &Path) -> Result<Vec<String>, GitError> {
    let mut absent = Vec::new();
    for record in Git::new(folder, &["ls-files", "-z", "-t", "--stage"]).records()? {
        let Some((facts, path)) = record.split_once('\t') else { continue };
        let is_submodule = facts.split(' ').nth(1) == Some(SUBMODULE);
        if is_submodule && folder.join(path).join(".git").exists() {
            for inner in not_checked_out(&folder.join(path))? {
                absent.push([path, "/", &inner].concat());
            }
        } else if is_submodule || (facts.starts_with('S') && !folder.join(path).exists()) {
            absent.push(path.to_owned());
        }
    }
    Ok(absent)
}
