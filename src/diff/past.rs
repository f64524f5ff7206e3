//! Compiles a tree as it was at a revision.

use std::path::{Path, PathBuf};

use skills_compiler::{Outcome, Source};

use super::revision::Revision;
use crate::Result;
use crate::project::{self, Request, Tree};

pub(crate) struct Past {
    pub commit: String,
    /// `None` if the tree was not there yet.
    pub compiled: Option<(Source, Outcome)>,
    /// Its files last as long as this does.
    _revision: Revision,
}

impl Past {
    /// `request` gave `tree`.
    pub fn compile(request: &Request, tree: &Tree, name: &str) -> Result<Self> {
        let revision = Revision::find(tree.source.root(), name)?;
        let inside = |path: &Path| {
            Some(
                skills_disk::resolve(path)
                    .ok()?
                    .strip_prefix(&revision.repository)
                    .ok()?
                    .to_owned(),
            )
        };
        let root = inside(tree.source.root()).unwrap_or_default();
        let compile = |paths: &[PathBuf]| -> Result<Option<(Source, Outcome)>> {
            revision.write(paths)?;
            // A --config that the revision lacks serves both sides.
            let then = |file: &PathBuf| {
                inside(file)
                    .map(|path| revision.copy.join(path))
                    .filter(|path| path.exists())
                    .unwrap_or(file.clone())
            };
            let (dir, config) = (revision.copy.join(&root), request.config.as_ref().map(then));
            let has_skills = walkdir::WalkDir::new(&dir).into_iter().flatten().any(|entry| {
                entry.file_name().eq_ignore_ascii_case(skills_core::ENTRY)
                    || entry.path_is_symlink()
            });
            let tree =
                project::resolve(&Request { dir: Some(dir), config, ..request.clone() })?.tree;
            Ok(tree
                .filter(|_| has_skills)
                .map(|Tree { source, .. }| (source.clone(), source.compile())))
        };
        // A repository may be far larger than its tree, so the rest is written only if the tree needs it.
        let needed = Vec::from_iter(
            tree.source
                .watched_paths()
                .iter()
                .filter_map(|path| inside(path))
                .chain([root.clone()]),
        );
        let mut compiled = compile(&needed)?;
        let lacks_files = |(source, outcome): &(Source, Outcome)| {
            outcome.has_errors() || source.watched_paths().iter().any(|path| !path.exists())
        };
        if root != Path::new("") && compiled.as_ref().is_some_and(lacks_files) {
            compiled = compile(&[PathBuf::new()])?;
        }
        Ok(Self { commit: revision.commit.clone(), compiled, _revision: revision })
    }
}
