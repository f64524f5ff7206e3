//! The subcommand that a program mounts.

pub(crate) mod jobs;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use skills_core::layout::escape;
use skills_disk::Context;
use skills_runtime::Catalog;

use self::jobs::{ChangeArguments, Job, Places, Report};
use crate::{ErrorKind, Result};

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
        let mut report = Report::default();
        let has_passed = match &self.action {
            Action::Install(change) => change.run(Job::Install, catalog, None, &mut report),
            Action::Uninstall(change) => change.run(Job::Uninstall, catalog, None, &mut report),
            Action::Status(places) => places.status(catalog, None, &mut report),
            Action::List => jobs::list(catalog, &mut report),
            Action::Read { name } => jobs::read(catalog, name, &mut report),
        };
        match print(&report).and(has_passed) {
            Ok(has_passed) => u8::from(!has_passed).into(),
            Err(error) => {
                note(&format!("error: {error}"));
                (1 + u8::from(error.kind() == ErrorKind::InvalidInput)).into()
            }
        }
    }
}

fn note(text: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", escape(text));
}

fn print(report: &Report) -> Result<()> {
    let mut stdout = io::stdout();
    let written = match stdout.is_terminal() && !report.text.is_empty() {
        true => writeln!(stdout, "{}", escape(&report.text)),
        false => stdout.write_all(report.text.as_bytes()).and_then(|()| stdout.flush()),
    };
    report.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("write to stdout"),
    }
}
