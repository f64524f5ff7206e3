//! `read`

use skills_install::__private::ReadArguments;
use skills_runtime::Catalog;

use crate::program::Passed;
use crate::{flags, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    read: ReadArguments,
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    terminal::reporting(|report| arguments.read.run(catalog, true, report))
}
