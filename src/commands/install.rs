//! `install`, `uninstall` and `status`

use skills_install::shared::{ChangeArguments, Job, Places};

use super::program::{Passed, Program};
use super::tree::Tree;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    change: ChangeArguments,
    #[command(flatten)]
    tree: Tree,
}

#[derive(clap::Args)]
pub(super) struct StatusArguments {
    #[command(flatten)]
    places: Places,
    #[command(flatten)]
    tree: Tree,
}

pub(super) fn run(Arguments { change, tree }: Arguments, program: &Program, job: Job) -> Passed {
    let catalog = tree.catalog(program)?;
    change
        .places()
        .folders()?
        .iter()
        .try_for_each(|folder| tree.refuse_overlap(folder, program))?;
    change.run(job, &catalog, tree.source(program).as_ref().map(|source| source.root()))
}

pub(super) fn status(
    StatusArguments { places, tree }: StatusArguments,
    program: &Program,
) -> Passed {
    places
        .status(&tree.catalog(program)?, tree.source(program).as_ref().map(|source| source.root()))
}
