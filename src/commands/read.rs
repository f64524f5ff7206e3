//! `read`

use crate::program::Passed;
use skills_runtime::Catalog;

use crate::flags;
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A skill's name, NAME/PATH, or a URI
    name: String,
    #[command(flatten)]
    pub tree: flags::Tree,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    terminal::reporting(|report| skills_install::__private::read(catalog, &arguments.name, report))
}
