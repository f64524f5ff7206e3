//! The tree that a command works on.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use skills_compiler::__private::{Doubts, Plugin};
use skills_compiler::{Outcome, Source};
use skills_core::ENTRY;
use skills_runtime::{Catalog, OwnedCatalog};

use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(crate) struct Tree {
    pub source: Source,
    /// The way to it from its repository's root, which is where CI's paths start.
    pub way_from_repository: PathBuf,
    /// It is its project, and not the project's `skills` folder.
    pub is_whole_project: bool,
    /// `--config` was given.
    pub has_named_settings: bool,
    pub is_pack: bool,
}

impl Tree {
    /// For a command that writes into the tree.
    pub fn refuse_pack(&self) -> Result<()> {
        let message = "this is a pack, and would no longer verify: change the tree that it was made from, and pack again";
        if self.is_pack { Err(Error::new(ErrorKind::InvalidInput, message)) } else { Ok(()) }
    }

    /// The path from the repository's root to `path`, which starts at the tree.
    pub fn in_repository(&self, path: &str) -> String {
        let mut whole = self.way_from_repository.clone();
        for part in Path::new(path).components() {
            match part {
                Component::ParentDir if whole.file_name().is_some() => _ = whole.pop(),
                Component::CurDir => {}
                part => whole.push(part),
            }
        }
        match whole.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/") {
            root if root.is_empty() => ".".into(),
            path => path,
        }
    }
}

/// The skills that a command works on.
pub(crate) struct Loaded {
    pub catalog: Catalog,
    /// Where they come from, unless they are embedded.
    pub tree: Option<Tree>,
    /// The local plugins of the tree's marketplace.
    pub plugins: Vec<Plugin>,
}

/// What a command must be sure of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Need {
    /// It publishes files, so none may be one that git ignores.
    pub ignored_files: bool,
    pub groups: bool,
}

impl Need {
    pub const ALL: Self = Self { ignored_files: true, groups: true };

    pub fn for_groups(groups: bool) -> Self {
        Self { ignored_files: false, groups }
    }
}

pub(crate) fn refuse_doubts(doubts: &Doubts, need: Need) -> Result<()> {
    let why = if need.ignored_files && doubts.git.is_some() {
        "git did not say which files it ignores, so a secret could ship"
    } else if need.groups && doubts.marketplace.is_some() {
        "the marketplace does not parse, so its groups are unknown"
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::BadTree, format!("nothing was done: {why}")))
}

/// The skills in `folder` that a tree at or above it reads.
pub(crate) fn sources_in(folder: &Path) -> HashSet<String> {
    let mut names = HashSet::new();
    let Ok(folder) = skills_disk::resolve(folder) else { return names };
    for root in folder.ancestors() {
        let tree = Source::new(root);
        if !tree.settings_path().exists() {
            continue;
        }
        let within = folder.strip_prefix(root).unwrap_or(&folder);
        let entry = |name: &String| skills_disk::slashed(&within.join(name).join(ENTRY));
        let children = tree.vfs().names(&folder);
        let read: HashSet<_> =
            tree.read_among(children.iter().map(entry).collect()).into_iter().collect();
        names.extend(children.into_iter().filter(|name| read.contains(&entry(name))));
    }
    names
}

impl Loaded {
    pub fn new(tree: Tree, outcome: &Outcome) -> Result<Self> {
        let catalog = OwnedCatalog::try_from(outcome).map_err(|error| {
            let message = format!("the tree {} does not compile", tree.source.root().display());
            Error::new(ErrorKind::BadTree, message).caused_by(error)
        })?;
        Ok(Self { catalog: catalog.leak(), tree: Some(tree), plugins: outcome.plugins().to_vec() })
    }
    pub fn root(&self) -> Option<&Path> {
        self.tree.as_ref().map(|tree| tree.source.root())
    }

    /// Refuses to write where the skills' own files could be lost, or the output be taken for skills.
    pub fn refuse_overlap(&self, output: &Path) -> Result<()> {
        let Some(Tree { source, .. }) = &self.tree else { return Ok(()) };
        let tree = skills_disk::resolve(source.root())?;
        let resolved = skills_disk::resolve(output)?;
        let is_read = |inside: &Path| {
            let folder = skills_disk::slashed(inside);
            let entries = self
                .catalog
                .skills()
                .map(|skill| format!("{folder}/{}/{ENTRY}", skill.bare_name()));
            folder.is_empty()
                || !source.read_among(entries.chain([folder.clone()]).collect()).is_empty()
        };
        // A folder behind a symlink ships with all that is put there.
        let is_behind_link = || {
            let files = self.catalog.skills().flat_map(|skill| skill.files());
            let folders: HashSet<_> = files
                .filter_map(|file| {
                    Some(Path::new(file.skill().folder()).join(Path::new(file.path()).parent()?))
                })
                .collect();
            let mut above = folders
                .iter()
                .flat_map(|folder| folder.ancestors())
                .filter_map(|folder| tree.join(folder).canonicalize().ok());
            above.any(|folder| !folder.starts_with(&tree) && resolved.starts_with(folder))
        };
        let is_watched = source
            .watched_paths()
            .iter()
            .skip(1)
            .any(|path| path.canonicalize().is_ok_and(|path| resolved.starts_with(path)));
        if (is_watched && is_behind_link())
            || tree.starts_with(&resolved)
            || resolved.strip_prefix(&tree).is_ok_and(is_read)
        {
            let help = "name a folder outside it, or one that `exclude` in skills.toml leaves out";
            let output = output.display();
            let tree = source.root().display();
            let message = format!("{output} overlaps the tree {tree}: {help}");
            return Err(Error::new(ErrorKind::WouldLoseWork, message));
        }
        Ok(())
    }
}
