//! Which folders a run is about.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use skills_core::RECEIPT;

use crate::Agent;

/// The repository that the working folder lies in.
pub(crate) struct Project {
    /// Empty where it is the working folder itself.
    root: Option<PathBuf>,
}

impl Project {
    pub fn here() -> Self {
        let real = |path: PathBuf| skills_disk::resolve(&path).ok();
        // A home folder that is kept in git is no project.
        let root = skills_disk::repository_of(Path::new("."))
            .filter(|root| Some(root) != env::home_dir().and_then(real).as_ref());
        let is_here = root.is_some() && root == real(".".into());
        Self { root: if is_here { Some(PathBuf::new()) } else { root } }
    }

    #[cfg(feature = "clap")]
    pub fn is_repository(&self) -> bool {
        self.root.is_some()
    }

    /// Where the files of `folder` really go, if it is in the project and a symlink leads out of that.
    #[cfg(feature = "clap")]
    pub fn way_out(&self, folder: &Path) -> Option<PathBuf> {
        let root = Path::new(".").join(self.root.as_ref()?).canonicalize().ok()?;
        let real = skills_disk::resolve(folder).ok()?;
        let is_plain = !folder.components().any(|part| part == std::path::Component::ParentDir);
        (is_plain
            && std::path::absolute(folder).ok()?.starts_with(&root)
            && !real.starts_with(&root))
        .then_some(real)
    }

    /// A host's folder at the root, unless skills were installed under the working folder.
    pub fn folder(&self, agent: &Agent) -> PathBuf {
        let near = agent.project_folder();
        match &self.root {
            Some(root) if !near.join(RECEIPT).exists() => root.join(near),
            _ => near,
        }
    }
}

/// Each folder once, under the first of its names. Hosts share some, also through symlinks.
pub(crate) fn distinct(folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let is_new =
        |folder: &PathBuf| seen.insert(skills_disk::resolve(folder).unwrap_or(folder.clone()));
    folders.into_iter().map(past_dangling_link).filter(is_new).collect()
}

/// Git keeps a symlink to a folder of skills, but not that folder while it is empty.
fn past_dangling_link(folder: PathBuf) -> PathBuf {
    let target = fs::read_link(&folder).ok().filter(|_| !folder.exists());
    let real = target.and_then(|target| skills_disk::resolve(&folder.parent()?.join(target)).ok());
    real.unwrap_or(folder)
}
