//! Which tree a command works on: `--dir`, the project's `default_tree`, or the embedded one.

use std::path::{Path, PathBuf};

use skills_compiler::Source;
use skills_runtime::{Catalog, OwnedCatalog, Skill};

use super::load;
use super::program::Program;
use crate::{Error, ErrorKind, Result, disk, terminal};

pub(super) const DEFAULT_TREE: &str = "skills";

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

/// The tree in `project` whose settings say `default_tree = true`.
pub(super) fn declared_in(project: &Path) -> Option<PathBuf> {
    let is_declared = |tree: &PathBuf| {
        let source = Source::new(tree);
        // Faulty settings must be reported, and not make a command fall back on other skills.
        let is_asked = || {
            std::fs::read(source.settings_path())
                .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("default_tree"))
        };
        source.settings().map_or_else(|_| is_asked(), |settings| settings.default_tree)
    };
    [project.to_owned(), within(project, DEFAULT_TREE)].into_iter().find(is_declared)
}

fn within(folder: &Path, name: &str) -> PathBuf {
    if folder == Path::new(".") { name.into() } else { folder.join(name) }
}

/// Looks from the working folder up to the repository's root.
fn default_tree(program: &Program) -> Option<PathBuf> {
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

impl Tree {
    pub fn source(&self, program: &Program) -> Option<Source> {
        let dir = self
            .dir
            .clone()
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
            let or_init = if program.is_stock { ", or run `skillbake init` once" } else { "" };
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
        let tree = |path: PathBuf| {
            let inner = within(&path, DEFAULT_TREE);
            if !Source::new(&path).settings_path().exists()
                && Source::new(&inner).settings_path().exists()
            {
                inner
            } else {
                path
            }
        };
        let dir = path.map(tree).or(self.dir.clone()).or_else(|| default_tree(program));
        Source::new(dir.unwrap_or(DEFAULT_TREE.into())).with_config(self.config.clone())
    }
}
