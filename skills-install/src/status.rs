//! Whether installed skills are still those of the program.

use std::collections::BTreeSet;
use std::fmt;

use skills_disk::listing::{self, Listing};
use skills_runtime::__private::Provenance;
use skills_runtime::Skill;

use crate::owner::Release;
use crate::receipt::Receipt;
use crate::state::Ownership;
use crate::{Installer, Result, takeover};

/// How an installed skill stands to the catalog's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// It is the catalog's, apart from line ends.
    Current,
    /// It is unedited, but the catalog has another version or has dropped it, or it lacks a file.
    Stale,
    /// It was edited after it was installed.
    Edited,
    /// It is not there.
    Missing,
    /// Something that this catalog did not install is in its place.
    Foreign,
    /// It is unedited, and a newer version than the catalog's.
    Newer,
}

impl Condition {
    pub(crate) fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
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
        write!(f, "{} {}", self.condition.word(), self.skill)
    }
}

impl Installer {
    /// Each skill of the catalog, and each that it installed here and has dropped since, by name.
    ///
    /// # Errors
    ///
    /// If the folder or its receipt cannot be read.
    pub fn status(&self) -> Result<Vec<Status>> {
        let receipt = Receipt::read(&self.target.dir)?;
        let recorded = self.recorded(&receipt).filter(|name| self.target.dir.join(name).exists());
        let names: BTreeSet<&str> = recorded
            .chain(self.catalog.skills().map(|skill| -> &str { skill.bare_name() }))
            .collect();
        let copies = self.old_copies(&Vec::from_iter(self.catalog.skills()), false)?;
        let status = |name: &str| {
            let copy = copies
                .iter()
                .filter(|copy| copy.is_ours && copy.skill.bare_name() == name)
                .max_by_key(|copy| copy.is_edited);
            let condition = match (self.condition(name, &receipt)?, copy) {
                (Condition::Current | Condition::Missing, Some(copy)) if copy.is_edited => {
                    Condition::Edited
                }
                (Condition::Current | Condition::Missing, Some(_)) => Condition::Stale,
                (condition, _) => condition,
            };
            Ok(Status { skill: name.into(), condition })
        };
        names.into_iter().map(status).collect()
    }

    /// The status of the skills that are `meant`, or with none of all. A namesake in the place of one is foreign.
    #[cfg(feature = "clap")]
    pub(crate) fn status_of(&self, meant: &[Skill]) -> Result<Vec<Status>> {
        let mut all = self.status()?;
        if meant.is_empty() {
            return Ok(all);
        }
        let receipt = Receipt::read(&self.target.dir)?;
        all.retain(|status| meant.iter().any(|skill| skill.bare_name() == status.skill));
        for status in all.iter_mut().filter(|status| status.condition != Condition::Missing) {
            let mut of_this_name = meant.iter().filter(|skill| skill.bare_name() == status.skill);
            let record = receipt.skills.get(&status.skill);
            if record.is_some_and(|record| of_this_name.all(|skill| record.is_namesake_of(*skill)))
            {
                status.condition = Condition::Foreign;
            }
        }
        Ok(all)
    }

    fn condition(&self, name: &str, receipt: &Receipt) -> Result<Condition> {
        let recorded = || receipt.skills.get(name)?.skill(name, &self.catalog);
        let skill = self
            .catalog
            .skill(name)
            .or_else(recorded)
            .or_else(|| self.catalog.namesakes(name).next());
        let release = skill.map(|skill| Release::of(Provenance::of(skill)));
        let state = self.target.state(name, receipt, release.as_ref())?;
        let files = skill.map_or_else(Listing::new, listing::listing_of);
        let is_behind = || receipt.skills.get(name).is_some_and(|old| self.is_behind(name, old));
        Ok(match state.ownership {
            _ if skill.is_some() && state.holds(&files) => Condition::Current,
            Ownership::Absent => Condition::Missing,
            _ if skill
                .zip(receipt.skills.get(name))
                .is_some_and(|(skill, old)| old.is_namesake_of(skill)) =>
            {
                Condition::Foreign
            }
            Ownership::Ours if is_behind() => Condition::Newer,
            Ownership::Edited(_) => Condition::Edited,
            _ if state.objection(&files).is_none() => Condition::Stale,
            _ if takeover::is_earlier_install(&state, &self.target.phrases) => Condition::Stale,
            _ => Condition::Foreign,
        })
    }

    /// Whether installing again would update a skill that this catalog installed here. It reads only
    /// the receipt, and is false if that cannot be read.
    pub fn is_stale(&self) -> bool {
        Receipt::read(&self.target.dir).is_ok_and(|receipt| !self.stale(&receipt).is_empty())
    }

    /// The skills whose records differ from the catalog's, and are not newer.
    pub(crate) fn stale(&self, receipt: &Receipt) -> Vec<Skill> {
        let is_stale = |skill: &Skill| {
            let name = skill.bare_name();
            let installed = &receipt.skills[skill.bare_name()];
            (installed.previous.is_some() || listing::listing_of(*skill) != installed.files)
                && !self.is_behind(name, installed)
                && self.target.dir.join(name).exists()
        };
        self.recorded(receipt)
            .filter_map(|name| receipt.skills[name].skill(name, &self.catalog))
            .filter(is_stale)
            .collect()
    }

    /// Whether it has installed here. With `or_copied`, a copy that it would adopt or take over counts.
    #[cfg(feature = "clap")]
    pub(crate) fn is_installed(&self, or_copied: bool) -> Result<bool> {
        let dir = &self.target.dir;
        let has_any = || self.catalog.skills().any(|skill| self.has_folder(skill.bare_name()));
        let receipt = match Receipt::read(dir) {
            // It is somebody else's trouble.
            Err(_) if !has_any() => return Ok(false),
            receipt => receipt?,
        };
        let has_old_copy = || {
            Ok(self
                .old_copies(&Vec::from_iter(self.catalog.skills()), true)?
                .iter()
                .any(|copy| copy.is_ours))
        };
        if self.recorded(&receipt).next().is_some()
            || (or_copied && !self.copied(&receipt).is_empty())
        {
            Ok(true)
        } else {
            has_old_copy()
        }
    }

    /// The skills that are here without a receipt, and that it would adopt or take over.
    #[cfg(feature = "clap")]
    pub(crate) fn copied(&self, receipt: &Receipt) -> Vec<Skill> {
        let sources = self.target.sources(receipt);
        let is_copy = |name: &str| {
            self.has_folder(name)
                && !sources.contains(name)
                && !receipt.skills.contains_key(name)
                && matches!(
                    self.condition(name, receipt),
                    Ok(Condition::Current | Condition::Stale)
                )
        };
        self.catalog.skills().filter(|skill| is_copy(skill.bare_name())).collect()
    }

    #[cfg(feature = "clap")]
    fn has_folder(&self, name: &str) -> bool {
        let folder = self.target.dir.join(name);
        !folder.is_symlink() && folder.join(skills_core::ENTRY).is_file()
    }

    /// How many of the catalog's skills are here once these `changes` are made.
    #[cfg(feature = "clap")]
    pub(crate) fn count_after(&self, changes: &[crate::Change]) -> Result<usize> {
        let receipt = Receipt::read(&self.target.dir)?;
        let mut names: BTreeSet<_> =
            self.recorded(&receipt).filter(|name| self.target.dir.join(name).exists()).collect();
        for change in changes
            .iter()
            .filter(|change| change.old_folder().is_none_or(|dir| dir == self.target.dir))
        {
            match change.action() {
                crate::Action::Remove => _ = names.remove(change.skill()),
                crate::Action::Leave => {}
                _ => _ = names.insert(change.skill()),
            }
        }
        Ok(names.len())
    }
}
