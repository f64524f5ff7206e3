//! What a program declares about its installs.

use std::path::{Path, PathBuf};

use skills_runtime::Catalog;

use crate::places::{self, Project};
use crate::target::{FindSources, beside_settings};
use crate::{Agent, Installer};

const MAX_PHRASES: usize = 8;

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
    pub(crate) agents: &'static [Agent],
    phrases: [&'static str; MAX_PHRASES],
    /// It may be more than fit.
    phrase_count: usize,
    renames: &'static [(&'static str, &'static str)],
    #[cfg_attr(not(feature = "clap"), allow(dead_code))]
    pub(crate) is_global: bool,
    skips_edited: bool,
    find_sources: FindSources,
}

impl Setup {
    /// For `catalog`, with the hosts that this crate knows.
    pub const fn new(catalog: &Catalog) -> Self {
        Self {
            catalog: *catalog,
            agents: &[],
            phrases: [""; MAX_PHRASES],
            phrase_count: 0,
            renames: &[],
            is_global: false,
            skips_edited: false,
            find_sources: beside_settings,
        }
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

    /// See [`Installer::take_over`]. Each call adds a phrase. With more than 8, every install fails.
    pub const fn take_over(mut self, phrase: &'static str) -> Self {
        if self.phrase_count < MAX_PHRASES {
            self.phrases[self.phrase_count] = phrase;
        }
        self.phrase_count += 1;
        self
    }

    /// The earlier names of skills, each as `(earlier, current)`. See [`Installer::renamed`].
    pub const fn renamed(self, renames: &'static [(&'static str, &'static str)]) -> Self {
        Self { renames, ..self }
    }

    /// Has `install` work in the user's home, unless it is given `--project` or `--to`.
    pub const fn global_by_default(self) -> Self {
        Self { is_global: true, ..self }
    }

    /// Has `install` act as with `--skip-edited`. `--force` still replaces an edited skill.
    pub const fn skip_edited_by_default(self) -> Self {
        Self { skips_edited: true, ..self }
    }

    /// An installer for the folder that holds an agent's skills.
    pub fn installer(&self, dir: impl Into<PathBuf>) -> Installer {
        let mut installer = Installer::new(&self.catalog, dir);
        installer.target.find_sources = self.find_sources;
        installer.agents = self.agents;
        if self.phrase_count > MAX_PHRASES {
            installer.fault = Some(format!(
                "`take_over` was given {} phrases, and takes {MAX_PHRASES}",
                self.phrase_count
            ));
        }
        for phrase in self.phrases.iter().take(self.phrase_count) {
            installer = installer.take_over(phrase);
        }
        for (earlier, current) in self.renames {
            installer = installer.renamed(earlier, current);
        }
        installer.skip_edited(self.skips_edited)
    }

    pub(crate) fn all_agents(&self) -> impl Iterator<Item = Agent> {
        Agent::all_with(self.agents)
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
