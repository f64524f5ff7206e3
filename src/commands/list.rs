//! `list`

use serde_json::{Value, json};
use skills_runtime::{Catalog, File, Skill};

use crate::flags;
use crate::program::Passed;
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub tree: flags::Tree,
    /// Print an array with one object a skill
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    match arguments.json {
        true => terminal::emit_json(&catalog.skills().map(skill_json).collect::<Vec<_>>())
            .map(|()| true),
        false => terminal::reporting(|report| skills_install::__private::list(catalog, report)),
    }
}

fn skill_json(skill: Skill) -> Value {
    let file_json = |file: File| {
        json!({
            "path": file.path(),
            "uri": file.uri(),
            "media_type": file.media_type(),
            "size": file.bytes().len(),
            "sha256": file.sha256(),
            "executable": file.is_executable(),
        })
    };
    json!({
        "name": skill.name(),
        "summary": skill.summary(),
        "description": skill.description(),
        "routed": skill.is_routed(),
        "files": skill.files().map(file_json).collect::<Vec<_>>(),
    })
}
