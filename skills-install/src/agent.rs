//! Where each host looks for skills.

use std::path::PathBuf;
use std::{env, fmt};

use skills_core::hosts::{Folders, HOSTS, Host};

use crate::{Error, ErrorKind, Result};

/// A host that loads skills from a folder. It displays as its [name](Self::name).
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    host: &'static Host,
    folders: Folders,
}

impl Agent {
    /// Every such host.
    pub fn all() -> impl Iterator<Item = Self> {
        HOSTS.iter().filter_map(|host| Some(Self { host, folders: host.folders? }))
    }

    /// The host with this name or alias, such as `claude-code`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|agent| agent.name() == name || agent.aliases().contains(&name))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.host.id
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.host.aliases
    }

    /// Its folder of skills, relative to a project.
    pub fn project_folder(&self) -> PathBuf {
        [self.folders.project, "skills"].iter().collect()
    }

    /// Its folder of skills for all of the user's projects, wherever its own variable has moved it.
    ///
    /// # Errors
    ///
    /// If the user has no home folder.
    pub fn global_folder(&self) -> Result<PathBuf> {
        let moved = self.folders.variable.and_then(|(name, below)| {
            Some(PathBuf::from(env::var_os(name).filter(|path| !path.is_empty())?).join(below))
        });
        let base = moved.or_else(|| Some(env::home_dir()?.join(self.folders.home)));
        base.map(|base| base.join("skills"))
            .ok_or_else(|| Error::new(ErrorKind::NoHome, "this user has no home folder"))
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Agent {}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
