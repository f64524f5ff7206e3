//! Installs into one folder, and uninstalls from it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use skills_core::near::did_you_mean;
use skills_disk::{Staging, select, skill};
use skills_runtime::__private::Provenance;
use skills_runtime::{Catalog, Skill};

use crate::origin::Origin;
use crate::owner::{Owner, Release};
use crate::plan::{Plan, Terms};
use crate::receipt::{Installed, Receipt};
use crate::state::Ownership;
use crate::{Action, Change, Error, ErrorKind, Result};

/// Installs a catalog's skills into one folder, and keeps a receipt there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    pub(crate) catalog: Catalog,
    pub(crate) terms: Terms,
    dry_run: bool,
    prune: bool,
}

impl Installer {
    /// An installer for the folder that holds an agent's skills, such as `.claude/skills`.
    pub fn new(catalog: &Catalog, dir: impl Into<PathBuf>) -> Self {
        let owner = Owner::new(catalog, || catalog.origin().map(Origin::of_crate));
        let terms = Terms { dir: dir.into(), owner, force: false, phrase: None };
        Self { catalog: *catalog, terms, dry_run: false, prune: false }
    }

    /// Names the tree of a catalog that was loaded from disk. Its repository, or else its folder,
    /// then tells it from other catalogs with the default name, as its crate does for an embedded one.
    pub fn loaded_from(mut self, tree: impl AsRef<Path>) -> Self {
        self.terms.owner = Owner::new(&self.catalog, || Some(Origin::of_folder(tree.as_ref())));
        self
    }

    /// The same for another folder.
    pub(crate) fn at(&self, dir: PathBuf) -> Self {
        Self { terms: Terms { dir, ..self.terms.clone() }, ..*self }
    }

    /// Whether to go ahead even where edits, a newer version or a skill from elsewhere would be lost.
    /// [`Change::lost_files`] names the files.
    pub fn force(mut self, force: bool) -> Self {
        self.terms.force = force;
        self
    }

    /// Declares that a copy without a receipt, whose SKILL.md holds `phrase`, is an earlier install
    /// of this program. It is replaced, and its files are [kept](Change::kept_in) where no host reads them.
    ///
    /// Choose words that every release of the skill has, and a stranger's skill of that name would not.
    pub fn take_over(mut self, phrase: &str) -> Self {
        self.terms.phrase = Some(phrase.into());
        self
    }

    /// Whether installing also removes the skills that have left the catalog. It spares one that is
    /// edited, that a newer version installed, or that a skill which stays refers to.
    pub fn prune(self, prune: bool) -> Self {
        Self { prune, ..self }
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
            names.iter().map(|name| select::skill(&self.catalog, name)).collect::<Result<_>>()?;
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

    /// Removes every skill that this catalog installed, but for a library's that another program needs.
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
            match names.iter().find(|name| self.record_of(name, receipt).is_none()) {
                None => Ok(names
                    .iter()
                    .filter_map(|name| self.record_of(name, receipt))
                    .map(str::to_owned)
                    .collect()),
                Some(name) => {
                    let help = did_you_mean(
                        name,
                        receipt.skills.keys().map(String::as_str),
                        "if it is there, remove it by hand",
                    );
                    let message = format!(
                        "this program did not install `{name}` in {}; {help}",
                        self.terms.dir.display()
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
        let (dir, receipt) = (&self.terms.dir, Receipt::read(&self.terms.dir)?);
        let skill_of = |change: &Change| {
            let recorded =
                || receipt.skills.get(&change.skill)?.skill(&change.skill, &self.catalog);
            self.catalog
                .skill(&change.skill)
                .or_else(recorded)
                .filter(|_| !matches!(change.action, Action::Remove | Action::Leave))
        };
        let versions = changes.iter().filter_map(|change| {
            let (name, newer) = (&change.skill, change.newer.as_ref()?);
            let ours = Provenance::of(skill_of(change)?).version?;
            Some(match change.action {
                Action::Keep => format!("{name} stays at version {newer}, which another program installed; this one has {ours}"),
                _ => format!("{name} goes back from version {newer} to {ours}"),
            })
        });
        let changed: HashSet<_> = changes.iter().map(Change::skill).collect();
        let left = receipt.skills.iter().filter(|(name, installed)| {
            installed.may_belong_to(&self.terms.owner)
                && installed.skill(name, &self.catalog).is_none()
                && !changed.contains(name.as_str())
                && dir.join(name).exists()
        });
        let left = left.map(|(name, _)| {
            format!("{name} stays installed, but is not in this catalog: if it was renamed or dropped, name it to `uninstall`")
        });
        let lacking = changes.iter().filter_map(skill_of).filter_map(skill::lacks_shared);
        Ok(lacking.chain(versions).chain(left).collect())
    }

    /// What the receipt calls the skill `name`, which may have a group before it.
    pub(crate) fn record_of<'a>(&self, name: &str, receipt: &'a Receipt) -> Option<&'a str> {
        let (bare, installed) = receipt.skills.get_key_value(name.rsplit(':').next()?)?;
        let name_of = |skill: Option<Skill>| skill.map(|skill| skill.name());
        let is_meant = || {
            name_of(self.catalog.skill(name))
                .is_some_and(|meant| name_of(installed.skill(bare, &self.catalog)) == Some(meant))
        };
        (bare == name || is_meant()).then_some(bare)
    }

    /// The names that the receipt has from this catalog.
    pub(crate) fn recorded<'a>(&self, receipt: &'a Receipt) -> impl Iterator<Item = &'a str> {
        let owner = &self.terms.owner;
        let is_ours = |(name, installed): &(&String, &Installed)| {
            installed.surely_belongs_to(owner)
                || (installed.may_belong_to(owner)
                    && installed.skill(name, &self.catalog).is_some())
        };
        receipt.skills.iter().filter(is_ours).map(|(name, _)| name.as_str())
    }

    /// Whether a newer version of one of the catalog's trees wrote this record.
    pub(crate) fn is_behind(&self, name: &str, installed: &Installed) -> bool {
        let is_older = |tree| installed.release.is_newer_than(&Release::of(tree));
        match installed.skill(name, &self.catalog) {
            Some(skill) => is_older(Provenance::of(skill)),
            None => Provenance::all(&self.catalog).any(is_older),
        }
    }

    fn write(&self, skills: &[Skill]) -> Result<Vec<Change>> {
        select::refuse_namesakes(skills.iter().copied())?;
        let staging = self.stage()?;
        let mut plan = Plan::new(&self.terms)?;
        skills.iter().try_for_each(|skill| plan.install(&self.catalog, *skill))?;
        if self.prune {
            plan.remove(&self.prunable(&plan)?)?;
        }
        plan.carry_out(staging, "move those folders away, or replace them by force")
    }

    fn prunable(&self, plan: &Plan) -> Result<BTreeSet<String>> {
        let (receipt, mut names) = (&plan.receipt, BTreeSet::new());
        let has_left = |name: &&str| self.catalog.skills().all(|skill| skill.bare_name() != *name);
        for name in self
            .recorded(receipt)
            .filter(|name| self.catalog.skill(name).is_none())
            .filter(has_left)
        {
            let ownership = self.terms.state(name, receipt, None)?.ownership;
            if matches!(ownership, Ownership::Absent | Ownership::Ours)
                && !self.is_behind(name, &receipt.skills[name])
            {
                names.insert(name.to_owned());
            }
        }
        // A skill that is spared may refer to another.
        while let needed @ [_, ..] = &plan.needs(&names)[..] {
            needed.iter().for_each(|(name, _)| _ = names.remove(name));
        }
        Ok(names)
    }

    fn remove(
        &self,
        choose: impl FnOnce(&Receipt) -> Result<BTreeSet<String>>,
    ) -> Result<Vec<Change>> {
        let staging = if self.terms.dir.exists() { self.stage()? } else { None };
        let mut plan = Plan::new(&self.terms)?;
        plan.remove(&choose(&plan.receipt)?)?;
        plan.carry_out(staging, "keep them, or remove them by force")
    }

    fn stage(&self) -> Result<Option<Staging>> {
        (!self.dry_run).then(|| Staging::open(&self.terms.dir, "install")).transpose()
    }
}
