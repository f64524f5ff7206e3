//! Which tree a command works on: `--dir`, the project's `default_tree`, or the embedded one.

use std::path::{Path, PathBuf};

use skills_compiler::Source;
use skills_runtime::{Catalog, OwnedCatalog, Skill};

use super::load;
use super::program::Program;
use super::project::{self, DEFAULT_TREE, default_tree};
use crate::{Error, ErrorKind, Result, disk, terminal};

/// For commands that work on the embedded catalog unless told otherwise.
#[derive(clap::Args)]
pub(super) struct Tree {
    /// Compile this tree now [default: the project's `default_tree`, else the embedded skills]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE", requires = "dir")]
    config: Option<PathBuf>,
    /// Use the embedded skills, even in a project with a `default_tree`
    #[arg(long, conflicts_with = "dir")]
    builtin: bool,
}

/// For commands that need sources.
#[derive(clap::Args)]
pub(super) struct Sources {
    /// The tree [default: the project's `default_tree`, else ./skills]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl Tree {
    pub fn source(&self, program: &Program) -> Option<Source> {
        let dir = self
            .dir
            .clone()
            .map(project::tree_at)
            .or_else(|| (!self.builtin).then(|| default_tree(program)).flatten())?;
        Some(Source::new(dir).with_config(self.config.clone()))
    }

    pub fn catalog(&self, program: &Program) -> Result<Catalog> {
        match self.source(program) {
            Some(source) => load::catalog(&source).map(OwnedCatalog::leak),
            None => Ok(self.built_in(program)),
        }
    }

    /// The embedded catalog. `check` and `new` need no --dir, so beside another tree it is easily forgotten.
    pub fn built_in(&self, program: &Program) -> Catalog {
        let tree = Path::new(DEFAULT_TREE);
        let is_there = |skill: Skill| tree.join(skill.folder()).is_dir();
        if !self.builtin && tree.is_dir() && !program.embedded.skills().any(is_there) {
            let or_init = match (program.is_stock, project::has_settings(tree)) {
                (false, _) => "",
                (true, false) => ", or run `skillbake init` once",
                (true, true) => ", or write `default_tree = true` in its skills.toml",
            };
            terminal::note(format_args!(
                "note: using the built-in skills; for those in ./{DEFAULT_TREE}, pass --dir {DEFAULT_TREE}{or_init}"
            ));
        }
        program.embedded
    }

    /// Refuses to write where the skills' own files could be lost, or the output be taken for skills.
    pub fn refuse_overlap(&self, output: &Path, program: &Program) -> Result<()> {
        let Some(source) = self.source(program) else { return Ok(()) };
        let (tree, resolved) = (disk::resolve(source.root())?, disk::resolve(output)?);
        let is_read = |inside: &Path| {
            inside.as_os_str().is_empty() || !source.leaves_out(&disk::slashed(inside))
        };
        if tree.starts_with(&resolved) || resolved.strip_prefix(&tree).is_ok_and(is_read) {
            let help = "name a folder outside it, or one that `exclude` in skills.toml leaves out";
            return Err(Error::new(
                ErrorKind::WouldLoseWork,
                format!(
                    "{} overlaps the tree {}: {help}",
                    output.display(),
                    source.root().display()
                ),
            ));
        }
        Ok(())
    }
}

impl Sources {
    pub fn source(&self, program: &Program) -> Source {
        self.source_at(None, program)
    }

    /// `path` is a tree, or a project whose tree is its `skills` folder.
    pub fn source_at(&self, path: Option<PathBuf>, program: &Program) -> Source {
        let dir = path
            .map(project::tree_in)
            .or_else(|| self.dir.clone().map(project::tree_at))
            .or_else(|| default_tree(program));
        Source::new(dir.unwrap_or(DEFAULT_TREE.into())).with_config(self.config.clone())
    }
}
