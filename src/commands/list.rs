//! `list`

use skills_runtime::Catalog;

use crate::flags;
use crate::program::Passed;
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
    /// Print an array with one object a skill
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    terminal::reporting(|report| skills_install::__private::list(catalog, arguments.json, report))
}
