//! `--dir` and `--config`.

use std::path::{Path, PathBuf};

use skills_compiler::__private::Tables;
use skills_compiler::{Outcome, Source};
use skills_runtime::{Catalog, Skill};

use crate::{Error, ErrorKind, Result, folder, terminal};

pub(super) const DEFAULT_TREE: &str = "skills";

/// For commands that work on the embedded catalog unless told otherwise.
#[derive(clap::Args)]
pub(super) struct Tree {
    /// Compile this tree now, instead of using the embedded skills
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE", requires = "dir")]
    config: Option<PathBuf>,
}

/// For commands that need sources.
#[derive(clap::Args)]
pub(super) struct Sources {
    /// The tree
    #[arg(long, default_value = DEFAULT_TREE)]
    dir: PathBuf,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl Tree {
    pub fn source(&self) -> Option<Source> {
        self.dir.as_ref().map(|dir| Source::new(dir).with_config(self.config.clone()))
    }

    pub fn catalog(&self, embedded: &Catalog) -> Result<Catalog> {
        self.source()
            .map_or_else(|| Ok(built_in(embedded)), |source| load(&source, Outcome::into_tables))
    }

    /// Refuses to write where the skills' own files could be lost, or the output be taken for skills.
    pub fn refuse_overlap(&self, output: &Path) -> Result<()> {
        let Some(dir) = &self.dir else { return Ok(()) };
        let (tree, resolved) = (folder::resolve(dir)?, folder::resolve(output)?);
        match tree.starts_with(&resolved) || resolved.starts_with(&tree) {
            true => Err(Error::new(
                ErrorKind::Other,
                format!(
                    "{} overlaps the tree {}: name a folder outside it",
                    output.display(),
                    dir.display()
                ),
            )),
            false => Ok(()),
        }
    }
}

impl Sources {
    pub fn source(&self) -> Source {
        Source::new(&self.dir).with_config(self.config.clone())
    }
}

/// The embedded catalog. `check` and `new` need no --dir, so beside another tree it is easily forgotten.
pub(super) fn built_in(embedded: &Catalog) -> Catalog {
    let tree = Path::new(DEFAULT_TREE);
    let is_there = |skill: Skill| tree.join(skill.folder()).is_dir();
    if tree.is_dir() && !embedded.skills().any(is_there) {
        terminal::note(format_args!(
            "note: using the built-in skills; for those in ./{DEFAULT_TREE}, pass --dir {DEFAULT_TREE}"
        ));
    }
    *embedded
}

/// Compiles `source` as the macro would, with its findings on stderr.
pub(super) fn load(
    source: &Source,
    tables: impl FnOnce(Outcome) -> Option<Tables>,
) -> Result<Catalog> {
    let outcome = source.compile();
    for finding in outcome.findings() {
        terminal::note_colored(&(finding.colored() + "\n"));
    }
    let refused = || {
        Error::new(
            ErrorKind::BadTree,
            format!("the tree {} does not compile", source.root().display()),
        )
    };
    tables(outcome).map(skills_runtime::__private::leak).ok_or_else(refused)
}
