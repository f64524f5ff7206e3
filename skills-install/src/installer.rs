//! Installs into one folder.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use skills_core::SkillId;
use skills_disk::{Staging, select, skill};
use skills_runtime::__private::Provenance;
use skills_runtime::{Catalog, Skill};

use crate::origin::Origin;
use crate::owner::{Owner, Release};
use crate::plan::Plan;
use crate::receipt::{Installed, Receipt};
use crate::state::Ownership;
use crate::takeover::OldCopy;
use crate::target::{Target, beside_settings};
use crate::wanted::Offer;
use crate::{Action, Agent, Change, Error, ErrorKind, Result};

/// Installs a catalog's skills into one folder, and keeps a receipt there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    pub(crate) catalog: Catalog,
    pub(crate) target: Target,
    dry_run: bool,
    prune: bool,
    /// The hosts that the program adds.
    pub(crate) agents: &'static [Agent],
    /// Each earlier name of a skill, and its current one.
    pub(crate) renames: Vec<(String, String)>,
    /// What the program has declared wrongly.
    pub(crate) fault: Option<String>,
    /// The canonical folder of a catalog that was loaded from disk.
    pub(crate) tree: Option<PathBuf>,
}

impl Installer {
    /// An installer for the folder that holds an agent's skills, such as `.claude/skills`.
    pub fn new(catalog: &Catalog, dir: impl Into<PathBuf>) -> Self {
        let owner = Owner::new(catalog, || catalog.origin().map(Origin::of_crate));
        let target = Target {
            dir: dir.into(),
            owner,
            force: false,
            skips_edited: false,
            phrases: Vec::new(),
            find_sources: beside_settings,
        };
        Self {
            catalog: *catalog,
            target,
            dry_run: false,
            prune: false,
            agents: &[],
            renames: Vec::new(),
            fault: None,
            tree: None,
        }
    }

    /// Names the tree of a catalog that was loaded from disk. Its repository, or else its folder,
    /// then tells it from other catalogs with the default name, as its crate does for an embedded one.
    pub fn loaded_from(mut self, tree: impl AsRef<Path>) -> Self {
        self.target.owner = Owner::new(&self.catalog, || Some(Origin::of_folder(tree.as_ref())));
        self.tree = tree.as_ref().canonicalize().ok();
        self
    }

    /// The same for another folder.
    pub(crate) fn at(&self, dir: PathBuf) -> Self {
        Self { target: Target { dir, ..self.target.clone() }, ..self.clone() }
    }

    /// Whether to go ahead even where edits, a newer version or a skill from elsewhere would be lost.
    /// [`Change::lost_files`] names the files.
    pub fn force(mut self, force: bool) -> Self {
        self.target.force = force;
        self
    }

    /// Declares that a copy without a receipt, whose SKILL.md holds `phrase`, is an earlier install
    /// of this program. It is replaced, and its files are [kept](Change::kept_in) where no host reads them.
    ///
    /// Choose words that every release of the skill has, and a stranger's skill of that name would not.
    /// Each call adds a phrase.
    pub fn take_over(mut self, phrase: &str) -> Self {
        self.target.phrases.push(phrase.into());
        self
    }

    /// Declares that the skill `current` was once called `earlier`. Installing it removes a copy of that name
    /// which is in the receipt or has [a phrase](Self::take_over). If these are no such names, every install fails.
    pub fn renamed(mut self, earlier: &str, current: &str) -> Self {
        let has = |name: &str| self.catalog.skills().any(|skill| skill.bare_name() == name);
        if skills_core::name_fault(earlier).is_some() || has(earlier) || !has(current) {
            self.fault = Some(format!(
                "`renamed` takes a name that no skill has any longer, and then a skill's name, but was given `{earlier}` and `{current}`"
            ));
        } else {
            self.renames.push((earlier.into(), current.into()));
        }
        self
    }

    /// Whether to leave an edited skill as it is and go on with the others, where it would otherwise refuse.
    pub fn skip_edited(mut self, skip_edited: bool) -> Self {
        self.target.skips_edited = skip_edited;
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
        let mut offer = Offer::default();
        let groups = self.pack_groups();
        if groups.is_empty() {
            offer.add(&self.catalog, self.catalog.skills().collect(), None);
        }
        for group in &groups {
            offer.add(&self.catalog, self.catalog.skills().collect(), Some(group));
        }
        self.write(&offer)
    }

    /// Installs or updates the skills called `names`, and those that they refer to. No names is no skills.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or any of these skills is there edited or from elsewhere. Nothing at
    /// all is changed then.
    pub fn install_only(&self, names: &[&str]) -> Result<Vec<Change>> {
        self.install_some(names, &[])
    }

    /// The same for the members of some `groups` too.
    pub(crate) fn install_some(&self, names: &[&str], groups: &[String]) -> Result<Vec<Change>> {
        self.write(&self.offer(names, groups)?)
    }

    pub(crate) fn offer(&self, names: &[&str], groups: &[String]) -> Result<Offer> {
        let mut offer = Offer::default();
        let named =
            names.iter().map(|name| select::skill(&self.catalog, name)).collect::<Result<_>>()?;
        offer.add(&self.catalog, named, None);
        for group in groups {
            offer.add(
                &self.catalog,
                self.catalog.members(std::slice::from_ref(group)),
                Some(group),
            );
        }
        Ok(offer)
    }

    /// The skills that the folder has, those that they refer to, and the members of the groups that were installed.
    #[cfg(feature = "clap")]
    pub(crate) fn update_offer(&self) -> Result<Offer> {
        let receipt = Receipt::read(&self.target.dir)?;
        let mut by_name = Vec::new();
        let mut groups = BTreeSet::new();
        for name in self.recorded(&receipt) {
            let installed = &receipt.skills[name];
            groups.extend(&installed.wanted.groups);
            if installed.wanted.is_by_name() && self.target.dir.join(name).exists() {
                by_name.extend(installed.skill(name, &self.catalog));
            }
        }
        let all = Vec::from_iter(self.catalog.skills());
        let copies = self.old_copies(&all, true)?;
        for copy in copies.iter().filter(|copy| copy.is_ours) {
            groups.extend(&copy.wanted.groups);
            by_name.extend(copy.wanted.is_by_name().then_some(copy.skill));
        }
        by_name.extend(self.copied(&receipt));
        let mut offer = Offer::default();
        offer.add(&self.catalog, by_name, None);
        let pack_groups = self.pack_groups();
        for group in groups {
            let is_whole_pack = pack_groups.contains(group);
            // A pack knows no other group of a skill than its home.
            let is_member = |skill: &Skill| {
                is_whole_pack
                    || skill.id().group == Some(group)
                    || skill.groups().any(|own| own == group)
            };
            let members = all.iter().copied().filter(is_member).collect();
            offer.add(&self.catalog, members, Some(group));
        }
        // A skill that has left its group is still there to be updated.
        for name in self.recorded(&receipt).filter(|name| self.target.dir.join(name).exists()) {
            let installed = &receipt.skills[name];
            if let Some(skill) = installed
                .skill(name, &self.catalog)
                .filter(|skill| !offer.0.contains_key(skill.name()))
            {
                offer.add(
                    &self.catalog,
                    vec![skill],
                    installed.wanted.groups.first().map(String::as_str),
                );
            }
        }
        Ok(offer)
    }

    /// A pack of some groups stands for those alone, and spares the catalog's others.
    pub(crate) fn pack_groups(&self) -> Vec<String> {
        Provenance::of_lead(&self.catalog).pack_groups().map(str::to_owned).collect()
    }

    /// What a user may not expect after `changes`, one sentence each.
    ///
    /// # Errors
    ///
    /// If the receipt cannot be read.
    pub fn warnings(&self, changes: &[Change]) -> Result<Vec<String>> {
        let dir = &self.target.dir;
        let receipt = Receipt::read(&self.target.dir)?;
        let skill_of = |change: &Change| {
            let recorded =
                || receipt.skills.get(&change.skill)?.skill(&change.skill, &self.catalog);
            self.catalog
                .skill(&change.skill)
                .or_else(recorded)
                .filter(|_| !matches!(change.action, Action::Remove | Action::Leave))
        };
        let versions = changes.iter().filter_map(|change| {
            let name = &change.skill;
            let newer = change.newer.as_ref()?;
            let ours = Provenance::of(skill_of(change)?).version?;
            Some(match change.action {
                Action::Keep => format!("{name} stays at version {newer}, which another program installed; this one has {ours}"),
                _ => format!("{name} goes back from version {newer} to {ours}"),
            })
        });
        let changed: HashSet<_> = changes.iter().map(Change::skill).collect();
        let groups = self.pack_groups();
        let left = receipt.skills.iter().filter(|(name, installed)| {
            let may_be_of_this_pack = installed.wanted.has_any(&groups)
                || (installed.wanted.is_by_name() && installed.group.is_none());
            installed.may_belong_to(&self.target.owner)
                && (groups.is_empty() || may_be_of_this_pack)
                && installed.skill(name, &self.catalog).is_none()
                && !changed.contains(name.as_str())
                && dir.join(name).exists()
        });
        let left = left.map(|(name, _)| {
            format!("{name} stays installed, but is not in this catalog: if it was renamed or dropped, name it to `uninstall`")
        });
        let lacking = changes.iter().filter_map(skill_of).filter_map(skill::lacks_shared);
        let mut copies =
            self.old_copies(&Vec::from_iter(changes.iter().filter_map(skill_of)), false)?;
        copies.retain(|copy| !copy.is_ours && copy.dir != *dir);
        let twice = copies.iter().map(|copy| {
            format!(
                "{} stays, since it is not ours or another host needs it, so its host now has two skills of this name: remove one",
                copy.dir.join(&copy.name).display()
            )
        });
        Ok(lacking.chain(versions).chain(left).chain(twice).collect())
    }

    /// What the receipt calls the skill `name`, which may have a group before it.
    pub(crate) fn record_of<'a>(&self, name: &str, receipt: &'a Receipt) -> Option<&'a str> {
        let (bare, installed) = receipt.skills.get_key_value(SkillId::parse(name).name)?;
        let name_of = |skill: Option<Skill>| skill.map(|skill| skill.name());
        let is_meant = || {
            name_of(self.catalog.skill(name))
                .is_some_and(|meant| name_of(installed.skill(bare, &self.catalog)) == Some(meant))
        };
        (bare == name || is_meant()).then_some(bare)
    }

    /// The names that the receipt has from this catalog.
    pub(crate) fn recorded<'a>(&self, receipt: &'a Receipt) -> impl Iterator<Item = &'a str> {
        let owner = &self.target.owner;
        let groups = self.pack_groups();
        let is_ours = move |(name, installed): &(&String, &Installed)| {
            (installed.surely_belongs_to(owner)
                && (groups.is_empty() || installed.wanted.has_any(&groups)))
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

    /// Does `work`, and then removes `copies`. A refusal of either comes before any change.
    pub(crate) fn retiring(
        &self,
        copies: &[OldCopy],
        work: impl FnOnce() -> Result<Vec<Change>>,
    ) -> Result<Vec<Change>> {
        self.retire(copies, true)?;
        let mut changes = work()?;
        changes.extend(self.retire(copies, self.dry_run)?);
        Ok(changes)
    }

    pub(crate) fn write(&self, offer: &Offer) -> Result<Vec<Change>> {
        if let Some(fault) = &self.fault {
            return Err(Error::new(ErrorKind::InvalidInput, fault));
        }
        select::refuse_namesakes(offer.skills())?;
        let mut copies = self.old_copies(&Vec::from_iter(offer.skills()), false)?;
        copies.retain(|copy| copy.is_ours);
        // Beside an edited copy that stays, a host would see two.
        let is_kept =
            |copy: &&OldCopy| copy.is_edited && self.target.skips_edited && !self.target.force;
        let skipped = copies.iter().filter(is_kept).map(|copy| copy.skill.name()).collect();
        self.retiring(&copies, || self.write_here(offer, &skipped))
    }

    fn write_here(&self, offer: &Offer, skipped: &HashSet<&str>) -> Result<Vec<Change>> {
        let staging = self.stage()?;
        let mut plan = Plan::new(&self.target)?;
        for (skill, wanted) in offer.0.values().filter(|(skill, _)| !skipped.contains(skill.name()))
        {
            plan.install(*skill, Some(wanted))?;
        }
        if self.prune {
            let dropped = self.prunable(&mut plan)?;
            plan.remove(&dropped)?;
        }
        plan.carry_out(staging, "move those folders away, or replace them by force")
    }

    fn prunable(&self, plan: &mut Plan) -> Result<BTreeSet<String>> {
        let receipt = plan.receipt.clone();
        let groups = self.pack_groups();
        let earlier = self.renames.iter().map(|(earlier, _)| earlier.as_str());
        let offered: HashSet<_> =
            self.catalog.skills().map(|skill| skill.bare_name()).chain(earlier).collect();
        let mut names = BTreeSet::new();
        for name in self.recorded(&receipt).filter(|name| !offered.contains(name)) {
            let installed = &receipt.skills[name];
            if !groups.is_empty()
                && (installed.wanted.has_other_than(&groups) || installed.wanted.is_by_name())
            {
                plan.release(name, &groups);
                continue;
            }
            let ownership = self.target.state(name, &receipt, None)?.ownership;
            if matches!(ownership, Ownership::Absent | Ownership::Ours)
                && !self.is_behind(name, installed)
            {
                names.insert(name.to_owned());
            }
        }
        plan.spare_needed(&mut names, &BTreeSet::new());
        Ok(names)
    }

    pub(crate) fn stage(&self) -> Result<Option<Staging>> {
        (!self.dry_run).then(|| Staging::open(&self.target.dir, "install")).transpose()
    }
}
