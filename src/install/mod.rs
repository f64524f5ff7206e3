//! Writes skills into an agent's folder, and never loses a file that it did not write.
//!
//! ```no_run
//! # fn set_up(skills: &skills_runtime::Catalog) -> skillbake::Result<()> {
//! for change in skillbake::install::Installer::new(skills, ".claude/skills").install(&[])? {
//!     println!("{change}");
//! }
//! # Ok(()) }
//! ```

mod receipt;

use std::fmt;
use std::path::PathBuf;

use skills_compiler::__private::did_you_mean;
use skills_runtime::Catalog;

use self::receipt::{Installed, Receipt};
use crate::folder::{self, Listing};
use crate::staging::Staging;
use crate::{Error, Result, pack, select};

/// What happens to one skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// It was not there.
    Install,
    /// It takes the place of what was there.
    Update,
    /// It is there already, byte for byte.
    Keep,
    /// It is taken away.
    Remove,
}

/// One skill and what happens to it. It displays as `install name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    skill: String,
    action: Action,
}

impl Change {
    /// The skill's name.
    pub fn skill(&self) -> &str {
        &self.skill
    }

    /// What happens to it.
    pub fn action(&self) -> Action {
        self.action
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.action {
            Action::Install => "install",
            Action::Update => "update",
            Action::Keep => "keep",
            Action::Remove => "remove",
        };
        write!(f, "{verb} {}", self.skill)
    }
}

/// What stands at a skill's place.
enum State {
    Absent,
    /// We installed it, and it is unedited.
    Ours(Listing),
    /// Replacing it would lose somebody's work, for this reason.
    Theirs(String),
}

/// Installs a catalog's skills into one folder, and keeps a receipt there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    catalog: Catalog,
    dir: PathBuf,
    force: bool,
    dry_run: bool,
}

impl Installer {
    /// An installer for the folder that holds an agent's skills, such as `.claude/skills`.
    pub fn new(catalog: &Catalog, dir: impl Into<PathBuf>) -> Self {
        Self { catalog: *catalog, dir: dir.into(), force: false, dry_run: false }
    }

    /// Whether to go ahead even where edits, or a skill from elsewhere, would be lost.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether to only say what would happen.
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Installs or updates the skills called `names` and those that they refer to; with no names, all.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or any of these skills is there edited or from elsewhere. Nothing at
    /// all is changed then.
    pub fn install(&self, names: &[&str]) -> Result<Vec<Change>> {
        let skills = match names {
            [] => self.catalog.skills().collect(),
            _ => select::with_siblings(
                &self.catalog,
                names
                    .iter()
                    .map(|name| select::find(&self.catalog, name))
                    .collect::<Result<_>>()?,
            ),
        };
        let staging = self.stage()?;
        let before = Receipt::read(&self.dir)?;
        let (mut receipt, mut changes, mut refusals) = (before.clone(), Vec::new(), Vec::new());
        for &skill in &skills {
            let (name, files) = (skill.name(), folder::listing_of(skill));
            let is_recorded = before
                .skills
                .get(name)
                .is_some_and(|installed| installed.catalog == self.catalog.name());
            let (action, previous) = match self.state(name, &before)? {
                State::Absent => (Action::Install, None),
                State::Ours(current) if current == files => (Action::Keep, None),
                State::Ours(current) => (Action::Update, Some(current)),
                State::Theirs(_) if self.force => (Action::Update, None),
                State::Theirs(_) if is_recorded && self.edits(name, &files)?.is_empty() => {
                    (Action::Keep, None)
                }
                State::Theirs(why) => {
                    refusals.push(format!("{name}: {why}"));
                    continue;
                }
            };
            let siblings = skill.siblings().map(str::to_owned).collect();
            receipt.skills.insert(
                name.into(),
                Installed { catalog: self.catalog.name().into(), siblings, files, previous },
            );
            changes.push(Change { skill: name.into(), action });
        }
        self.refuse(&refusals, "move those folders away, or pass --force to replace them")?;
        let Some(staging) = staging.filter(|_| {
            receipt != before || changes.iter().any(|change| change.action != Action::Keep)
        }) else {
            return Ok(changes);
        };

        let changed = || {
            skills
                .iter()
                .zip(&changes)
                .filter(|(_, change)| change.action != Action::Keep)
                .map(|(skill, _)| *skill)
        };
        changed().try_for_each(|skill| folder::write_skill(&staging.draft(skill.name()), skill))?;
        // Written first and naming both versions, it holds wherever the run is killed.
        receipt.write(&staging)?;
        changed().try_for_each(|skill| staging.publish(skill.name()))?;
        for skill in &skills {
            receipt
                .skills
                .entry(skill.name().into())
                .and_modify(|installed| installed.previous = None);
        }
        receipt.write(&staging)?;
        Ok(changes)
    }

    /// Removes the skills called `names`; with no names, all that this catalog installed.
    ///
    /// # Errors
    ///
    /// If one was not installed from this catalog, is edited, or is referred to by a skill that
    /// stays. Nothing at all is changed then. Even by force, only what the receipt names is removed.
    pub fn uninstall(&self, names: &[&str]) -> Result<Vec<Change>> {
        let staging = if self.dir.exists() { self.stage()? } else { None };
        let mut receipt = Receipt::read(&self.dir)?;
        // Many catalogs have the default name, so that alone does not make a skill ours.
        let is_ours = |name: &str, installed: &Installed| {
            installed.catalog == self.catalog.name()
                && (installed.catalog != "skills" || self.catalog.skill(name).is_some())
        };
        let mut names: Vec<String> = match names {
            [] => receipt
                .skills
                .iter()
                .filter(|(name, installed)| is_ours(name, installed))
                .map(|(name, _)| name.clone())
                .collect(),
            _ => names.iter().map(|name| name.to_string()).collect(),
        };
        names.sort();
        names.dedup();
        if let Some(name) = names.iter().find(|name| !receipt.skills.contains_key(*name)) {
            let help = did_you_mean(
                name,
                receipt.skills.keys().map(String::as_str),
                "if it is there, remove it by hand",
            );
            return Err(Error::new(format!(
                "skillbake did not install `{name}` in {}; {help}",
                self.dir.display()
            )));
        }
        let mut refusals = Vec::new();
        for name in names.iter().filter(|_| !self.force) {
            if let State::Theirs(why) = self.state(name, &receipt)? {
                refusals.push(format!("{name}: {why}"));
            }
            let staying = receipt
                .skills
                .iter()
                .filter(|(other, _)| !names.contains(other) && self.dir.join(other).exists());
            let needing = staying.filter(|(_, installed)| installed.siblings.contains(name));
            refusals.extend(
                needing.map(|(other, _)| format!("{name}: {other} stays, and refers to it")),
            );
        }
        self.refuse(&refusals, "pass --force to remove them all the same")?;
        if let Some(staging) = staging {
            for name in &names {
                staging.remove(name)?;
                receipt.skills.remove(name);
            }
            receipt.write(&staging)?;
        }
        Ok(names.into_iter().map(|skill| Change { skill, action: Action::Remove }).collect())
    }

    /// What a user may not expect after `changes`, one sentence each.
    pub(crate) fn warnings(&self, changes: &[Change]) -> Result<Vec<String>> {
        let written = changes.iter().filter(|change| change.action != Action::Remove);
        let skills = written.filter_map(|change| self.catalog.skill(&change.skill));
        let left = Receipt::read(&self.dir)?.skills.into_iter().filter(|(name, installed)| {
            installed.catalog == self.catalog.name()
                && self.catalog.skill(name).is_none()
                && changes.iter().all(|change| change.skill != *name)
                && self.dir.join(name).exists()
        });
        let left = left.map(|(name, _)| {
            format!("{name} stays installed, but is not in this catalog: if it was renamed or dropped, name it to `uninstall`")
        });
        Ok(skills.filter_map(pack::lacks_shared).chain(left).collect())
    }

    fn stage(&self) -> Result<Option<Staging>> {
        (!self.dry_run).then(|| Staging::open(&self.dir, "install")).transpose()
    }

    fn edits(&self, name: &str, files: &Listing) -> Result<Vec<folder::Difference>> {
        let mut edits = folder::differences(&self.dir.join(name), files)?;
        edits.retain(|difference| !difference.is_litter());
        Ok(edits)
    }

    fn state(&self, name: &str, receipt: &Receipt) -> Result<State> {
        let Ok(metadata) = self.dir.join(name).symlink_metadata() else { return Ok(State::Absent) };
        let installed = match receipt.skills.get(name).filter(|_| metadata.is_dir()) {
            None => {
                return Ok(State::Theirs(
                    "it is there already, and skillbake did not install it".into(),
                ));
            }
            Some(installed) if installed.catalog != self.catalog.name() => {
                return Ok(State::Theirs(format!(
                    "it was installed from the catalog `{}`",
                    installed.catalog
                )));
            }
            Some(installed) => installed,
        };
        let edits = self.edits(name, &installed.files)?;
        Ok(match &installed.previous {
            _ if edits.is_empty() => State::Ours(installed.files.clone()),
            Some(previous) if self.edits(name, previous)?.is_empty() => {
                State::Ours(previous.clone())
            }
            _ => State::Theirs(format!(
                "it was edited after it was installed ({})",
                folder::summarize(&edits)
            )),
        })
    }

    fn refuse(&self, refusals: &[String], help: &str) -> Result<()> {
        match refusals {
            [] => Ok(()),
            _ => Err(Error::new(format!(
                "nothing was changed in {}\n  {}\n{help}",
                self.dir.display(),
                refusals.join("\n  ")
            ))),
        }
    }
}
