//! Decides what a run does to each skill of one folder, and carries that out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_disk::listing::{self, Listing};
use skills_disk::{Staging, skill};
use skills_runtime::__private::Provenance;
use skills_runtime::{Catalog, Skill};

use crate::owner::{Owner, Release};
use crate::receipt::{Installed, Receipt};
use crate::state::{Ownership, State};
use crate::{Action, Change, Error, ErrorKind, Result, takeover};

/// Who changes which folder, and how boldly.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub dir: PathBuf,
    pub owner: Owner,
    pub force: bool,
    /// What the SKILL.md of an earlier install holds.
    pub phrase: Option<String>,
}

impl Terms {
    pub fn state(&self, name: &str, receipt: &Receipt, offered: Option<&Release>) -> Result<State> {
        State::read(&self.dir.join(name), receipt.skills.get(name), &self.owner, offered)
    }
}

pub(crate) struct Plan<'a> {
    terms: &'a Terms,
    before: Receipt,
    /// As it will be, but with the skills that are to be removed.
    pub receipt: Receipt,
    changes: Vec<Change>,
    /// Each with what is there, and where that is to be kept.
    writes: Vec<(Skill, State, Option<PathBuf>)>,
    removals: Vec<(String, State, Option<PathBuf>)>,
    refusals: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(terms: &'a Terms) -> Result<Self> {
        let receipt = Receipt::read(&terms.dir)?;
        let (changes, writes, removals, refusals) = Default::default();
        Ok(Self { terms, before: receipt.clone(), receipt, changes, writes, removals, refusals })
    }

    pub fn install(&mut self, catalog: &Catalog, skill: Skill) -> Result<()> {
        let Terms { dir, owner, force, phrase } = self.terms;
        let (name, files, tree) =
            (skill.bare_name(), listing::listing_of(skill), Provenance::of(skill));
        let release = Release::of(tree);
        let state = self.terms.state(name, &self.before, Some(&release))?;
        let old = self.before.skills.get(name).filter(|old| {
            state.is_recorded()
                || (matches!(state.ownership, Ownership::Absent)
                    && release.has_tree_of(&old.release))
        });
        let newer = old.filter(|old| state.is_recorded() && old.release.is_newer_than(&release));
        let is_shared = old.is_some_and(|old| !old.owners_but(owner).is_empty());
        let namesake = old
            .and_then(|old| old.skill(name, catalog))
            .filter(|other| other.name() != skill.name() && state.is_recorded());
        let objection = state
            .objection(&files)
            .or(namesake.map(|other| format!("`{}` is installed under this name", other.name())));
        let is_earlier =
            objection.is_some() && takeover::is_earlier_install(&state, phrase.as_deref());

        let mut change = Change::new(name, Action::Update);
        match &state.ownership {
            Ownership::Absent => change.action = Action::Install,
            Ownership::Unrecorded if state.holds(&files) => change.action = Action::Adopt,
            Ownership::Ours | Ownership::Edited(_) if state.holds(&files) => {
                change.action = Action::Keep
            }
            _ => {
                change.newer = match is_earlier {
                    true => takeover::newer_stamp(&state, skill, &release),
                    false => newer.and_then(|old| old.release.version.clone()),
                };
                let downgrade = change.newer.as_ref().filter(|_| tree.is_versioned).map(|newer| {
                    format!(
                        "version {newer} is installed, and this is {}",
                        tree.version.unwrap_or_default()
                    )
                });
                match objection.filter(|_| !is_earlier).or(downgrade).filter(|_| !force) {
                    _ if newer.is_some() && is_shared && !force => change.action = Action::Keep,
                    Some(why) => self.refusals.push(format!("{name}: {why}")),
                    None if is_earlier => change.kept_in = Some(takeover::free_place(dir, name)),
                    None => change.lost = state.lost(name, &files),
                }
            }
        }

        let is_written = matches!(change.action, Action::Install | Action::Update);
        let mut installed = match newer.filter(|_| !is_written) {
            Some(newer) => newer.clone(),
            None => Installed {
                owner: old.map_or(owner, |old| &old.owner).for_receipt(),
                also: old.map(|old| old.also.clone()).unwrap_or_default(),
                release: old.map(|old| old.release.clone()).unwrap_or_default(),
                group: skill
                    .name()
                    .split_once(':')
                    .map(|(group, _)| group)
                    .or(skill.groups().next())
                    .map(str::to_owned),
                adopted: change.action == Action::Adopt
                    || (!is_written && old.is_some_and(|old| old.adopted)),
                siblings: skill
                    .siblings()
                    .filter_map(|name| Some(name.rsplit(':').next()?.to_owned()))
                    .collect(),
                previous: state.replaceable().filter(|_| is_written),
                files,
            },
        };
        // Joining reads the record as it was written, so the release changes after it.
        installed.join(owner);
        if is_written || newer.is_none() {
            installed.release = release;
        }
        self.receipt.skills.insert(name.into(), installed);
        self.writes.extend(is_written.then(|| (skill, state, change.kept_in.clone())));
        self.changes.push(change);
        Ok(())
    }

    pub fn remove(&mut self, names: &BTreeSet<String>) -> Result<()> {
        let (mut refusals, mut going) = (Vec::new(), BTreeSet::new());
        for name in names {
            let installed = self.receipt.skills.get_mut(name);
            if installed.is_some_and(|installed| installed.leave(&self.terms.owner)) {
                self.changes.push(Change::new(name, Action::Leave));
                continue;
            }
            let state = self.terms.state(name, &self.receipt, None)?;
            refusals.extend(state.objection(&Listing::new()).map(|why| format!("{name}: {why}")));
            let lost = state.lost(name, &Listing::new());
            let is_adopted =
                self.receipt.skills.get(name).is_some_and(|installed| installed.adopted);
            let is_kept = is_adopted && takeover::may_be_source(&state);
            let kept_in = is_kept.then(|| takeover::free_place(&self.terms.dir, name));
            self.removals.push((name.clone(), state, kept_in.clone()));
            self.changes.push(Change { lost, kept_in, ..Change::new(name, Action::Remove) });
            going.insert(name.clone());
        }
        let needs = self.needs(&going);
        refusals.extend(
            needs.iter().map(|(name, other)| format!("{name}: {other} stays, and refers to it")),
        );
        self.refusals.extend(refusals.into_iter().filter(|_| !self.terms.force));
        Ok(())
    }

    /// Each of `going` that a skill which stays refers to, and that skill.
    pub fn needs(&self, going: &BTreeSet<String>) -> Vec<(String, String)> {
        let is_there = |name: &String| {
            self.terms.dir.join(name).exists()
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
            return Err(refusal(&self.terms.dir, &self.refusals, help));
        }
        let has_work =
            self.receipt != self.before || !self.writes.is_empty() || !self.removals.is_empty();
        let Some(staging) = staging.filter(|_| has_work) else { return Ok(self.changes) };
        for (skill, state, kept_in) in &self.writes {
            skill::write(&staging.draft(skill.bare_name()), *skill)?;
            kept_in.iter().try_for_each(|place| takeover::keep(state, place))?;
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
            kept_in.iter().try_for_each(|place| takeover::keep(state, place))?;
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
