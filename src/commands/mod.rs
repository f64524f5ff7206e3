//! The command line: one module a command.

mod activity;
mod budget;
mod check;
mod diff;
mod eval;
mod index;
mod init;
mod install;
mod list;
mod manifest;
mod new;
mod pack;
mod read;
mod run;
mod search;
mod serve;
mod usage;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::program::{Passed, Program};
use crate::project::{self, Loaded, Need, Request, Resolved, Tree};
use crate::{Error, ErrorKind, Result, findings, terminal};

/// The command line, under the name that the program was started by.
fn named_command(program: &Program) -> clap::Command {
    let path = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    let name =
        path.file_stem().map_or("skillbake".into(), |name| name.to_string_lossy().into_owned());
    let command = Command::command().name(name).version(program.version());
    let commands = grouped(&command);
    command.help_template(format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{commands}Options:\n{{options}}{{after-help}}"))
}

/// Each group of commands in `--help`, the everyday ones first.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Write and check", &["init", "new", "check", "diff"]),
    ("Give to an agent", &["serve", "install", "status", "uninstall", "index"]),
    ("See what an agent gets", &["list", "read", "search", "budget", "eval", "activity"]),
    ("Publish", &["pack", "verify"]),
    ("Scripts and the shell", &["run", "manifest", "usage", "completions"]),
];

/// clap puts all subcommands under one heading.
fn grouped(command: &clap::Command) -> String {
    let mut text = String::new();
    for (title, names) in GROUPS {
        text += &format!("{title}:\n");
        for inner in names.iter().filter_map(|name| command.find_subcommand(name)) {
            text +=
                &format!("  {:<13}{}\n", inner.get_name(), inner.get_about().unwrap_or_default());
        }
        text += "\n";
    }
    text
}

/// Check, serve, pack, install and run Agent Skills.
///
/// A tree is a folder of skills. Commands work on the tree that --dir names, or else on your project's
/// after `init`, or else on the skills that are compiled into this program.
#[derive(Parser)]
#[command(
    version,
    // Only the flags of the command that is run are built, which start-up would otherwise wait for.
    defer = true,
    after_help = "Exit status: 0 for success, 1 for findings or a failure, 2 for wrong arguments."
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
    /// Check a tree, and report every finding
    Check(check::Arguments),
    /// Show what changes for the agent since a git revision
    Diff(diff::Arguments),
    /// Show each budget, and what each skill spends
    Budget(budget::Arguments),
    /// Keep a list of the skills in AGENTS.md or its like, or a table in a README
    Index(index::Arguments),
    /// Start a new skill
    New(new::Arguments),
    /// Test whether requests reach the right skill
    Eval(eval::Arguments),
    /// Write a pack: the folder that `npx skills add` installs
    Pack(pack::Arguments),
    /// Check a pack, or what the installer would take from a repository
    Verify(verify::Arguments),
    /// Install skills into the folder where a host, such as Claude Code, looks for them
    Install(install::Install),
    /// Remove skills that `install` wrote
    Uninstall(install::Uninstall),
    /// Say which installed skills are current, stale, edited or missing
    Status(install::Status),
    /// Write a JSON manifest of the skills, for a program that runs their scripts
    Manifest(manifest::Arguments),
    /// Run a skill's scripts/main.py, with one JSON object on stdin
    Run(run::Arguments),
    /// Total the tokens that scripts have reported
    Usage(usage::Arguments),
    /// Report what agents read, and what they searched for in vain
    Activity(activity::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub(crate) fn main(program: Program) -> ExitCode {
    let program = &program;
    let command = Command::from_arg_matches(&named_command(program).get_matches())
        .unwrap_or_else(|error| error.exit());
    match run(command, program) {
        Ok(has_passed) => u8::from(!has_passed).into(),
        Err(error) => {
            terminal::note(format_args!("error: {error}"));
            (1 + u8::from(error.kind() == ErrorKind::InvalidInput)).into()
        }
    }
}

fn run(command: Command, program: &Program) -> Passed {
    let needing = |flags: &crate::flags::Tree, need: Need| {
        load(resolve(&flags.request(program))?, program, need)
    };
    let skills = |flags: &crate::flags::Tree| needing(flags, Need::default());
    let view = |tree: &crate::flags::Tree, groups: &crate::flags::Groups| {
        narrow(needing(tree, Need::for_groups(groups.are_given()))?, groups)
    };
    let sources = |request: Request| {
        resolve(&request)?
            .ok_or_else(|| Error::new(ErrorKind::InvalidInput, "name a tree with --dir"))
    };
    match &command {
        Command::Serve(given) if given.watch => {
            let request = given.tree.request(program);
            serve::watch(given, program, request.clone(), resolve(&request)?)
        }
        Command::Serve(given) => {
            let Resolved { tree, note } = project::resolve(&given.tree.request(program))?;
            let need = Need { ignored_files: true, groups: given.groups.are_given() };
            serve::run(given, program, &load(tree, program, need)?.catalog, note)
        }
        Command::List(given) => list::run(given, &view(&given.tree, &given.groups)?.catalog),
        Command::Read(given) => read::run(given, &view(&given.tree, &given.groups)?.catalog),
        Command::Search(given) => search::run(given, &view(&given.tree, &given.groups)?.catalog),
        Command::Check(given) => {
            let (request, parts) =
                project::parts::find(given.sources.request(program), &given.paths)?;
            check::run(given, &sources(request)?, &crate::check::selection::Selection(parts))
        }
        Command::Diff(given) => diff::run(given, &sources(given.sources.request(program))?),
        Command::Activity(given) => activity::run(given, &skills(&given.tree)?.catalog),
        Command::Budget(given) => {
            budget::run(given, program, resolve(&given.tree.request(program))?)
        }
        Command::Index(given) => index::run(given, &view(&given.tree, &given.groups)?),
        Command::New(given) => new::run(given, &sources(given.sources.request(program))?),
        Command::Eval(given) => {
            let tree = sources(given.sources.request(program))?;
            eval::run(
                given,
                &load(Some(tree.clone()), program, Need::default())?.catalog,
                tree.source.root(),
            )
        }
        Command::Pack(given) => {
            let tree = resolve(&given.tree.request(program))?.map(|tree| given.versioned(tree));
            pack::run(given, &narrow(load(tree, program, Need::ALL)?, &given.groups)?)
        }
        Command::Verify(given) => match given.request(program) {
            Some((repository, request)) => verify::source(repository, &sources(request)?),
            None => verify::pack(given),
        },
        Command::Init(given) => init::run(given),
        Command::Install(given) => install::install(given, &needing(&given.tree, Need::ALL)?),
        Command::Uninstall(given) => install::uninstall(
            given,
            &needing(&given.tree, Need::for_groups(given.own.has_groups()))?,
        ),
        Command::Status(given) => {
            install::status(given, &needing(&given.tree, Need::for_groups(given.own.has_groups()))?)
        }
        Command::Manifest(given) => {
            manifest::run(given, &view(&given.tree, &given.groups)?.catalog)
        }
        Command::Run(given) => run::run(given, &skills(&given.tree)?.catalog),
        Command::Usage(given) => usage::run(given),
        Command::Completions { shell } => completions(*shell, named_command(program)),
    }
}

fn resolve(request: &Request) -> Result<Option<Tree>> {
    let resolved = project::resolve(request)?;
    resolved.note.iter().for_each(terminal::note);
    Ok(resolved.tree)
}

/// Compiles the tree, if there is one, and says what is wrong with it.
fn load(tree: Option<Tree>, program: &Program, need: Need) -> Result<Loaded> {
    let Some(tree) = tree else {
        return Ok(Loaded { catalog: program.embedded, tree: None, plugins: Vec::new() });
    };
    let outcome = tree.source.compile();
    terminal::note_colored(&findings::brief(&tree.source, &outcome));
    let loaded = Loaded::new(tree, &outcome)?;
    project::refuse_doubts(outcome.doubts(), need)?;
    Ok(loaded)
}

fn narrow(all: Loaded, groups: &crate::flags::Groups) -> Result<Loaded> {
    Ok(Loaded { catalog: groups.narrow(&all.catalog)?, ..all })
}

fn completions(shell: clap_complete::Shell, mut command: clap::Command) -> Passed {
    let name = command.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    terminal::emit(&String::from_utf8_lossy(&script)).map(|()| true)
}

#[test]
fn the_bundled_skills_match_the_program() {
    static SKILLS: skills_runtime::Catalog = skills_runtime::include_skills!("skills");
    skills_install::assert_commands(&SKILLS, &Command::command().name("skillbake"));
    skills_runtime::assert_tools(&SKILLS, ["search_skills", "run_skill"]);
}

#[test]
fn every_command_is_in_a_group() {
    let command = Command::command();
    assert_eq!(grouped(&command).matches("\n  ").count(), command.get_subcommands().count());
}
