//! The subcommand that a program mounts.
#![allow(missing_docs, reason = "only the two commands are public")]

pub(crate) mod changes;
mod mounted;
mod places;
pub(crate) mod read;
pub(crate) mod report;
pub(crate) mod status;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use skills_core::layout::escape;
use skills_disk::Context;
use skills_runtime::Catalog;

use self::changes::{ChangeArguments, InstallArguments};
use self::mounted::Mounted;
use self::read::ReadArguments;
use self::report::Report;
use self::status::StatusArguments;
use crate::{ErrorKind, Result, Setup};

/// Install this program's skills for an agent, or read them
#[derive(Clone, Debug, clap::Args)]
pub struct SkillsCommand {
    #[command(subcommand)]
    action: Mounted<Action>,
}

#[derive(Clone, Debug, clap::Subcommand)]
enum Action {
    /// Write skills into an agent's folder
    Install(InstallArguments),
    /// Remove skills that `install` wrote
    Uninstall(ChangeArguments),
    /// Say which installed skills are current, stale, edited or missing
    #[command(alias = "check")]
    Status(StatusArguments),
    /// List the skills
    List {
        /// Print them as JSON
        #[arg(id = "skills-json", long = "json")]
        json: bool,
    },
    /// Print a skill, or one of its files
    Read(ReadArguments),
}

impl SkillsCommand {
    /// Carries the command out on `catalog`, and prints its result or its error.
    ///
    /// The status is 0, or 1 for a failed job or for skills that are not current, or 2 for a wrong argument.
    #[must_use = "return it from `main`, or every failure exits with 0"]
    pub fn run(&self, catalog: &Catalog) -> ExitCode {
        self.run_with(&Setup::new(catalog))
    }

    /// The same for a program that adds hosts, or takes over its earlier installs.
    #[must_use = "return it from `main`, or every failure exits with 0"]
    pub fn run_with(&self, setup: &Setup) -> ExitCode {
        exit_code(self.try_run(setup))
    }

    /// The same for a `main` that returns a `Result<ExitCode, _>`. The code is 1 if `status` finds
    /// skills that are not current.
    ///
    /// # Errors
    ///
    /// If the job fails. The error is not printed.
    pub fn try_run(&self, setup: &Setup) -> Result<ExitCode> {
        let (mut report, Mounted { action, inherited }) = (Report::default(), self.action.clone());
        let has_passed = match action {
            Action::Install(mut flags) => {
                flags.change.inherit(&inherited);
                flags.install(setup, None).and_then(|job| job.run(&mut report))
            }
            Action::Uninstall(mut flags) => {
                flags.inherit(&inherited);
                flags.uninstall(setup, None).and_then(|job| job.run(&mut report))
            }
            Action::Status(mut flags) => {
                flags.places.global |= inherited.contains(&"global");
                flags.run(setup, None, &mut report)
            }
            Action::List { json } => read::list(&setup.catalog, json, &mut report),
            Action::Read(flags) => flags.run(&setup.catalog, false, &mut report),
        };
        print(&report).and(has_passed).map(|has_passed| u8::from(!has_passed).into())
    }
}

/// Install this program's skills for an agent
// A program flattens it into the command that it had before. The line above is that command's help.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct InstallCommand {
    #[command(flatten)]
    arguments: InstallArguments,
}

impl InstallCommand {
    /// Does what `skills install` does, with the status of [`SkillsCommand::run`].
    #[must_use = "return it from `main`, or every failure exits with 0"]
    pub fn run_with(&self, setup: &Setup) -> ExitCode {
        exit_code(self.try_run(setup))
    }

    /// The same for a `main` that returns a `Result<ExitCode, _>`.
    ///
    /// # Errors
    ///
    /// If the job fails. The error is not printed.
    pub fn try_run(&self, setup: &Setup) -> Result<ExitCode> {
        let action =
            Mounted { action: Action::Install(self.arguments.clone()), inherited: Vec::new() };
        SkillsCommand { action }.try_run(setup)
    }
}

fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        note(&format!("error: {error}"));
        (1 + u8::from(error.kind() == ErrorKind::InvalidInput)).into()
    })
}

fn note(text: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", escape(text));
}

/// Its output on stdout, and its warnings on stderr.
pub fn print(report: &Report) -> Result<()> {
    let mut stdout = io::stdout();
    let written = match stdout.is_terminal() {
        true => stdout.write_all(report.for_terminal().as_bytes()),
        false => stdout.write_all(&report.output),
    };
    let written = written.and_then(|()| stdout.flush());
    for warning in report.warnings.iter() {
        note(&format!("warning: {warning}"));
    }
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("write to stdout"),
    }
}
