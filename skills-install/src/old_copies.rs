//! Copies of a skill that a host would read beside ours: in its other folder, or under an earlier name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use skills_core::ENTRY;
use skills_disk::{Staging, listing};
use skills_runtime::Skill;

use crate::plan::Plan;
use crate::receipt::Receipt;
use crate::state::Ownership;
use crate::target::Target;
use crate::{Agent, Change, Installer, Result, takeover};

pub(crate) struct OldCopy {
    pub skill: Skill,
    pub dir: PathBuf,
    pub name: String,
    /// It is identical, has one of the phrases, or is in a receipt of ours.
    pub is_ours: bool,
}

fn is_same_place(a: &Path, b: &Path) -> bool {
    skills_disk::resolve(a).is_ok_and(|a| skills_disk::resolve(b).is_ok_and(|b| a == b))
}

impl Installer {
    /// The other folders of the hosts that read this one.
    fn other_folders(&self) -> Vec<PathBuf> {
        let agents = || Agent::all_with(self.agents);
        let is_main = |agent: &Agent, folder: &Path| {
            agent.global_folder().is_ok_and(|main| is_same_place(&main, folder))
        };
        let mut folders = Vec::new();
        for agent in agents() {
            if let Some(other) = agent.other_folder().filter(|other| other.is_dir())
                && is_main(&agent, &self.target.dir)
                && !agents().any(|agent| is_main(&agent, &other))
            {
                folders.push(other);
            }
        }
        crate::places::distinct(folders)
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
                let own = (!is_here || in_place).then_some(skill.bare_name());
                for name in earlier.map(|(earlier, _)| earlier.as_str()).chain(own) {
                    let ours = self.target.dir.join(skill.bare_name());
                    let is_linked = dir.join(name) != ours && is_same_place(&dir.join(name), &ours);
                    if dir.join(name).join(ENTRY).is_file() && !is_linked {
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
            for (skill, name) in candidates {
                let state = target.state(name, &receipt, None)?;
                let is_earlier = takeover::is_earlier_install(&state, &target.phrases);
                let is_identical = matches!(state.ownership, Ownership::Unrecorded)
                    && state.holds(&listing::listing_of(skill));
                let is_ours =
                    !sources.contains(name) && (is_earlier || is_identical || state.is_recorded());
                if !is_here || name != skill.bare_name() || (is_earlier && is_ours) {
                    copies.push(OldCopy { skill, dir: dir.clone(), name: name.into(), is_ours });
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
