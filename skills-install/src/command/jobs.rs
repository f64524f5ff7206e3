//! The arguments and the output of each job.
#![allow(missing_docs, reason = "only `SkillsCommand` is public")]

use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use skills_core::Printable;
use skills_core::layout::{count, escape, table};
use skills_runtime::{Catalog, Skill};

use crate::{Agent, Condition, Error, ErrorKind, Installer, Result, status};

/// What a job has to say, which holds even if it then fails.
#[derive(Default)]
pub struct Report {
    /// For stdout.
    pub text: String,
    pub warnings: Vec<String>,
}

impl Report {
    fn say(&mut self, line: impl Display) {
        self.text += &(escape(&line.to_string()) + "\n");
    }
}

#[derive(Clone, Copy)]
pub enum Job {
    Install,
    Uninstall,
}

#[derive(Clone, Debug, clap::Args)]
pub struct Places {
    /// The skills [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The folder that holds an agent's skills
    #[arg(long, value_name = "DIR", conflicts_with_all = ["global", "agent"])]
    to: Option<PathBuf>,
    /// Instead of --to, this host's folder in the current project; repeatable
    #[arg(long, value_parser = agents(), value_delimiter = ',')]
    agent: Vec<Agent>,
    /// With --agent, its folder for all of the user's projects
    #[arg(long, requires = "agent")]
    global: bool,
}

#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["to", "agent"]).required(true))]
pub struct ChangeArguments {
    #[command(flatten)]
    places: Places,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead even where edits, or a skill from elsewhere, would be lost
    #[arg(long)]
    force: bool,
}

fn agents() -> impl TypedValueParser<Value = Agent> {
    let values =
        Agent::all().map(|agent| PossibleValue::new(agent.name()).aliases(agent.aliases()));
    PossibleValuesParser::new(values)
        .try_map(|name| Agent::named(&name).ok_or("no host has this name"))
}

/// `tree` is where a catalog from disk lies.
fn installer(catalog: &Catalog, folder: &Path, tree: Option<&Path>) -> Installer {
    let installer = Installer::new(catalog, folder);
    if let Some(tree) = tree { installer.loaded_from(tree) } else { installer }
}

impl Places {
    /// Each folder once, since hosts share some.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::from_iter(self.to.clone());
        for agent in &self.agent {
            let folder =
                if self.global { agent.global_folder() } else { Ok(agent.project_folder()) };
            let folder =
                folder.map_err(|error| error.advise(ErrorKind::NoHome, "--to names a folder"))?;
            folders.extend((!folders.contains(&folder)).then_some(folder));
        }
        Ok(folders)
    }

    fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    /// With no folder named, every host's that has any of these skills.
    pub fn status(
        &self,
        catalog: &Catalog,
        tree: Option<&Path>,
        report: &mut Report,
    ) -> Result<bool> {
        self.names.iter().try_for_each(|name| skills_disk::skill::find(catalog, name).map(drop))?;
        let mut installers: Vec<_> =
            self.folders()?.iter().map(|folder| installer(catalog, folder, tree)).collect();
        if installers.is_empty() {
            installers =
                status::in_known_folders(installer(catalog, Path::new(""), tree)).collect();
        }
        let mut is_current = !installers.is_empty();
        if installers.is_empty() {
            report.say(
                "these skills are in no host's folder: `install --agent HOST` puts them there",
            );
        }
        for installer in installers {
            let mut all = installer.status()?;
            all.retain(|status| {
                self.names.is_empty() || self.names.iter().any(|name| name == status.skill())
            });
            all.iter().for_each(|status| report.say(status));
            let current =
                all.iter().filter(|status| status.condition() == Condition::Current).count();
            report.say(format_args!(
                "{current} of {} current in {}",
                count(all.len(), "skill"),
                installer.dir.display()
            ));
            is_current &= current == all.len();
        }
        Ok(is_current)
    }
}

impl ChangeArguments {
    pub fn places(&self) -> &Places {
        &self.places
    }

    pub fn run(
        &self,
        job: Job,
        catalog: &Catalog,
        tree: Option<&Path>,
        report: &mut Report,
    ) -> Result<bool> {
        let carry_out = |installer: &Installer| {
            let changes = match job {
                Job::Install => installer.install(&self.places.names()),
                Job::Uninstall => installer.uninstall(&self.places.names()),
            };
            changes.map_err(|error| {
                error.advise(
                    ErrorKind::WouldLoseWork,
                    "--force does that, and with --dry-run it names each file that would be lost",
                )
            })
        };
        let folders = self.places.folders()?;
        let installers: Vec<_> = folders
            .iter()
            .map(|folder| installer(catalog, folder, tree).force(self.force).dry_run(self.dry_run))
            .collect();
        // A refusal in any folder must come before the first is changed.
        installers
            .iter()
            .skip(1)
            .try_for_each(|installer| carry_out(&installer.clone().dry_run(true)).map(drop))?;
        for installer in installers {
            let changes = carry_out(&installer)?;
            for change in &changes {
                report.say(change);
                for file in change.lost_files() {
                    report.say(format_args!("  loses {}", Printable(file)));
                }
            }
            report.warnings.extend(installer.warnings(&changes)?);
            let ending = if self.dry_run { " (a dry run: nothing was changed)" } else { "" };
            report.say(format_args!(
                "{} in {}{ending}",
                count(changes.len(), "skill"),
                installer.dir.display()
            ));
        }
        Ok(true)
    }
}

pub fn list(catalog: &Catalog, report: &mut Report) -> Result<bool> {
    let row = |skill: Skill| {
        vec![
            skill.name().into(),
            if skill.is_routed() { skill.summary() } else { "(read by name only)" }.into(),
        ]
    };
    report.say(table(&catalog.skills().map(row).collect::<Vec<_>>()));
    Ok(true)
}

pub fn read(catalog: &Catalog, request: &str, report: &mut Report) -> Result<bool> {
    report.text += &match catalog.read(request) {
        Ok(answer) => answer.to_string(),
        Err(list) if list.kind() == skills_runtime::ReadErrorKind::Folder => format!("{list}\n"),
        Err(miss) => return Err(Error::new(ErrorKind::UnknownSkill, miss.to_string())),
    };
    Ok(true)
}
