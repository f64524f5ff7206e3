//! Plans a run, refuses one that would lose work, and carries it out.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use skills_core::near::did_you_mean;
use skills_disk::listing::{self, Listing};
use skills_disk::{Staging, skill};
use skills_runtime::{Catalog, Skill};

use crate::origin::Origin;
use crate::receipt::{Installed, Receipt};
use crate::state::{Owner, Standing, State};
use crate::{Action, Change, Error, ErrorKind, Result};

/// Installs a catalog's skills into one folder, and keeps a receipt there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    pub(crate) catalog: Catalog,
    pub(crate) dir: PathBuf,
    pub(crate) owner: Owner,
    force: bool,
    dry_run: bool,
}

impl Installer {
    /// An installer for the folder that holds an agent's skills, such as `.claude/skills`.
    pub fn new(catalog: &Catalog, dir: impl Into<PathBuf>) -> Self {
        let owner = Owner::new(catalog.name(), || catalog.origin().map(Origin::of_crate));
        Self { catalog: *catalog, dir: dir.into(), owner, force: false, dry_run: false }
    }

    /// Names the tree of a catalog that was loaded from disk. Its repository, or else its folder,
    /// then tells it from other catalogs with the default name, as its crate does for an embedded one.
    pub fn loaded_from(self, tree: impl AsRef<Path>) -> Self {
        Self {
            owner: Owner::new(self.catalog.name(), || Some(Origin::of_folder(tree.as_ref()))),
            ..self
        }
    }

    /// Whether to go ahead even where edits, or a skill from elsewhere, would be lost.
    /// [`Change::lost_files`] names them.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether to only say what would happen.
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// [`install_only`](Self::install_only), or with no names [`install_all`](Self::install_all).
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn install(&self, names: &[&str]) -> Result<Vec<Change>> {
        if names.is_empty() { self.install_all() } else { self.install_only(names) }
    }

    /// Installs or updates every skill.
    ///
    /// # Errors
    ///
    /// If any of them is there edited or from elsewhere. Nothing at all is changed then.
    pub fn install_all(&self) -> Result<Vec<Change>> {
        self.write(&self.catalog.skills().collect::<Vec<_>>())
    }

    /// Installs or updates the skills called `names`, and those that they refer to. No names is no skills.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or any of these skills is there edited or from elsewhere. Nothing at
    /// all is changed then.
    pub fn install_only(&self, names: &[&str]) -> Result<Vec<Change>> {
        let named =
            names.iter().map(|name| skill::find(&self.catalog, name)).collect::<Result<_>>()?;
        self.write(&self.catalog.with_siblings(named))
    }

    /// [`uninstall_only`](Self::uninstall_only), or **with no names** [`uninstall_all`](Self::uninstall_all).
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn uninstall(&self, names: &[&str]) -> Result<Vec<Change>> {
        if names.is_empty() { self.uninstall_all() } else { self.uninstall_only(names) }
    }

    /// Removes every skill that this catalog installed.
    ///
    /// # Errors
    ///
    /// If one is edited, or is referred to by a skill that stays. Nothing at all is changed then.
    pub fn uninstall_all(&self) -> Result<Vec<Change>> {
        self.remove(|receipt| Ok(self.recorded(receipt).map(str::to_owned).collect()))
    }

    /// Removes the skills called `names`. No names is no skills.
    ///
    /// # Errors
    ///
    /// If one was not installed from this catalog, is edited, or is referred to by a skill that
    /// stays. Nothing at all is changed then. Even by force, only what the receipt names is removed.
    pub fn uninstall_only(&self, names: &[&str]) -> Result<Vec<Change>> {
        self.remove(|receipt| {
            match names.iter().find(|name| !receipt.skills.contains_key(**name)) {
                None => Ok(names.iter().map(|name| name.to_string()).collect()),
                Some(name) => {
                    let help = did_you_mean(
                        name,
                        receipt.skills.keys().map(String::as_str),
                        "if it is there, remove it by hand",
                    );
                    let message = format!(
                        "skillbake did not install `{name}` in {}; {help}",
                        self.dir.display()
                    );
                    Err(Error::new(ErrorKind::UnknownSkill, message))
                }
            }
        })
    }

    /// What a user may not expect after `changes`, one sentence each.
    ///
    /// # Errors
    ///
    /// If the receipt cannot be read.
    pub fn warnings(&self, changes: &[Change]) -> Result<Vec<String>> {
        let written = changes.iter().filter(|change| change.action != Action::Remove);
        let skills = written.filter_map(|change| self.catalog.skill(&change.skill));
        let changed: HashSet<_> = changes.iter().map(Change::skill).collect();
        let left = Receipt::read(&self.dir)?.skills.into_iter().filter(|(name, installed)| {
            self.owner.may_own(installed)
                && self.catalog.skill(name).is_none()
                && !changed.contains(name.as_str())
                && self.dir.join(name).exists()
        });
        let left = left.map(|(name, _)| {
            format!("{name} stays installed, but is not in this catalog: if it was renamed or dropped, name it to `uninstall`")
        });
        Ok(skills.filter_map(skill::lacks_shared).chain(left).collect())
    }

    /// The names that the receipt has from this catalog.
    pub(crate) fn recorded<'a>(&self, receipt: &'a Receipt) -> impl Iterator<Item = &'a str> {
        let is_ours = |(name, installed): &(&String, &Installed)| {
            self.owner.surely_owns(installed)
                || (self.owner.may_own(installed) && self.catalog.skill(name).is_some())
        };
        receipt.skills.iter().filter(is_ours).map(|(name, _)| name.as_str())
    }

    fn write(&self, skills: &[Skill]) -> Result<Vec<Change>> {
        let staging = self.stage()?;
        let before = Receipt::read(&self.dir)?;
        let (mut receipt, mut changes, mut refusals) = (before.clone(), Vec::new(), Vec::new());
        let mut replaced: Vec<(Skill, Listing)> = Vec::new();
        for &skill in skills {
            let (name, files) = (skill.name(), listing::listing_of(skill));
            let state = State::read(&self.dir, name, &before, &self.owner)?;
            let action = match (&state.standing, state.objection()) {
                (Standing::Absent, _) => Action::Install,
                (Standing::Ours | Standing::Edited(_), _) if state.holds(&files) => Action::Keep,
                (_, Some(why)) if !self.force => {
                    refusals.push(format!("{name}: {why}"));
                    continue;
                }
                _ => Action::Update,
            };
            changes.push(Change { skill: name.into(), action, lost: state.lost(name, &files) });
            let installed = Installed {
                catalog: self.owner.name.into(),
                origin: self.owner.origin.clone(),
                siblings: skill.siblings().map(str::to_owned).collect(),
                previous: state.unedited().filter(|_| action == Action::Update),
                files,
            };
            receipt.skills.insert(name.into(), installed);
            replaced.extend((action != Action::Keep).then_some((skill, state.found)));
        }
        self.refuse(&refusals, "move those folders away, or replace them by force")?;
        let Some(staging) = staging.filter(|_| receipt != before || !replaced.is_empty()) else {
            return Ok(changes);
        };

        replaced
            .iter()
            .try_for_each(|(skill, _)| skill::write(&staging.draft(skill.name()), *skill))?;
        // Written first and naming both versions, it holds wherever the run is killed.
        receipt.write(&staging)?;
        for (skill, found) in &replaced {
            staging.replace(skill.name(), found)?;
            receipt
                .skills
                .entry(skill.name().into())
                .and_modify(|installed| installed.previous = None);
        }
        receipt.write(&staging)?;
        staging.finish().map(|()| changes)
    }

    fn remove(
        &self,
        choose: impl FnOnce(&Receipt) -> Result<BTreeSet<String>>,
    ) -> Result<Vec<Change>> {
        let staging = if self.dir.exists() { self.stage()? } else { None };
        let mut receipt = Receipt::read(&self.dir)?;
        let names = choose(&receipt)?;
        let (mut changes, mut found, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for name in &names {
            let state = State::read(&self.dir, name, &receipt, &self.owner)?;
            refusals.extend(state.objection().map(|why| format!("{name}: {why}")));
            changes.push(Change {
                skill: name.clone(),
                action: Action::Remove,
                lost: state.lost(name, &Listing::new()),
            });
            found.push(state.found);
        }
        let staying = receipt
            .skills
            .iter()
            .filter(|(other, _)| !names.contains(*other) && self.dir.join(other).exists());
        for (other, installed) in staying {
            let needed = installed.siblings.iter().filter(|name| names.contains(*name));
            refusals.extend(needed.map(|name| format!("{name}: {other} stays, and refers to it")));
        }
        if !self.force {
            self.refuse(&refusals, "keep them, or remove them by force")?;
        }
        let Some(staging) = staging else { return Ok(changes) };
        for (name, found) in names.iter().zip(&found) {
            staging.remove(name, found)?;
            receipt.skills.remove(name);
        }
        receipt.write(&staging)?;
        staging.finish().map(|()| changes)
    }

    fn stage(&self) -> Result<Option<Staging>> {
        (!self.dry_run).then(|| Staging::open(&self.dir, "install")).transpose()
    }

    fn refuse(&self, refusals: &[String], help: &str) -> Result<()> {
        if refusals.is_empty() {
            return Ok(());
        }
        let message = format!(
            "nothing was changed in {}\n  {}\n{help}",
            self.dir.display(),
            refusals.join("\n  ")
        );
        Err(Error::new(ErrorKind::WouldLoseWork, message))
    }
}
