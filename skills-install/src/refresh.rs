//! Keeps installed copies current from a program's start-up.

use std::path::PathBuf;

use skills_disk::Staging;
use skills_runtime::Catalog;

use crate::plan::Plan;
use crate::receipt::Receipt;
use crate::state::Ownership;
use crate::{Action, Error, Installer, Result, Setup};

/// What [`refresh()`] did, and what it left. Each path is the folder of one skill.
#[derive(Debug, Default)]
pub struct Refreshed {
    updated: Vec<PathBuf>,
    skipped: Vec<PathBuf>,
    in_project: Vec<PathBuf>,
    errors: Vec<Error>,
}

impl Refreshed {
    /// The copies that it updated.
    pub fn updated(&self) -> &[PathBuf] {
        &self.updated
    }

    /// The older copies that are edited, another user's, or in a folder that another run holds.
    pub fn skipped(&self) -> &[PathBuf] {
        &self.skipped
    }

    /// The older copies in the current project. Those are usually committed, so it leaves them.
    pub fn stale_in_project(&self) -> &[PathBuf] {
        &self.in_project
    }

    /// Why a folder could not be read or changed. The others were still done.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    fn visit(&mut self, installer: &Installer, is_global: bool) -> Result<()> {
        let target = &installer.target;
        let stale = installer.stale(&Receipt::read(&target.dir)?);
        let folders = stale.iter().map(|skill| target.dir.join(skill.bare_name()));
        if stale.is_empty() || !is_global {
            self.in_project.extend(folders);
            return Ok(());
        }
        let is_ours = !skills_disk::is_another_users(&target.dir);
        let staging = is_ours.then(|| Staging::try_open(&target.dir, "install")).transpose()?;
        let Some(staging) = staging.flatten() else {
            self.skipped.extend(folders);
            return Ok(());
        };
        // Another program may have written the receipt before we held the folder.
        let mut plan = Plan::new(target)?;
        for skill in installer.stale(&plan.receipt) {
            match target.state(skill.bare_name(), &plan.receipt, None)?.ownership {
                Ownership::Ours if !plan.sources.contains(skill.bare_name()) => {
                    plan.install(skill, None)?
                }
                _ => self.skipped.push(target.dir.join(skill.bare_name())),
            }
        }
        let changes = plan.carry_out(Some(staging), "install them again")?;
        let updated = changes.iter().filter(|change| change.action == Action::Update);
        self.updated.extend(updated.map(|change| target.dir.join(change.skill())));
        Ok(())
    }
}

impl Setup {
    /// [`refresh()`], in the added hosts' folders too. It takes nothing over.
    pub fn refresh(&self) -> Refreshed {
        let installer = self.installer("");
        let mut refreshed = Refreshed::default();
        for (folders, is_global) in self.existing_folders().into_iter().zip([false, true]) {
            for folder in folders {
                let visited = refreshed.visit(&installer.at(folder), is_global);
                refreshed.errors.extend(visited.err());
            }
        }
        refreshed
    }
}

/// Updates the unedited copies of `catalog`'s skills in the hosts' folders of the user's home,
/// unless a newer version installed them.
///
/// It prints nothing, installs nothing new and never waits. With nothing to do it reads only the
/// receipts, so call it at every start.
pub fn refresh(catalog: &Catalog) -> Refreshed {
    Setup::new(catalog).refresh()
}

/// The hosts' folders, in the current project or global, whose copies of `catalog`'s skills
/// [are stale](Installer::is_stale). It is cheap enough for every start of a program.
pub fn stale_folders(catalog: &Catalog) -> Vec<PathBuf> {
    let folders = Setup::new(catalog).existing_folders().concat();
    folders.into_iter().filter(|folder| Installer::new(catalog, folder).is_stale()).collect()
}
