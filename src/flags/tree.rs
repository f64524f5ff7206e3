//! The flags that name a tree. A doc comment on a struct here would replace its command's own help.

use std::path::PathBuf;

use skills_runtime::{Catalog, CatalogRef, OwnedCatalog};

use crate::Result;
use crate::program::Program;
use crate::project::Request;

// For commands that work on the embedded catalog unless told otherwise.
#[derive(clap::Args)]
pub(crate) struct Tree {
    /// A tree, a repository that has one, or a pack [default: the `default_tree`, else the compiled-in skills]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE", requires = "dir")]
    config: Option<PathBuf>,
    /// Use the compiled-in skills, even in a project with a `default_tree`
    #[arg(long, conflicts_with = "dir")]
    builtin: bool,
}

// For commands that need sources.
#[derive(clap::Args)]
pub(crate) struct Sources {
    /// A tree, or a repository that has one [default: the `default_tree`, else ./skills]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Tree {
    pub fn request(&self, program: &Program) -> Request {
        let dir = self.dir.clone();
        let config = self.config.clone();
        Request { dir, config, builtin: self.builtin, ..Request::new(program) }
    }
}

impl Sources {
    pub fn request(&self, program: &Program) -> Request {
        let dir = self.dir.clone();
        let config = self.config.clone();
        Request { dir, config, needs_sources: true, ..Request::new(program) }
    }
}

// For commands that can work on a part of the skills.
#[derive(clap::Args)]
pub(crate) struct Groups {
    /// Only the skills of this group, and those that they refer to; repeatable
    #[arg(long = "group", value_name = "NAME")]
    written: Vec<String>,
}

impl Groups {
    pub fn are_given(&self) -> bool {
        !self.written.is_empty()
    }

    /// Their names, whether or not a catalog has them.
    pub fn unchecked(&self) -> Vec<String> {
        self.written.iter().map(|name| skills_core::slug(name)).collect()
    }
    /// Their names, of which there may be none.
    pub fn names(&self, catalog: &CatalogRef) -> Result<Vec<String>> {
        skills_disk::select::groups(catalog, &self.written)
    }

    pub fn narrow(&self, catalog: &Catalog) -> Result<Catalog> {
        let names = self.names(catalog)?;
        Ok(if names.is_empty() {
            *catalog
        } else {
            OwnedCatalog::from(catalog).only_groups(&names).leak()
        })
    }
}
