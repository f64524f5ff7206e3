//! `install` and `uninstall`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use skills_core::Printable;
use skills_core::layout::count;

use super::places::Places;
use super::report::Report;
use crate::places::Project;
use crate::receipt::Receipt;
use crate::{Change, ErrorKind, Installer, Result, Setup};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct ChangeArguments {
    #[command(flatten)]
    places: Places,
    /// Say what would happen, and change nothing
    #[arg(id = "skills-dry-run", long = "dry-run")]
    dry_run: bool,
    /// Go ahead even where edits, a newer version or a skill from elsewhere would be lost
    #[arg(id = "skills-force", long = "force")]
    force: bool,
    /// Print the result as JSON
    #[arg(id = "skills-json", long = "json")]
    json: bool,
}

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct InstallArguments {
    #[command(flatten)]
    pub(super) change: ChangeArguments,
    /// Also remove the unedited skills that have left the catalog
    #[arg(id = "skills-prune", long = "prune")]
    prune: bool,
    /// Only the skills that are installed, those that they refer to, and new members of installed groups
    #[arg(id = "skills-update", long = "update", conflicts_with_all = ["skills-names", "skills-group"])]
    update: bool,
    /// Keep each edited skill as it is, and update the rest
    #[arg(id = "skills-skip-edited", long = "skip-edited", conflicts_with = "skills-force")]
    skip_edited: bool,
}

/// A run whose folders are chosen.
pub struct Job<'a> {
    arguments: &'a ChangeArguments,
    groups: Vec<String>,
    installers: Vec<Installer>,
    is_install: bool,
    is_update: bool,
    /// The hosts that do not get the skills.
    lacking: Option<String>,
}

impl InstallArguments {
    /// Whether `--group` was given.
    pub fn has_groups(&self) -> bool {
        self.change.has_groups()
    }
    /// `tree` is where a catalog from disk lies.
    pub fn install(&self, setup: &Setup, tree: Option<&Path>) -> Result<Job<'_>> {
        let places = &self.change.places;
        let mut installers = places.installers(setup, tree, true)?;
        if installers.is_empty() && !self.update {
            installers = places.in_use(setup, tree)?;
        }
        let with_flags = |installer: Installer| {
            let skips_edited = self.skip_edited || installer.target.skips_edited;
            installer.prune(self.prune).skip_edited(skips_edited)
        };
        Ok(Job {
            arguments: &self.change,
            groups: places.groups(&setup.catalog)?,
            lacking: places.lacking(setup, &installers),
            installers: installers.into_iter().map(with_flags).collect(),
            is_update: self.update,
            is_install: true,
        })
    }
}

impl ChangeArguments {
    /// Whether `--group` was given.
    pub fn has_groups(&self) -> bool {
        !self.places.groups.is_empty()
    }
    /// Takes up the flags that were given to the program as a whole.
    pub(super) fn inherit(&mut self, flags: &[&str]) {
        self.dry_run |= flags.contains(&"dry-run");
        self.force |= flags.contains(&"force");
        self.places.global |= flags.contains(&"global");
    }

    /// `tree` is where a catalog from disk lies.
    pub fn uninstall(&self, setup: &Setup, tree: Option<&Path>) -> Result<Job<'_>> {
        Ok(Job {
            arguments: self,
            groups: self.places.groups(&setup.catalog)?,
            installers: self.places.installers(setup, tree, false)?,
            is_install: false,
            is_update: false,
            lacking: None,
        })
    }
}

impl Job<'_> {
    /// Steps past each folder that `check` refuses, and returns those. If the user named it, or no other is left, it fails.
    pub fn skip_refused(&mut self, check: impl Fn(&Path) -> Result<()>) -> Result<Vec<PathBuf>> {
        let mut skipped = Vec::new();
        let total = self.installers.len();
        for installer in std::mem::take(&mut self.installers) {
            match check(&installer.target.dir) {
                Ok(()) => self.installers.push(installer),
                Err(refusal)
                    if self.arguments.places.names_folders() || skipped.len() + 1 == total =>
                {
                    return Err(refusal);
                }
                Err(_) => skipped.push(installer.target.dir),
            }
        }
        Ok(skipped)
    }

    pub fn run(&self, report: &mut Report) -> Result<bool> {
        let ChangeArguments { dry_run, json, .. } = *self.arguments;
        let work: Vec<_> = self
            .installers
            .iter()
            .filter_map(|installer| Some((installer, self.names_in(installer)?)))
            .collect();
        // A refusal in any folder must come before the first is changed.
        for (installer, names) in work.iter().skip(1) {
            self.change(installer, names, true).map(drop)?;
        }
        let mut folders = Vec::new();
        for (installer, names) in &work {
            let changes = self.change(installer, names, dry_run)?;
            let dir = installer.target.dir.display();
            report.warnings.extend(installer.warnings(&changes)?);
            if let Some(real) = Project::here().way_out(&installer.target.dir) {
                report.warnings.push(format!(
                    "{dir} leads out of this project, so the files are in {}",
                    real.display()
                ));
            }
            if json {
                folders.push(json!({"folder": dir.to_string(), "changes": Vec::from_iter(changes.iter().map(as_json))}));
            } else {
                for change in changes.iter() {
                    describe(change, report);
                }
                let ending = if dry_run { " (a dry run: nothing was changed)" } else { "" };
                report.say(format_args!(
                    "{} in {dir}{ending}",
                    count(installer.count_after(&changes)?, "skill")
                ));
            }
        }
        report.warnings.extend(self.lacking.clone());
        match json {
            true => report.say_json(&json!({"dry_run": dry_run, "folders": folders}))?,
            false if work.is_empty() => report.say("these skills are in no host's folder"),
            false => {}
        }
        Ok(true)
    }

    /// `None` for a folder that has none of the skills to uninstall.
    fn names_in(&self, installer: &Installer) -> Option<Vec<&str>> {
        let places = &self.arguments.places;
        let mut names = places.names();
        if self.is_install || (names.is_empty() && self.groups.is_empty()) {
            return Some(names);
        }
        let has = |installer: &Installer, name: &str| {
            let Ok(receipt) = Receipt::read(&installer.target.dir) else { return true };
            let copies = installer.old_copies(installer.catalog.skill(name).as_slice(), true);
            copies.is_ok_and(|copies| copies.iter().any(|copy| copy.is_ours))
                || installer
                    .record_of(name, &receipt)
                    .is_some_and(|name| installer.recorded(&receipt).any(|own| own == name))
        };
        // A name stays, for its error, unless it is in one of the folders that we chose.
        let is_nowhere = |name: &str| !self.installers.iter().any(|other| has(other, name));
        names.retain(|name| places.names_folders() || has(installer, name) || is_nowhere(name));
        let receipt = Receipt::read(&installer.target.dir);
        let has_group = receipt
            .map_or(true, |receipt| !installer.recorded_for(&self.groups, &receipt).is_empty());
        (has_group || !names.is_empty()).then_some(names)
    }

    fn change(&self, installer: &Installer, names: &[&str], dry_run: bool) -> Result<Vec<Change>> {
        let installer = installer.clone().force(self.arguments.force).dry_run(dry_run);
        let changes = match (self.is_install, &self.groups[..]) {
            (true, _) if self.is_update => installer.write(&installer.update_offer()?),
            (true, []) => installer.install(names),
            (true, groups) => installer.install_some(names, groups),
            (false, []) => installer.uninstall(names),
            (false, groups) => installer.uninstall_some(names, groups),
        };
        let advice = "--force does that, and with --dry-run it names each file that would be lost";
        changes.map_err(|error| {
            error
                .advise(ErrorKind::WouldLoseWork, advice)
                .advise(ErrorKind::NameClash, "--group picks the skills of one group")
        })
    }
}

fn describe(change: &Change, report: &mut Report) {
    report.say(format_args!("{change}{}", change.reason));
    for file in change.lost_files().iter() {
        report.say(format_args!("  loses {}", Printable(file)));
    }
}

fn as_json(change: &Change) -> Value {
    let mut row = json!({
        "skill": change.skill(),
        "action": change.action().verb(),
        "lost_files": change.lost_files(),
        "kept_in": change.kept_in().map(Path::to_string_lossy),
    });
    if let Some(folder) = change.old_folder() {
        row["old_folder"] = folder.to_string_lossy().into();
    }
    row
}
