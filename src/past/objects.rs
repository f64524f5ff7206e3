//! What one repository says of a commit, and the files that it had then. Nothing is checked out.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::BufRead;
use std::path::PathBuf;

use skills_compiler::__private::Entry;
use skills_core::git::{Git, GitError, SUBMODULE};
use skills_core::sha256_hex;

use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    File,
    Executable,
    Symlink,
    Folder,
    Submodule,
}

/// One entry of a commit's tree.
#[derive(Clone)]
pub(super) struct Object {
    /// From the repository's top.
    pub path: String,
    pub mode: Mode,
    pub id: String,
    commit: String,
}

#[derive(Clone)]
pub(super) struct Repository {
    /// Where its files lie, or lay.
    pub top: PathBuf,
    /// Where git still has the objects of a submodule that was removed or moved.
    objects: Option<PathBuf>,
}

/// Paths from the repository's top.
pub(super) struct Status {
    /// Those that differ from the commit, untracked ones too.
    pub changed: BTreeSet<String>,
    pub ignored: Vec<String>,
}

fn failed(error: GitError) -> Error {
    let message = match error {
        GitError::NotStarted(kind) => {
            format!("cannot run git ({kind}): install it, or put it on PATH")
        }
        GitError::Failed(complaint) => format!("git failed: {complaint}"),
    };
    Error::new(ErrorKind::Io, message)
}

fn lines(items: impl Iterator<Item = impl AsRef<str>>, end: &str) -> Vec<u8> {
    String::from_iter(items.map(|item| [item.as_ref(), end].concat())).into()
}

impl Repository {
    pub fn checked_out(top: PathBuf) -> Self {
        Self { top, objects: None }
    }

    pub fn is_checked_out(&self) -> bool {
        self.objects.is_none()
    }

    fn git(&self, arguments: &[&str]) -> Git {
        match &self.objects {
            // Its own settings name a working tree that is gone.
            Some(objects) => {
                Git::new(objects, &[&["--git-dir=.", "--work-tree=."], arguments].concat())
            }
            None => Git::new(&self.top, arguments),
        }
    }

    /// The settings whose names match `pattern`, in lower case but for their middle part.
    fn settings(&self, source: &[&str], pattern: &str) -> Result<HashMap<String, String>> {
        let arguments = [&["config", "--null"], source, &["--get-regexp", pattern]].concat();
        let records = self.git(&arguments).may_match_nothing().records().map_err(failed)?;
        let pair = |record: &String| {
            record.split_once('\n').map(|(name, value)| (name.into(), value.into()))
        };
        Ok(records.iter().filter_map(pair).collect())
    }

    pub fn find_commit(&self, name: &str, advice: &str) -> Result<String> {
        let commit = format!("{name}^{{commit}}");
        if let Ok(id) =
            self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).text()
        {
            return Ok(id);
        }
        let is_shallow =
            self.git(&["rev-parse", "--is-shallow-repository"]).text().map_err(failed)? == "true";
        let deepen = "this is a shallow clone, so run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";
        let advice = if is_shallow { deepen } else { advice };
        Err(Error::new(
            ErrorKind::InvalidInput,
            format!("{} has no revision `{name}`: {advice}", self.top.display()),
        ))
    }

    /// Every file and folder of `commit`, by path.
    pub fn tree(&self, commit: &str) -> Result<BTreeMap<String, Object>> {
        let mut objects = BTreeMap::new();
        for record in self
            .git(&["ls-tree", "-r", "-t", "-z", "--full-tree", commit])
            .records()
            .map_err(failed)?
        {
            let Some((facts, path)) = record.split_once('\t') else { continue };
            let [mode, _, id] = Vec::from_iter(facts.split(' '))[..] else { continue };
            let mode = match mode {
                "040000" => Mode::Folder,
                "100755" => Mode::Executable,
                "120000" => Mode::Symlink,
                SUBMODULE => Mode::Submodule,
                _ => Mode::File,
            };
            objects.insert(
                path.into(),
                Object { path: path.into(), mode, id: id.into(), commit: commit.into() },
            );
        }
        Ok(objects)
    }

    pub fn status(&self, commit: &str) -> Result<Status> {
        let staged = [
            "diff-index",
            "--cached",
            "--name-only",
            "-z",
            "--no-renames",
            "--ignore-submodules=none",
            commit,
            "--",
        ];
        let mut changed = BTreeSet::from_iter(self.git(&staged).records().map_err(failed)?);
        for record in self.git(&["ls-files", "-z", "-v"]).records().map_err(failed)? {
            match record.split_at_checked("T ".len()) {
                // What a sparse checkout lacks is absent on both sides.
                Some(("S " | "s ", path)) if self.top.join(path).symlink_metadata().is_err() => {
                    _ = changed.remove(path)
                }
                // Git was told not to look at it, but an edit ships all the same.
                Some(("S " | "s " | "h ", path)) => _ = changed.insert(path.into()),
                _ => {}
            }
        }
        // A filter that fails must not stop git from looking at the other files.
        let optional = Vec::from_iter(
            self.settings(&[], r"^filter\..*\.required$")?.into_keys().map(|name| name + "=false"),
        );
        let mut arguments = Vec::from_iter(optional.iter().flat_map(|setting| ["-c", setting]));
        arguments.extend([
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignored=matching",
            "--ignore-submodules=all",
        ]);
        let mut ignored = Vec::new();
        for record in self.git(&arguments).records().map_err(failed)? {
            let Some((state, path)) = record.split_at_checked("XY ".len()) else { continue };
            let path = path.trim_end_matches('/').to_owned();
            match state.as_bytes() {
                [b'!', ..] => ignored.push(path),
                // Only staged, which `changed` has if it differs from the commit.
                [_, b' ', _] => {}
                _ => _ = changed.insert(path),
            }
        }
        Ok(Status { changed, ignored })
    }

    /// Whether it has a submodule at `path` today.
    pub fn has_submodule(&self, path: &str) -> Result<bool> {
        let literal = format!(":(literal){path}");
        Ok(self.is_checked_out()
            && self
                .git(&["ls-files", "--stage", "--", &literal])
                .text()
                .map_err(failed)?
                .starts_with(SUBMODULE))
    }

    /// The submodule that lay at `path` in `commit`, if git has kept its objects.
    pub fn former_submodule(&self, commit: &str, path: &str) -> Option<Self> {
        let paths = self
            .settings(&["--blob", &format!("{commit}:.gitmodules")], r"^submodule\..*\.path$")
            .ok()?;
        let (setting, _) = paths.iter().find(|(_, value)| *value == path)?;
        let name = setting.strip_prefix("submodule.")?.strip_suffix(".path")?;
        if name.split(['/', '\\']).any(|part| part == "..") {
            return None;
        }
        // A linked worktree has its own place for them, and may never have used it.
        let places = self.git(&["rev-parse", "--git-dir", "--git-common-dir"]).text().ok()?;
        let base = self.objects.as_ref().unwrap_or(&self.top);
        let mut folders = places.lines().map(|place| base.join(place).join("modules").join(name));
        let objects = folders.find(|folder| folder.join("HEAD").is_file())?;
        Some(Self { top: self.top.join(path), objects: Some(objects) })
    }

    /// Each of `objects` as a checkout would have it, or why it would fail.
    pub fn read(&self, objects: &[Object]) -> Result<Vec<Result<Entry, String>>> {
        let Some(first) = objects.first() else { return Ok(Vec::new()) };
        let settings = self.settings(&[], r"^(core\.(filemode|symlinks)|remote\..*\.promisor)$")?;
        let is_off = |name: &str| settings.get(name).is_some_and(|value| value == "false");
        let promisors = settings.iter().filter(|(_, value)| *value == "true");
        if let Some(remote) = promisors
            .filter_map(|(name, _)| name.strip_prefix("remote.")?.strip_suffix(".promisor"))
            .min()
        {
            self.fetch_missing(remote, &first.commit, objects)?;
        }
        let filtered = self.filtered(objects)?;
        let ids = lines(objects.iter().map(|object| &object.id), "\n");
        let printed =
            self.git(&["cat-file", "--batch=%(objectsize)"]).input(ids).bytes().map_err(failed)?;

        let mut rest = printed.as_slice();
        let mut entries = Vec::new();
        for object in objects {
            let Some(blob) = next_blob(&mut rest) else {
                entries.push(Err("git does not have it".into()));
                continue;
            };
            if object.mode == Mode::Symlink && !is_off("core.symlinks") {
                entries.push(Ok(Entry::Symlink(String::from_utf8_lossy(blob).as_ref().into())));
                continue;
            }
            // On a disk that keeps no modes, git takes none for a change.
            let today = || {
                self.top
                    .join(&object.path)
                    .metadata()
                    .ok()
                    .filter(|_| is_off("core.filemode") || cfg!(windows))
            };
            let executable = today()
                .map_or(cfg!(unix) && object.mode == Mode::Executable, |file| {
                    skills_core::disk::is_executable(&file)
                });
            let bytes = self.contents(object, blob, filtered.contains(&object.path));
            entries.push(bytes.map(|bytes| Entry::File { bytes: bytes.into(), executable }));
        }
        Ok(entries)
    }

    fn contents(&self, object: &Object, blob: &[u8], is_filtered: bool) -> Result<Vec<u8>, String> {
        let today = || fs::read(self.top.join(&object.path)).ok();
        // An LFS pointer equals the file with its digest, and is never fetched.
        if let Some(digest) = lfs_digest(blob) {
            return Ok(today().filter(|bytes| sha256_hex(bytes) == digest).unwrap_or(blob.into()));
        }
        if !is_filtered {
            return Ok(blob.into());
        }
        let path = format!("--path={}", object.path);
        self.git(&["cat-file", "--filters", &path, &object.id])
            .bytes()
            .map_err(|error| format!("its filter failed: {error}"))
    }

    /// The paths among `objects` that have a filter, such as git-crypt's.
    fn filtered(&self, objects: &[Object]) -> Result<HashSet<String>> {
        let paths = lines(objects.iter().map(|object| &object.path), "\0");
        let records = self
            .git(&["check-attr", "-z", "--stdin", "filter", "working-tree-encoding"])
            .input(paths)
            .records()
            .map_err(failed)?;
        let has_filter = |[_, _, value]: &&[String; 3]| {
            !["unspecified", "unset", "lfs"].contains(&value.as_str())
        };
        Ok(records.as_chunks().0.iter().filter(has_filter).map(|[path, ..]| path.clone()).collect())
    }

    /// In a partial clone, git would otherwise fetch each file on its own.
    fn fetch_missing(&self, remote: &str, commit: &str, objects: &[Object]) -> Result<()> {
        let listed = self
            .git(&["rev-list", "--objects", "--missing=print", "--no-walk", commit])
            .text()
            .map_err(failed)?;
        let missing: HashSet<_> =
            listed.lines().filter_map(|line| line.strip_prefix('?')).collect();
        let ids = lines(
            objects.iter().map(|object| object.id.as_str()).filter(|id| missing.contains(id)),
            "\n",
        );
        if !ids.is_empty() {
            let fetch = [
                "-c",
                "fetch.negotiationAlgorithm=noop",
                "fetch",
                "--no-auto-gc",
                "--no-tags",
                "--no-write-fetch-head",
                "--recurse-submodules=no",
                "--filter=blob:none",
                "--stdin",
                "--",
                remote,
            ];
            self.git(&fetch).input(ids).bytes().map_err(failed)?;
        }
        Ok(())
    }
}

/// Takes the next answer of `cat-file --batch`: a line with the size, the bytes and a line end.
fn next_blob<'a>(printed: &mut &'a [u8]) -> Option<&'a [u8]> {
    let mut header = String::new();
    printed.read_line(&mut header).ok()?;
    let (blob, rest) = printed.split_at_checked(header.trim_end().parse().ok()?)?;
    *printed = rest.get(1..)?;
    Some(blob)
}

fn lfs_digest(blob: &[u8]) -> Option<&str> {
    let pointer =
        str::from_utf8(blob.strip_prefix(b"version https://git-lfs.github.com/spec/")?).ok()?;
    pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))
}

#[test]
fn a_missing_object_does_not_shift_the_next() {
    let mut printed = &b"3\na\nb\nabc missing\n0\n\n"[..];
    assert_eq!([(); 3].map(|()| next_blob(&mut printed)), [Some(&b"a\nb"[..]), None, Some(b"")]);
}
