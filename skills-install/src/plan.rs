//! Decides what a run does to each skill of one folder, and carries that out.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use skills_disk::listing::{self, Listing};
use skills_disk::{Staging, skill};
use skills_runtime::__private::Provenance;
use skills_runtime::Skill;

use crate::decision::{Decision, Newer, Standing, decide};
use crate::owner::Release;
use crate::receipt::{Installed, Receipt};
use crate::state::{Ownership, State};
use crate::target::Target;
use crate::wanted::Wanted;
use crate::{Action, Change, Error, ErrorKind, Result, takeover};

const IS_SOURCE: &str = ", which is the source of a tree's skill";

const IS_EDITED: &str = ", which was edited and is kept as it is";

pub(crate) struct Plan<'a> {
    target: &'a Target,
    before: Receipt,
    /// As it will be, but with the skills that are to be removed.
    pub receipt: Receipt,
    /// The skills here that are a tree's source.
    pub sources: HashSet<String>,
    changes: Vec<Change>,
    /// Each with what is there, and where that is to be kept.
    writes: Vec<(Skill, State, Option<PathBuf>)>,
    removals: Vec<(String, State, Option<PathBuf>)>,
    refusals: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(target: &'a Target) -> Result<Self> {
        let receipt = Receipt::read(&target.dir)?;
        Ok(Self {
            target,
            before: receipt.clone(),
            sources: target.sources(&receipt),
            receipt,
            changes: Vec::new(),
            writes: Vec::new(),
            removals: Vec::new(),
            refusals: Vec::new(),
        })
    }

    fn standing(&self, skill: Skill, state: &State, files: &Listing) -> Standing {
        let name = skill.bare_name();
        let is_identical = state.holds(files);
        match state.ownership {
            Ownership::Absent => return Standing::Absent,
            _ if self.sources.contains(name) => return Standing::Source { is_identical },
            Ownership::Unrecorded if is_identical => return Standing::Copy,
            Ownership::Ours | Ownership::Edited(_) if is_identical => return Standing::Current,
            _ => {}
        }
        let namesake = self
            .before
            .skills
            .get(name)
            .filter(|old| state.is_recorded() && old.is_namesake_of(skill));
        let namesake =
            namesake.map(|old| format!("`{}` is installed under this name", old.id(name)));
        match state.objection(files).or(namesake) {
            None => Standing::Outdated,
            Some(_) if takeover::is_earlier_install(state, &self.target.phrases) => {
                Standing::EarlierInstall
            }
            Some(why) => Standing::Protected(why),
        }
    }

    /// With no reason why it is `wanted`, the recorded one stays.
    pub fn install(&mut self, skill: Skill, wanted: Option<&Wanted>) -> Result<()> {
        let Target { dir, owner, force, .. } = self.target;
        let name = skill.bare_name();
        let files = listing::listing_of(skill);
        let tree = Provenance::of(skill);
        let release = Release::of(tree);
        let state = self.target.state(name, &self.before, Some(&release))?;
        let standing = self.standing(skill, &state, &files);
        let old = self.before.skills.get(name).filter(|old| {
            state.is_recorded()
                || (standing == Standing::Absent && release.has_tree_of(&old.release))
        });
        let newer_record =
            old.filter(|old| state.is_recorded() && old.release.is_newer_than(&release));
        let newer_version = match standing {
            Standing::EarlierInstall => takeover::newer_stamp(&state, skill, &release),
            Standing::Current => None,
            _ => newer_record.and_then(|old| old.release.version.clone()),
        };
        let newer = newer_version.clone().map(|installed| Newer {
            installed,
            offered: tree.version.filter(|_| tree.is_versioned).map(str::to_owned),
            is_shared: old.is_some_and(|old| !old.owners_but(owner).is_empty()),
        });

        let mut change = Change { newer: newer_version, ..Change::new(name, Action::Update) };
        match decide(standing, newer.as_ref(), *force) {
            Decision::Install => change.action = Action::Install,
            Decision::Adopt => change.action = Action::Adopt,
            Decision::Keep => change.action = Action::Keep,
            Decision::Update => change.lost = state.lost(name, &files),
            Decision::TakeOver => change.kept_in = Some(takeover::free_place(dir, name)),
            Decision::LeaveAlone => {
                self.receipt.skills.remove(name);
                self.changes.push(Change::leave(name, IS_SOURCE));
                return Ok(());
            }
            Decision::Refuse(_)
                if self.target.skips_edited && matches!(state.ownership, Ownership::Edited(_)) =>
            {
                self.changes.push(Change::leave(name, IS_EDITED));
                return Ok(());
            }
            Decision::Refuse(why) => {
                self.refusals.push(format!("{name}: {why}"));
                return Ok(());
            }
        }

        let is_written = matches!(change.action, Action::Install | Action::Update);
        let kept_record = newer_record.filter(|_| !is_written);
        let mut installed = kept_record.cloned().unwrap_or_else(|| Installed {
            adopted: change.action == Action::Adopt
                || (!is_written && old.is_some_and(|old| old.adopted)),
            previous: state.replaceable().filter(|_| is_written),
            ..Installed::new(skill, files, owner, old)
        });
        // Joining reads the record as it was written, so the release changes after it.
        installed.join(owner);
        if kept_record.is_none() {
            installed.release = release;
        }
        match wanted {
            Some(wanted) if old.is_some_and(|old| !old.is_namesake_of(skill)) => {
                installed.wanted.add(wanted)
            }
            Some(wanted) => installed.wanted = wanted.clone(),
            None => {}
        }
        self.receipt.skills.insert(name.into(), installed);
        if is_written {
            self.writes.push((skill, state, change.kept_in.clone()));
        }
        self.changes.push(change);
        Ok(())
    }

    /// Removes an old copy of `skill`, which is called `name` here.
    pub fn retire(&mut self, name: &str, skill: Skill) -> Result<()> {
        let state = self.target.state(name, &self.before, None)?;
        let release = Release::of(Provenance::of(skill));
        let newer = match self.before.skills.get(name) {
            Some(old) => {
                old.release.version.clone().filter(|_| old.release.is_newer_than(&release))
            }
            None => takeover::newer_stamp(&state, skill, &release),
        };
        let edits = state.objection(&Listing::new()).filter(|_| state.is_recorded());
        if edits.is_some() && self.target.skips_edited && !self.target.force {
            self.changes.push(Change::leave(name, IS_EDITED));
        } else if let Some(why) = edits
            .or(newer.map(|version| format!("it has the newer version {version}")))
            .filter(|_| !self.target.force)
        {
            self.refusals.push(format!("{name}: {why}"));
        } else if self
            .receipt
            .skills
            .get_mut(name)
            .is_some_and(|installed| installed.leave(&self.target.owner))
        {
            self.changes.push(Change::leave(name, ", which another program still needs"));
        } else {
            // Only a receipt can show that nobody's work is in it.
            let is_ours = matches!(state.ownership, Ownership::Ours)
                && self.before.skills.get(name).is_some_and(|old| !old.adopted);
            let kept_in = (!is_ours).then(|| takeover::free_place(&self.target.dir, name));
            self.removals.push((name.into(), state, kept_in.clone()));
            self.changes.push(Change { kept_in, ..Change::new(name, Action::Remove) });
        }
        Ok(())
    }

    /// The skill `name` stays, but no longer for these `groups`.
    pub fn release(&mut self, name: &str, groups: &[String]) {
        if let Some(installed) = self.receipt.skills.get_mut(name) {
            installed.wanted.remove(groups);
            self.changes.push(Change::leave(
                name,
                ", which is also installed by name or for another skill",
            ));
        }
    }

    pub fn remove(&mut self, names: &BTreeSet<String>) -> Result<()> {
        let mut refusals = Vec::new();
        let mut going = BTreeSet::new();
        for name in names {
            let installed = self.receipt.skills.get_mut(name);
            if installed.is_some_and(|installed| installed.leave(&self.target.owner)) {
                self.changes.push(Change::leave(name, ", which another program still needs"));
                continue;
            }
            if self.sources.contains(name) {
                self.receipt.skills.remove(name);
                self.changes.push(Change::leave(name, IS_SOURCE));
                continue;
            }
            let state = self.target.state(name, &self.receipt, None)?;
            refusals.extend(state.objection(&Listing::new()).map(|why| format!("{name}: {why}")));
            let lost = state.lost(name, &Listing::new());
            let is_adopted =
                self.receipt.skills.get(name).is_some_and(|installed| installed.adopted);
            let is_kept = is_adopted && takeover::may_be_a_source(&state);
            let kept_in = is_kept.then(|| takeover::free_place(&self.target.dir, name));
            self.removals.push((name.clone(), state, kept_in.clone()));
            self.changes.push(Change { lost, kept_in, ..Change::new(name, Action::Remove) });
            going.insert(name.clone());
        }
        for (name, other) in self.needs(&going) {
            refusals.push(format!("{name}: {other} stays, and refers to it"));
        }
        if !self.target.force {
            self.refusals.extend(refusals);
        }
        Ok(())
    }

    /// Takes out of `optional` each skill that one which stays refers to, and returns those.
    pub fn spare_needed(
        &self,
        optional: &mut BTreeSet<String>,
        going: &BTreeSet<String>,
    ) -> Vec<String> {
        let mut spared = Vec::new();
        // A skill that is spared may refer to another.
        loop {
            let before = spared.len();
            for (name, _) in self.needs(&(&*optional | going)) {
                spared.extend(optional.take(&name));
            }
            if spared.len() == before {
                return spared;
            }
        }
    }

    /// Each of `going` that a skill which stays refers to, and that skill.
    fn needs(&self, going: &BTreeSet<String>) -> Vec<(String, String)> {
        let is_there = |name: &String| {
            self.target.dir.join(name).exists()
                || self.writes.iter().any(|(skill, ..)| skill.bare_name() == name)
        };
        let staying = self.receipt.skills.iter().filter(|(other, _)| !going.contains(*other));
        let cited = staying.flat_map(|(other, installed)| {
            installed.siblings.iter().map(move |name| (name, other))
        });
        cited
            .filter(|(name, other)| going.contains(*name) && is_there(other))
            .map(|(name, other)| (name.clone(), other.clone()))
            .collect()
    }

    /// Without a `staging` it only says what would happen. `help` ends a refusal.
    pub fn carry_out(mut self, staging: Option<Staging>, help: &str) -> Result<Vec<Change>> {
        if !self.refusals.is_empty() {
            return Err(refusal(&self.target.dir, &self.refusals, help));
        }
        let has_work =
            self.receipt != self.before || !self.writes.is_empty() || !self.removals.is_empty();
        let Some(staging) = staging.filter(|_| has_work) else { return Ok(self.changes) };
        for (skill, state, kept_in) in &self.writes {
            skill::write(&staging.draft(skill.bare_name()), *skill)?;
            if let Some(place) = kept_in {
                takeover::keep(state, place)?;
            }
        }
        // Written first and naming both versions, it holds wherever the run is killed.
        self.receipt.write(&staging)?;
        for (skill, state, _) in &self.writes {
            staging.replace(skill.bare_name(), &state.found)?;
            self.receipt
                .skills
                .entry(skill.bare_name().into())
                .and_modify(|new| new.previous = None);
        }
        for (name, state, kept_in) in &self.removals {
            if let Some(place) = kept_in {
                takeover::keep(state, place)?;
            }
            staging.remove(name, &state.found)?;
            self.receipt.skills.remove(name);
        }
        self.receipt.write(&staging)?;
        staging.finish().map(|()| self.changes)
    }
}

fn refusal(dir: &Path, causes: &[String], help: &str) -> Error {
    let message =
        format!("nothing was changed in {}\n  {}\n{help}", dir.display(), causes.join("\n  "));
    Error::new(ErrorKind::WouldLoseWork, message)
}
