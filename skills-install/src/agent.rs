//! Where each host looks for skills.

use std::path::PathBuf;
use std::{env, fmt};

use skills_core::hosts::{Folders, HOSTS};

use crate::{Error, ErrorKind, Result};

/// A host that loads skills from a folder. It displays as its [name](Self::name).
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    name: &'static str,
    aliases: &'static [&'static str],
    folders: Folders,
}

impl Agent {
    /// A host that this crate does not know, for [`Setup::agents`](crate::Setup::agents). It reads
    /// `<project>/skills` in a project, and `~/<home>/skills`.
    pub const fn new(name: &'static str, project: &'static str, home: &'static str) -> Self {
        Self { name, aliases: &[], folders: Folders::new(project, home) }
    }

    /// With an environment variable whose value, if it is set, takes the place of `~/<home>`.
    #[must_use]
    pub const fn moved_by(mut self, variable: &'static str) -> Self {
        self.folders.variable = Some((variable, ""));
        self
    }

    /// Every host that this crate knows.
    pub fn all() -> impl Iterator<Item = Self> {
        HOSTS.iter().filter_map(|host| {
            Some(Self { name: host.id, aliases: host.aliases, folders: host.folders? })
        })
    }

    /// `added`, and the known hosts whose place none of them takes.
    pub(crate) fn all_with(added: &'static [Self]) -> impl Iterator<Item = Self> {
        added.iter().copied().chain(Self::all().filter(move |known| !added.contains(known)))
    }

    /// The host with this name or alias, such as `claude-code`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|agent| agent.is_called(name))
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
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
        self.home()
            .map(|base| base.join("skills"))
            .ok_or_else(|| Error::new(ErrorKind::NoHome, "this user has no home folder"))
    }

    /// Whether it has made its own folder in the user's home.
    pub fn is_in_use(&self) -> bool {
        let own = if self.folders.sign.is_some() { self.sign() } else { self.home() };
        own.is_some_and(|folder| folder.is_dir())
    }

    /// A second folder of skills in the user's home that it reads.
    pub(crate) fn other_folder(&self) -> Option<PathBuf> {
        Some(self.sign().filter(|_| self.folders.reads_sign)?.join("skills"))
    }

    fn home(&self) -> Option<PathBuf> {
        in_home(self.folders.home, self.folders.variable)
    }

    fn sign(&self) -> Option<PathBuf> {
        in_home(self.folders.sign?, self.folders.sign_variable)
    }
}

/// The `folder` of the user's home, or where a `variable` has moved it.
fn in_home(folder: &str, variable: Option<(&str, &str)>) -> Option<PathBuf> {
    let moved = variable.and_then(|(name, below)| {
        Some(PathBuf::from(env::var_os(name).filter(|path| !path.is_empty())?).join(below))
    });
    moved.or_else(|| Some(env::home_dir()?.join(folder)))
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
