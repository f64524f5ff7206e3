//! `read`

use super::program::{Passed, Program};
use super::tree::Tree;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A skill's name, NAME/PATH, or a URI
    name: String,
    #[command(flatten)]
    tree: Tree,
}

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    skills_install::shared::read(&arguments.tree.catalog(program)?, &arguments.name)
}
