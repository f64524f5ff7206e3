//! `read`

use super::tree::Tree;
use super::{Passed, Program};
use crate::{Error, ErrorKind, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A skill's name, NAME/PATH, or a URI
    name: String,
    #[command(flatten)]
    tree: Tree,
}

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    let answer = arguments
        .tree
        .catalog(program)?
        .read(&arguments.name)
        .map_err(|miss| Error::new(ErrorKind::Other, miss.to_string()))?;
    terminal::emit(&answer.to_string()).map(|()| true)
}
