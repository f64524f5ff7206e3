//! The subcommand that a program mounts.

pub(crate) mod jobs;

use std::process::ExitCode;

use skills_runtime::Catalog;

use self::jobs::{ChangeArguments, Job, Places};
use crate::terminal;

/// Install this program's skills for an agent, or read them
#[derive(Clone, Debug, clap::Args)]
pub struct SkillsCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Clone, Debug, clap::Subcommand)]
enum Action {
    /// Write skills into an agent's folder
    Install(ChangeArguments),
    /// Remove skills that `install` wrote
    Uninstall(ChangeArguments),
    /// Say which installed skills are current, stale, edited or missing
    Status(Places),
    /// List the skills
    List,
    /// Print a skill, or one of its files
    Read {
        /// A skill's name, or NAME/PATH
        name: String,
    },
}

impl SkillsCommand {
    /// Carries the command out on `catalog`, and prints its result or its error.
    ///
    /// The status is 0, or 1 for a failed job or for skills that are not current.
    #[must_use = "return it from `main`, or every failure exits with 0"]
    pub fn run(&self, catalog: &Catalog) -> ExitCode {
        terminal::exit_code(match &self.action {
            Action::Install(change) => change.run(Job::Install, catalog, None),
            Action::Uninstall(change) => change.run(Job::Uninstall, catalog, None),
            Action::Status(places) => places.status(catalog, None),
            Action::List => jobs::list(catalog),
            Action::Read { name } => jobs::read(catalog, name),
        })
    }
}
