//! Lists one folder: applies the filter, follows symlinks and holds the tree's limits.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use skills_core::sort;

use super::link_roots::{LEAVES, LinkRoots};
use crate::filter::{Filter, Verdict};
use crate::finding::Place;
use crate::vfs::{self, Metadata, Vfs};
use crate::{Finding, Rule, paths};

pub(super) const MAX_ENTRIES: usize = 100_000;
pub(super) const MAX_LEVELS: usize = 32;
const MAX_BYTES: u64 = 1 << 30;

pub(super) struct Dir {
    /// Within the tree, through any symlinks.
    pub path: String,
    pub real: PathBuf,
    verdict: Verdict,
    level: usize,
    /// The real folders of the symlinks that lead here.
    links_from: Vec<PathBuf>,
}

impl Dir {
    pub fn root(real: &Path) -> Self {
        Self {
            path: String::new(),
            real: real.to_owned(),
            verdict: Verdict::Ships,
            level: 0,
            links_from: Vec::new(),
        }
    }

    /// A folder that ships because it was named.
    pub fn named(path: &str, real: &Path) -> Self {
        Self { path: path.to_owned(), level: 1, ..Self::root(real) }
    }
}

pub(super) struct Child {
    pub path: String,
    pub kind: Kind,
}

impl Child {
    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }
}

pub(super) enum Kind {
    File(Metadata),
    Folder(Dir),
    LeftOut { is_folder: bool },
    Fault { finding: Finding, may_be_folder: bool },
}

pub(super) struct Lister<'a> {
    pub vfs: &'a Vfs,
    root: &'a Path,
    filter: Filter<'a>,
    /// The settings file and the shared package.
    unshipped: Vec<PathBuf>,
    files: usize,
    folders: usize,
    left_out_behind_links: usize,
    bytes: u64,
    /// The path of every entry, where settings must be held against them.
    pub seen: Option<Vec<String>>,
    /// Each folder that was listed.
    pub listed: Vec<PathBuf>,
    pub link_roots: Option<LinkRoots>,
    /// What symlinks point at outside the tree, or in vain.
    pub link_targets: Vec<PathBuf>,
}

impl<'a> Lister<'a> {
    pub fn new(vfs: &'a Vfs, root: &'a Path, filter: Filter<'a>, unshipped: Vec<PathBuf>) -> Self {
        Self {
            vfs,
            root,
            filter,
            unshipped,
            files: 0,
            folders: 0,
            left_out_behind_links: 0,
            bytes: 0,
            seen: None,
            listed: Vec::new(),
            link_roots: None,
            link_targets: Vec::new(),
        }
    }

    /// The children of `dir` by name. The error is `tree-too-large`.
    pub fn list(&mut self, dir: &Dir) -> Result<Vec<Child>, Finding> {
        self.listed.push(dir.real.clone());
        let entries = match self.vfs.list(&dir.real) {
            Ok(entries) => entries,
            Err(error) => {
                return Ok(vec![Child {
                    path: dir.path.clone(),
                    kind: unreadable(&dir.path, &error),
                }]);
            }
        };
        let mut children = Vec::new();
        for (name, metadata) in entries {
            let child = self.child(dir, &name, metadata);
            self.count(dir, &child)?;
            if let Some(seen) = &mut self.seen {
                seen.push(child.path.clone());
            }
            children.push(child);
        }
        sort::by(&mut children, |a, b| a.path.cmp(&b.path));
        Ok(children)
    }

    fn count(&mut self, dir: &Dir, child: &Child) -> Result<(), Finding> {
        let (count, noun) = match child.kind {
            Kind::LeftOut { .. } if dir.links_from.is_empty() => return Ok(()),
            // Each symlink to a folder has it listed again.
            Kind::LeftOut { .. } => {
                (&mut self.left_out_behind_links, "left-out entries behind its symlinks")
            }
            Kind::Folder(_) => (&mut self.folders, "folders"),
            _ => (&mut self.files, "files"),
        };
        *count += 1;
        if *count > MAX_ENTRIES {
            return Err(too_large(&dir.path, &format!("has over 100,000 {noun}")));
        }
        if dir.level >= MAX_LEVELS {
            return Err(too_large(&dir.path, "is over 32 levels deep"));
        }
        Ok(())
    }

    pub fn count_bytes(&mut self, path: &str, size: u64) -> Result<(), Finding> {
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > MAX_BYTES {
            return Err(too_large(path, &format!("is over 1 GiB with this file of {size} bytes")));
        }
        Ok(())
    }

    fn child(&mut self, dir: &Dir, name: &OsStr, metadata: io::Result<Metadata>) -> Child {
        let path = paths::join(&dir.path, &name.to_string_lossy());
        let kind = self
            .kind(dir, dir.real.join(name), metadata, &path)
            .unwrap_or_else(|error| unreadable(&path, &error));
        let fault = match name.to_str() {
            _ if matches!(kind, Kind::LeftOut { .. }) => return Child { path, kind },
            None => "is not UTF-8",
            Some(name) if name.contains('\\') => "holds a backslash",
            Some(name) if name.contains(char::is_control) => "holds a control character",
            Some(_) => return Child { path, kind },
        };
        let finding = Finding::new(
            Rule::BadPath,
            Place::path(&path),
            format!("this name {fault}"),
            "rename it",
        );
        Child {
            path,
            kind: Kind::Fault { finding, may_be_folder: matches!(kind, Kind::Folder(_)) },
        }
    }

    fn kind(
        &mut self,
        dir: &Dir,
        mut real: PathBuf,
        metadata: io::Result<Metadata>,
        path: &str,
    ) -> io::Result<Kind> {
        let verdict = self.filter.verdict(path, dir.verdict);
        if verdict == Verdict::LeftOut
            || (verdict == Verdict::OnlyIncluded && !self.vfs.is_dir(&real))
        {
            let is_folder = metadata.is_ok_and(|metadata| metadata.kind == vfs::Kind::Folder);
            return Ok(Kind::LeftOut { is_folder: is_folder && dir.links_from.is_empty() });
        }
        // What a symlinked folder holds is left out wherever it is left out under its own path.
        let is_outside = !dir.links_from.is_empty() && !real.starts_with(self.root);
        let left_out_at_home = !dir.links_from.is_empty()
            && !is_outside
            && !self.filter.ships(&paths::relative(self.root, &real));
        if self.unshipped.contains(&real)
            || (left_out_at_home && verdict == Verdict::Ships)
            || (is_outside && self.fault_outside(&real).is_some())
        {
            return Ok(Kind::LeftOut { is_folder: false });
        }
        let mut links_from = dir.links_from.clone();
        let mut metadata = metadata?;
        if metadata.kind == vfs::Kind::Symlink {
            links_from.push(dir.real.clone());
            if self.link_roots.is_some() {
                self.link_targets.push(dir.real.join(self.vfs.read_link(&real)?));
            }
            real = match self.follow(&real, &links_from) {
                Ok(target) => target,
                Err(fault) => {
                    let target = self.vfs.read_link(&real)?;
                    let message = format!("the symlink to `{}` {fault}", target.display());
                    let outside = self
                        .vfs
                        .canonicalize(&real)
                        .ok()
                        .filter(|_| fault == LEAVES)
                        .map(|target| paths::relative(self.root, &target));
                    let help = match &outside {
                        Some(target) => format!(
                            "if the target is in this repository, add {target:?} to `link_roots`; otherwise put a copy in its place"
                        ),
                        None => {
                            "point it at something that the tree ships, or put a copy in its place"
                                .into()
                        }
                    };
                    let finding = Finding::new(Rule::BadSymlink, Place::path(path), message, help)
                        .related_to(outside);
                    return Ok(Kind::Fault { finding, may_be_folder: !self.vfs.is_file(&real) });
                }
            };
            metadata = self.vfs.metadata(&real)?;
        }
        Ok(if metadata.kind == vfs::Kind::Folder {
            Kind::Folder(Dir {
                path: path.to_owned(),
                real,
                verdict,
                level: dir.level + 1,
                links_from,
            })
        } else if metadata.kind == vfs::Kind::File {
            Kind::File(metadata)
        } else {
            let help = "remove it, or name it in `exclude`";
            let message = "this is a FIFO, a socket or a device, not a regular file";
            Kind::Fault {
                finding: Finding::new(Rule::UnreadableFile, Place::path(path), message, help),
                may_be_folder: false,
            }
        })
    }

    fn fault_outside(&self, target: &Path) -> Option<&'static str> {
        self.link_roots.as_ref().map_or(Some(LEAVES), |roots| roots.fault(target))
    }

    fn follow(&self, link: &Path, links_from: &[PathBuf]) -> Result<PathBuf, &'static str> {
        let target = self.vfs.canonicalize(link).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "dangles",
            io::ErrorKind::PermissionDenied => "cannot be followed: permission denied",
            _ => "loops",
        })?;
        let is_inside = target.starts_with(self.root);
        if !is_inside && let Some(fault) = self.fault_outside(&target) {
            Err(fault)
        } else if links_from.iter().any(|folder| folder.starts_with(&target)) {
            Err("loops")
        } else if self.unshipped.iter().any(|path| target.starts_with(path))
            || (is_inside && !self.filter.ships(&paths::relative(self.root, &target)))
        {
            Err("points at something that is left out")
        } else {
            Ok(target)
        }
    }
}

fn unreadable(path: &str, error: &io::Error) -> Kind {
    Kind::Fault { finding: Finding::unreadable(path, error), may_be_folder: true }
}

fn too_large(path: &str, how: &str) -> Finding {
    let help = "remove what is no part of a skill, or name it in `exclude`";
    Finding::new(Rule::TreeTooLarge, Place::path(path), format!("the tree {how}"), help)
}
