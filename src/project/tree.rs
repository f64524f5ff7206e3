//! The tree that a command works on.

use std::path::{Component, Path, PathBuf};

use skills_compiler::__private::Plugin;
use skills_compiler::Source;
use skills_core::ENTRY;
use skills_runtime::Catalog;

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

impl Loaded {
    pub fn root(&self) -> Option<&Path> {
        self.tree.as_ref().map(|tree| tree.source.root())
    }

    /// Refuses to write where the skills' own files could be lost, or the output be taken for skills.
    pub fn refuse_overlap(&self, output: &Path) -> Result<()> {
        let Some(Tree { source, .. }) = &self.tree else { return Ok(()) };
        let (tree, resolved) =
            (skills_disk::resolve(source.root())?, skills_disk::resolve(output)?);
        let is_read = |inside: &Path| {
            let folder = skills_disk::slashed(inside);
            let entries = self
                .catalog
                .skills()
                .map(|skill| format!("{folder}/{}/{ENTRY}", skill.bare_name()));
            folder.is_empty() || source.reads_any([folder.clone()].into_iter().chain(entries))
        };
        if tree.starts_with(&resolved) || resolved.strip_prefix(&tree).is_ok_and(is_read) {
            let help = "name a folder outside it, or one that `exclude` in skills.toml leaves out";
            let (output, tree) = (output.display(), source.root().display());
            let message = format!("{output} overlaps the tree {tree}: {help}");
            return Err(Error::new(ErrorKind::WouldLoseWork, message));
        }
        Ok(())
    }
}
