//! Copies of a skill that a host would read beside ours: in its other folder, or under an earlier name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use skills_core::ENTRY;
use skills_disk::{Staging, listing};
use skills_runtime::Skill;

use crate::plan::Plan;
use crate::receipt::Receipt;
use crate::state::Ownership;
use crate::takeover::OldCopy;
use crate::target::Target;
use crate::{Agent, Change, Installer, Result, takeover};

fn is_same_place(a: &Path, b: &Path) -> bool {
    skills_disk::resolve(a).is_ok_and(|a| skills_disk::resolve(b).is_ok_and(|b| a == b))
}

fn installs_into(agent: &Agent, folder: &Path) -> bool {
    agent.global_folder().is_ok_and(|main| is_same_place(&main, folder))
}

impl Installer {
    /// The other folders of the hosts that read this one.
    fn other_folders(&self) -> Vec<PathBuf> {
        let readers =
            Agent::all_with(self.agents).filter(|agent| installs_into(agent, &self.target.dir));
        crate::places::distinct(
            readers
                .filter_map(|agent| agent.other_folder())
                .filter(|other| other.is_dir() && !is_same_place(other, &self.target.dir)),
        )
    }

    /// Whether another host has the skill `name` only as a symlink to `folder`.
    fn is_linked_to(&self, folder: &Path, name: &str) -> bool {
        let mut places = Agent::all_with(self.agents)
            .flat_map(|agent| agent.global_folder())
            .map(|dir| dir.join(name));
        places.any(|place| place.is_symlink() && is_same_place(&place, folder))
    }

    /// Those of `skills`. With `in_place`, an earlier install under the skill's own name here counts too.
    pub(crate) fn old_copies(&self, skills: &[Skill], in_place: bool) -> Result<Vec<OldCopy>> {
        let mut copies = Vec::new();
        for dir in [self.target.dir.clone()].into_iter().chain(self.other_folders()) {
            let is_here = dir == self.target.dir;
            let mut candidates = Vec::new();
            for &skill in skills {
                let earlier =
                    self.renames.iter().filter(|(_, current)| current == skill.bare_name());
                let ours = self.target.dir.join(skill.bare_name());
                let own = (!is_here || in_place).then_some(skill.bare_name());
                for name in earlier.map(|(earlier, _)| earlier.as_str()).chain(own) {
                    let folder = dir.join(name);
                    let is_linked = || folder != ours && is_same_place(&folder, &ours);
                    let is_source = || {
                        self.tree.as_ref().is_some_and(|tree| {
                            folder.canonicalize().is_ok_and(|real| real.starts_with(tree))
                        })
                    };
                    if folder.join(ENTRY).is_file() && !is_linked() && !is_source() {
                        candidates.push((skill, name));
                    }
                }
            }
            if candidates.is_empty() {
                continue;
            }
            let target = Target { dir: dir.clone(), ..self.target.clone() };
            let receipt = Receipt::read(&dir)?;
            let sources = target.sources(&receipt);
            let is_another_hosts =
                !is_here && Agent::all_with(self.agents).any(|agent| installs_into(&agent, &dir));
            for (skill, name) in candidates.into_iter().filter(|(_, name)| !sources.contains(*name))
            {
                let record = receipt.skills.get(name);
                let state = target.state(name, &receipt, None)?;
                let is_earlier = takeover::is_earlier_install(&state, &target.phrases);
                let is_identical = matches!(state.ownership, Ownership::Unrecorded)
                    && state.holds(&listing::listing_of(skill));
                let is_recorded = state.is_recorded()
                    && !record.is_some_and(|record| {
                        name == skill.bare_name() && record.is_namesake_of(skill)
                    });
                let is_ours = (is_earlier || is_identical || is_recorded)
                    && !is_another_hosts
                    && !self.is_linked_to(&state.folder, name);
                if !is_here || name != skill.bare_name() || (is_earlier && is_ours) {
                    copies.push(OldCopy {
                        skill,
                        dir: dir.clone(),
                        name: name.into(),
                        is_ours,
                        is_edited: matches!(state.ownership, Ownership::Edited(_)),
                        wanted: record.map(|record| record.wanted.clone()).unwrap_or_default(),
                    });
                }
            }
        }
        Ok(copies)
    }

    /// Removes those of `copies` that are ours. A dry run of this must come before any other change.
    pub(crate) fn retire(&self, copies: &[OldCopy], dry_run: bool) -> Result<Vec<Change>> {
        let mut by_dir = BTreeMap::<_, Vec<_>>::new();
        for copy in copies.iter().filter(|copy| copy.is_ours) {
            by_dir.entry(&copy.dir).or_default().push(copy);
        }
        let mut changes = Vec::new();
        for (dir, copies) in by_dir {
            let target = Target { dir: dir.clone(), ..self.target.clone() };
            let staging = (!dry_run).then(|| Staging::open(dir, "install")).transpose()?;
            let mut plan = Plan::new(&target)?;
            for copy in copies {
                plan.retire(&copy.name, copy.skill)?;
            }
            for change in
                plan.carry_out(staging, "move those folders away, or remove them by force")?
            {
                changes.push(Change { old_folder: Some(dir.clone()), ..change });
            }
        }
        Ok(changes)
    }
}
