//! The command line: one module a command.

mod budget;
mod check;

mod eval;
mod install;
mod list;
mod manifest;
mod new;
mod pack;
mod read;
mod run;
mod search;
mod serve;
mod tree;
mod usage;
mod verify;

use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use skills_runtime::Catalog;

use crate::{ErrorKind, Result, terminal};

/// Whether a command that ran to its end found nothing wrong.
type Passed = Result<bool>;

/// Check, serve, pack, install and run Agent Skills.
///
/// Commands work on the skills that are compiled into this program, or with --dir on a tree on disk.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0, 1 for findings or a failed job, 2 for a wrong call."
)]
enum Command {
    /// Serve the skills over MCP, on stdio or HTTP
    Serve(serve::Arguments),
    /// List the skills
    List(list::Arguments),
    /// Print what the read_skill tool answers
    Read(read::Arguments),
    /// Find the skills for a task
    Search(search::Arguments),
    /// Report every fault in a tree
    Check(check::Arguments),
    /// Show each budget, and what each skill spends
    Budget(budget::Arguments),
    /// Start a new skill
    New(new::Arguments),
    /// Test whether requests reach the right skill
    Eval(eval::Arguments),
    /// Write the folder that `npx skills add` installs
    Pack(pack::Arguments),
    /// Check a pack, or what the installer would take from a repository
    Verify(verify::Arguments),
    /// Write skills into an agent's folder
    Install(install::Arguments),
    /// Remove skills that `install` wrote
    Uninstall(install::Arguments),
    /// Write the index that orchestrators load
    Manifest(manifest::Arguments),
    /// Run a skill's scripts/main.py, with one JSON object on stdin
    Run(run::Arguments),
    /// Total the tokens that scripts have reported
    Usage(usage::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub(crate) fn main(embedded: &Catalog) -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(arguments) => serve::run(arguments, embedded),
        Command::List(arguments) => list::run(arguments, embedded),
        Command::Read(arguments) => read::run(arguments, embedded),
        Command::Search(arguments) => search::run(arguments, embedded),
        Command::Check(arguments) => check::run(arguments),
        Command::Budget(arguments) => budget::run(arguments, embedded),
        Command::New(arguments) => new::run(arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Pack(arguments) => pack::run(arguments, embedded),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Install(arguments) => {
            install::run(arguments, embedded, crate::install::Installer::install)
        }
        Command::Uninstall(arguments) => {
            install::run(arguments, embedded, crate::install::Installer::uninstall)
        }
        Command::Manifest(arguments) => manifest::run(arguments, embedded),
        Command::Run(arguments) => run::run(arguments, embedded),
        Command::Usage(arguments) => usage::run(arguments),
        Command::Completions { shell } => completions(shell),
    };
    match outcome {
        Ok(passed) => u8::from(!passed).into(),
        Err(error) => {
            terminal::note(format_args!("error: {error}"));
            (1 + u8::from(error.kind() == ErrorKind::InvalidInput)).into()
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Passed {
    // A crate of its own gives the program another name.
    let program = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    let name =
        program.file_stem().map_or("skillbake".into(), |name| name.to_string_lossy().into_owned());
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command().name(&name), name, &mut script);
    terminal::emit(&String::from_utf8_lossy(&script)).map(|()| true)
}

/// Parses a flag's number of seconds.
fn seconds(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.001..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a positive number of seconds, such as 30")
}
