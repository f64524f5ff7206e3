//! `install` and `uninstall`

use std::path::PathBuf;

use super::tree::Tree;
use super::{Passed, Program};
use crate::install::{Agent, Change, Installer};
use crate::{ErrorKind, Result, terminal};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["to", "agent"]).required(true))]
pub(super) struct Arguments {
    /// The skills [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The folder that holds an agent's skills
    #[arg(long, value_name = "DIR", conflicts_with = "global")]
    to: Option<PathBuf>,
    /// Instead of --to, this host's folder in the current project
    #[arg(long, value_parser = |name: &str| Agent::named(name).ok_or("no host has this name"))]
    agent: Option<Agent>,
    /// With --agent, its folder for all of the user's projects
    #[arg(long, requires = "agent")]
    global: bool,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead even where edits, or a skill from elsewhere, would be lost
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    tree: Tree,
}

pub(super) fn run(
    arguments: Arguments,
    program: &Program,
    job: fn(&Installer, &[&str]) -> Result<Vec<Change>>,
) -> Passed {
    let dir = match arguments.agent {
        Some(agent) if arguments.global => agent
            .global_folder()
            .map_err(|error| error.advise(ErrorKind::NoHome, "name a folder with --to"))?,
        Some(agent) => agent.project_folder(),
        None => arguments.to.unwrap_or_default(),
    };
    let catalog = arguments.tree.catalog(program)?;
    arguments.tree.refuse_overlap(&dir, program)?;
    let installer =
        Installer::new(&catalog, &dir).force(arguments.force).dry_run(arguments.dry_run);
    let installer = match arguments.tree.source(program) {
        Some(source) => installer.loaded_from(source.root()),
        None => installer,
    };
    let changes = job(&installer, &arguments.names.iter().map(String::as_str).collect::<Vec<_>>())
        .map_err(|error| {
            error.advise(
                ErrorKind::WouldLoseWork,
                "--force does that, and with --dry-run it names each file that would be lost",
            )
        })?;
    for change in &changes {
        terminal::say(change)?;
        change.lost_files().iter().try_for_each(|file| {
            terminal::say(format_args!("  loses {}", skills_core::Printable(file)))
        })?;
    }
    for warning in installer.warnings(&changes)? {
        terminal::note(format_args!("warning: {warning}"));
    }
    let ending = if arguments.dry_run { " (a dry run: nothing was changed)" } else { "" };
    terminal::say(format_args!(
        "{} in {}{ending}",
        terminal::count(changes.len(), "skill"),
        dir.display()
    ))
    .map(|()| true)
}
