//! `status`

use std::path::Path;

use serde_json::json;
use skills_core::layout::count;

use super::places::Places;
use super::report::Report;
use crate::receipt::Receipt;
use crate::{Condition, Result, Setup, Status};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct StatusArguments {
    #[command(flatten)]
    pub(super) places: Places,
    /// Print the result as JSON
    #[arg(id = "skills-json", long = "json")]
    json: bool,
    /// Only the skills that `install --update` would write
    #[arg(id = "skills-update", long = "update", conflicts_with_all = ["skills-names", "skills-group"])]
    update: bool,
}

impl StatusArguments {
    /// Whether `--group` was given.
    pub fn has_groups(&self) -> bool {
        !self.places.groups.is_empty()
    }

    /// Whether all are current. `tree` is where a catalog from disk lies.
    pub fn run(&self, setup: &Setup, tree: Option<&Path>, report: &mut Report) -> Result<bool> {
        let groups = self.places.groups(&setup.catalog)?;
        let whole = setup.installer("");
        let mut meant = Vec::from_iter(whole.offer(&[], &groups)?.skills());
        for name in self.places.names() {
            meant.push(skills_disk::select::skill(&setup.catalog, name)?);
        }
        let installers = self.places.installers(setup, tree, true)?;
        let mut is_current = !installers.is_empty();
        let mut folders = Vec::new();
        for installer in &installers {
            if self.update {
                meant = installer.update_offer()?.skills().collect();
            }
            let all = if self.update && meant.is_empty() {
                Vec::new()
            } else {
                installer.status_of(&meant)?
            };
            let dir = &installer.target.dir;
            let current =
                all.iter().filter(|status| status.condition() == Condition::Current).count();
            is_current &= current == all.len();
            if self.json {
                let receipt = Receipt::read(dir)?;
                let row = |status: &Status| {
                    let version =
                        receipt.skills.get(status.skill()).map(|old| &old.release.version);
                    json!({"skill": status.skill(), "condition": status.condition().word(), "installed_version": version})
                };
                folders.push(json!({"folder": dir.to_string_lossy(), "skills": Vec::from_iter(all.iter().map(row))}));
            } else {
                for status in all.iter() {
                    report.say(status);
                }
                report.say(format_args!(
                    "{current} of {} current in {}",
                    count(all.len(), "skill"),
                    dir.display()
                ));
            }
        }
        if self.json {
            report.say_json(&json!({"current": is_current, "folders": folders}))?;
        } else if installers.is_empty() {
            report.say("these skills are in no host's folder: `install` puts them there");
        }
        Ok(is_current)
    }
}
