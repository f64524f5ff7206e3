//! `list`

use serde_json::{Value, json};
use skills_runtime::{File, Skill};

use super::tree::Tree;
use super::{Passed, Program};
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    tree: Tree,
    /// Print an array with one object a skill
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    let skills = arguments.tree.catalog(program)?.skills();
    if arguments.json {
        terminal::emit_json(&skills.map(skill_json).collect::<Vec<_>>())?;
    } else {
        let row = |skill: Skill| {
            vec![
                skill.name().into(),
                if skill.is_routed() { skill.summary() } else { "(read by name only)" }.into(),
            ]
        };
        terminal::say(terminal::table(&skills.map(row).collect::<Vec<_>>()))?;
    }
    Ok(true)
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
