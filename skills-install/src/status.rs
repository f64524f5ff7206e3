//! Whether installed skills are still those of the program.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use skills_disk::listing;
use skills_runtime::Catalog;

use crate::receipt::Receipt;
use crate::state::{Standing, State};
use crate::{Agent, Installer, Result};

/// How an installed skill stands to the catalog's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// It is the catalog's, byte for byte.
    Current,
    /// It is unedited, but the catalog has another version, or has dropped it.
    Stale,
    /// It was edited after it was installed.
    Edited,
    /// It is not there.
    Missing,
    /// Something that this catalog did not install is in its place.
    Foreign,
}

/// One skill and its condition. It displays as `stale name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    skill: String,
    condition: Condition,
}

impl Status {
    /// The skill's name.
    pub fn skill(&self) -> &str {
        &self.skill
    }

    /// Its condition.
    pub fn condition(&self) -> Condition {
        self.condition
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", format!("{:?}", self.condition).to_lowercase(), self.skill)
    }
}

impl Installer {
    /// Each skill of the catalog, and each that it installed here and has dropped since, by name.
    ///
    /// # Errors
    ///
    /// If the folder or its receipt cannot be read.
    pub fn status(&self) -> Result<Vec<Status>> {
        let receipt = Receipt::read(&self.dir)?;
        let recorded = self.recorded(&receipt).filter(|name| self.dir.join(name).exists());
        let names: BTreeSet<&str> =
            recorded.chain(self.catalog.skills().map(|skill| -> &str { skill.name() })).collect();
        let status = |name: &str| {
            let state = State::read(&self.dir, name, &receipt, &self.owner)?;
            let condition = match state.standing {
                _ if self
                    .catalog
                    .skill(name)
                    .is_some_and(|skill| state.holds(&listing::listing_of(skill))) =>
                {
                    Condition::Current
                }
                Standing::Absent => Condition::Missing,
                Standing::Ours => Condition::Stale,
                Standing::Edited(_) => Condition::Edited,
                Standing::Foreign(_) => Condition::Foreign,
            };
            Ok(Status { skill: name.into(), condition })
        };
        names.into_iter().map(status).collect()
    }

    /// Whether installing again would update a skill that this catalog installed here. It reads only
    /// the receipt, and is false if that cannot be read.
    pub fn is_stale(&self) -> bool {
        let Ok(receipt) = Receipt::read(&self.dir) else { return false };
        let is_old = |name: &str| {
            self.catalog
                .skill(name)
                .is_some_and(|skill| listing::listing_of(skill) != receipt.skills[name].files)
        };
        self.recorded(&receipt).any(|name| is_old(name) && self.dir.join(name).exists())
    }
}

/// `installer` for each host's folder, in this project or global, that it has installed into.
pub(crate) fn in_known_folders(installer: Installer) -> impl Iterator<Item = Installer> {
    let folders = Agent::all()
        .flat_map(|agent| [Some(agent.project_folder()), agent.global_folder().ok()])
        .flatten();
    let mut seen = BTreeSet::new();
    folders
        .filter(move |folder| folder.canonicalize().is_ok_and(|real| seen.insert(real)))
        .filter_map(move |dir| {
            let mut installer = installer.clone();
            installer.dir = dir;
            Receipt::read(&installer.dir)
                .is_ok_and(|receipt| installer.recorded(&receipt).next().is_some())
                .then_some(installer)
        })
}

/// The hosts' folders, in the working folder or global, whose copies of `catalog`'s skills
/// [are stale](Installer::is_stale). It is cheap enough for every start of a program.
pub fn stale_folders(catalog: &Catalog) -> Vec<PathBuf> {
    in_known_folders(Installer::new(catalog, ""))
        .filter(Installer::is_stale)
        .map(|installer| installer.dir)
        .collect()
}
