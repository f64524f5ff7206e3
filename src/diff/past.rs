//! Compiles a tree as it was at a revision.

use std::path::{Path, PathBuf};

use skills_compiler::{Outcome, Source};

use super::revision::Revision;
use crate::project::{self, Request, Tree};
use crate::{Context, Result};

type Compiled = (Source, Outcome);

pub(crate) struct Past {
    /// `None` if the tree was not there yet.
    pub compiled: Option<Compiled>,
    /// The revision had no settings, so the working tree's were used.
    pub has_borrowed_settings: bool,
    /// Its files last as long as this does.
    pub revision: Revision,
}

impl Past {
    /// `request` gave `tree`.
    pub fn compile(request: &Request, Tree { source, .. }: &Tree, name: &str) -> Result<Self> {
        let revision = Revision::find(source.root(), name)?;
        let inside = |path: &Path| {
            Some(
                skills_disk::resolve(path)
                    .ok()?
                    .strip_prefix(&revision.repository)
                    .ok()?
                    .to_owned(),
            )
        };
        // A link may have led elsewhere then.
        let link = std::path::absolute(source.root())
            .ok()
            .filter(|root| root.components().as_path().is_symlink());
        let link = link.and_then(|link| Some(inside(link.parent()?)?.join(link.file_name()?)));
        let root = link.clone().or_else(|| inside(source.root())).unwrap_or_default();
        let then =
            |file: &Path| inside(file).map_or(file.to_owned(), |path| revision.copy.join(path));
        let compile = || {
            let (dir, config) = (revision.copy.join(&root), request.config.as_deref().map(then));
            compile(&Request { dir: Some(dir), config, ..request.clone() })
        };

        // A repository may be far larger than its tree, so the rest is written only if the tree needs it.
        let watched = source.watched_paths();
        let needed = watched.iter().filter_map(|path| inside(path)).chain([if link.is_some() {
            PathBuf::new()
        } else {
            root.clone()
        }]);
        revision.write(&Vec::from_iter(needed))?;
        let mut compiled = compile()?;
        let has_errors = |compiled: &Option<Compiled>| {
            compiled.as_ref().is_some_and(|(_, outcome)| outcome.has_errors())
        };
        let lacks_files = compiled
            .iter()
            .flat_map(|(source, _)| source.watched_paths())
            .any(|path| !path.exists());
        if root != Path::new("") && (lacks_files || has_errors(&compiled)) {
            revision.write(&[PathBuf::new()])?;
            compiled = compile()?;
        }

        // Few trees compile without any settings, and the change that adds them deserves a report too.
        let settings = source.settings_path();
        let has_borrowed_settings =
            has_errors(&compiled) && settings.exists() && !then(&settings).exists();
        if has_borrowed_settings {
            for file in [settings, source.baseline_path()]
                .into_iter()
                .filter(|file| file.exists() && !then(file).exists())
            {
                skills_disk::write_new(
                    &then(&file),
                    &std::fs::read(&file).on("read", &file)?,
                    false,
                )?;
            }
            compiled = compile()?;
        }
        Ok(Self { compiled, has_borrowed_settings, revision })
    }
}

fn compile(request: &Request) -> Result<Option<Compiled>> {
    let may_be_skill = |entry: walkdir::DirEntry| {
        entry.file_name().eq_ignore_ascii_case(skills_core::ENTRY) || entry.path_is_symlink()
    };
    let has_skills = |tree: &Tree| {
        walkdir::WalkDir::new(tree.source.root())
            .min_depth(1)
            .into_iter()
            .flatten()
            .any(may_be_skill)
    };
    let tree = project::resolve(request)?.tree.filter(has_skills);
    Ok(tree.map(|Tree { source, .. }| (source.clone(), source.compile())))
}
