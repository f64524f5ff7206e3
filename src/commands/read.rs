//! `read`

use skills_runtime::Catalog;

use super::Passed;
use super::tree::Tree;
use crate::{Error, ErrorKind, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A skill's name, NAME/PATH, or a URI
    name: String,
    #[command(flatten)]
    tree: Tree,
}

pub(super) fn run(arguments: Arguments, embedded: &Catalog) -> Passed {
    let answer = arguments
        .tree
        .catalog(embedded)?
        .read(&arguments.name)
        .map_err(|miss| Error::new(ErrorKind::Other, miss.to_string()))?;
    terminal::emit(&answer.to_string()).map(|()| true)
}
