//! `verify`

use std::fmt::Display;
use std::path::PathBuf;

use super::program::Passed;
use super::project::DEFAULT_TREE;
use crate::{pack, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder that `pack` wrote
    #[arg(required_unless_present = "source", conflicts_with_all = ["source", "dir", "config"])]
    pack: Option<PathBuf>,
    /// Instead, compare what `npx skills add` takes from this repository with its authored skills
    #[arg(long, value_name = "REPO")]
    source: Option<PathBuf>,
    /// The authored tree [default: REPO/skills]
    #[arg(long, requires = "source")]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE", requires = "source")]
    config: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments) -> Passed {
    match arguments.source {
        Some(repo) => {
            let tree = arguments
                .dir
                .or_else(|| super::project::declared_in(&repo))
                .unwrap_or_else(|| repo.join(DEFAULT_TREE));
            report(
                &pack::verify_source(repo, tree, arguments.config.as_deref()).map_err(|error| {
                    error.advise(crate::ErrorKind::BadTree, "--dir names another folder")
                })?,
                "the installer finds exactly the authored skills",
            )
        }
        None => report(
            &pack::verify(arguments.pack.unwrap_or_default())?,
            "every file matches index.json",
        ),
    }
}

fn report(faults: &[impl Display], all_is_well: &str) -> Passed {
    faults.iter().try_for_each(terminal::say)?;
    if faults.is_empty() {
        terminal::say(all_is_well)?;
    }
    Ok(faults.is_empty())
}
