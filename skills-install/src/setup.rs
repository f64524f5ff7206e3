//! What a program declares about its installs.

use std::path::{Path, PathBuf};

use skills_runtime::Catalog;

use crate::places::{self, Project};
use crate::target::{FindSources, beside_settings};
use crate::{Agent, Installer};

/// A catalog, with the hosts that a program adds and the earlier installs that it claims.
///
/// ```
/// # fn example(skills: &skills_runtime::Catalog) {
/// use skills_install::{Agent, Setup};
///
/// const HOSTS: &[Agent] = &[Agent::new("acme-ide", ".acme", ".config/acme")];
/// let setup = Setup::new(skills).take_over("acme deploy").agents(HOSTS);
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Setup {
    pub(crate) catalog: Catalog,
    agents: &'static [Agent],
    phrase: Option<&'static str>,
    find_sources: FindSources,
}

impl Setup {
    /// For `catalog`, with the hosts that this crate knows.
    pub const fn new(catalog: &Catalog) -> Self {
        Self { catalog: *catalog, agents: &[], phrase: None, find_sources: beside_settings }
    }

    /// For a program that reads trees, and so knows better which skills in a folder are one's source.
    #[doc(hidden)]
    pub const fn finding_sources(self, find_sources: FindSources) -> Self {
        Self { find_sources, ..self }
    }

    /// Adds these hosts. One with the name of a known host takes its place.
    pub const fn agents(self, agents: &'static [Agent]) -> Self {
        Self { agents, ..self }
    }

    /// See [`Installer::take_over`].
    pub const fn take_over(self, phrase: &'static str) -> Self {
        Self { phrase: Some(phrase), ..self }
    }

    /// An installer for the folder that holds an agent's skills.
    pub fn installer(&self, dir: impl Into<PathBuf>) -> Installer {
        let mut installer = Installer::new(&self.catalog, dir);
        installer.target.find_sources = self.find_sources;
        match self.phrase {
            Some(phrase) => installer.take_over(phrase),
            None => installer,
        }
    }

    pub(crate) fn all_agents(&self) -> impl Iterator<Item = Agent> {
        let added = self.agents;
        added.iter().copied().chain(Agent::all().filter(move |known| !added.contains(known)))
    }

    /// The hosts' folders that exist, in this project and then in the user's home.
    pub(crate) fn existing_folders(&self) -> [Vec<PathBuf>; 2] {
        let existing = |mut folders: Vec<PathBuf>| {
            folders.sort();
            folders.dedup();
            places::distinct(folders.into_iter().filter(|folder| folder.is_dir()))
        };
        let global = existing(self.all_agents().flat_map(|agent| agent.global_folder()).collect());
        let project = Project::here();
        let mut local = existing(
            self.all_agents()
                .flat_map(|agent| [project.folder(&agent), agent.project_folder()])
                .collect(),
        );
        let real = |folder: &Path| folder.canonicalize().ok();
        local.retain(|folder| global.iter().all(|other| real(other) != real(folder)));
        [local, global]
    }
}
