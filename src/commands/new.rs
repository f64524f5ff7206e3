//! `new`

use std::path::PathBuf;

use super::program::{Passed, Program};
use super::tree::Sources;
use crate::scaffold::NewSkill;
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The skill's name, or CATEGORY/NAME. The tree's prefix is added where it is missing
    name: String,
    #[command(flatten)]
    sources: Sources,
    /// Its routing line
    #[arg(long, value_name = "TEXT")]
    summary: Option<String>,
    /// What it does and when to use it
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Add a scripts/main.py that reports its tokens
    #[arg(long)]
    script: bool,
    /// Copy this folder, filling {{name}}, {{summary}}, {{description}}, {{date}} and {{commit}}
    #[arg(long, value_name = "DIR")]
    template: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    let skill = NewSkill {
        path: &arguments.name,
        summary: arguments.summary.as_deref(),
        description: arguments.description.as_deref(),
        script: arguments.script,
        template: arguments.template.as_deref(),
    };
    let files =
        skill.create(&arguments.sources.source(program), arguments.sources.config.is_some())?;
    files
        .iter()
        .try_for_each(|file| terminal::say(format_args!("created {}", file.display())))
        .map(|()| true)
}
