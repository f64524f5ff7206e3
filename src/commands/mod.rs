//! The command line: one module a command.

mod budget;
mod check;

mod eval;
mod flags;
mod index;
mod init;
mod install;
mod list;
mod load;
mod manifest;
mod new;
mod pack;
mod program;
mod project;
mod read;
mod run;
mod search;
mod serve;
mod setup;
mod tree;
mod usage;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use skills_install::shared::Job;

use self::program::Passed;
pub(crate) use self::program::Program;
use crate::terminal;

/// The command line, under the name that the program was started by.
fn named_command(program: &Program) -> clap::Command {
    let path = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    let name =
        path.file_stem().map_or("skillbake".into(), |name| name.to_string_lossy().into_owned());
    Command::command().name(name).version(program.version())
}

/// Check, serve, pack, install and run Agent Skills.
///
/// Commands work on the skills that are compiled into this program, or with --dir on a tree on disk.
/// `check`, `new` and `eval` always need one on disk.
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
    /// Find a repository's skills, and write their settings and baseline
    Init(init::Arguments),
    /// Report every fault in a tree
    Check(check::Arguments),
    /// Show each budget, and what each skill spends
    Budget(budget::Arguments),
    /// Keep a list of the skills in AGENTS.md or its like, or a table in a README
    Index(index::Arguments),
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
    /// Say which installed skills are current, stale, edited or missing
    Status(install::StatusArguments),
    /// Write the index that orchestrators load
    Manifest(manifest::Arguments),
    /// Run a skill's scripts/main.py, with one JSON object on stdin
    Run(run::Arguments),
    /// Total the tokens that scripts have reported
    Usage(usage::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub(crate) fn main(program: Program) -> ExitCode {
    let program = &program;
    let command = Command::from_arg_matches(&named_command(program).get_matches())
        .unwrap_or_else(|error| error.exit());
    let outcome = match command {
        Command::Serve(arguments) => serve::run(arguments, program),
        Command::List(arguments) => list::run(arguments, program),
        Command::Read(arguments) => read::run(arguments, program),
        Command::Search(arguments) => search::run(arguments, program),
        Command::Check(arguments) => check::run(arguments, program),
        Command::Budget(arguments) => budget::run(arguments, program),
        Command::Index(arguments) => index::run(arguments, program),
        Command::New(arguments) => new::run(arguments, program),
        Command::Eval(arguments) => eval::run(arguments, program),
        Command::Pack(arguments) => pack::run(arguments, program),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Install(arguments) => install::run(arguments, program, Job::Install),
        Command::Uninstall(arguments) => install::run(arguments, program, Job::Uninstall),
        Command::Status(arguments) => install::status(arguments, program),
        Command::Manifest(arguments) => manifest::run(arguments, program),
        Command::Run(arguments) => run::run(arguments, program),
        Command::Usage(arguments) => usage::run(arguments),
        Command::Completions { shell } => completions(shell, named_command(program)),
    };
    terminal::exit_code(outcome)
}

fn completions(shell: clap_complete::Shell, mut command: clap::Command) -> Passed {
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    terminal::emit(&String::from_utf8_lossy(&script)).map(|()| true)
}

#[test]
fn the_bundled_skills_match_the_program() {
    static SKILLS: skills_runtime::Catalog = skills_runtime::include_skills!("skills");
    skills_install::assert_commands(&SKILLS, &Command::command().name("skillbake"));
    skills_runtime::assert_tools(&SKILLS, ["search_skills", "run_skill"]);
}
