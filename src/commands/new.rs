//! `new`

use std::path::PathBuf;

use crate::flags;
use crate::program::Passed;
use crate::project::Tree;
use crate::scaffold::{NewSkill, Written};
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The skill's name, or CATEGORY/NAME. The tree's prefix is added where it is missing
    name: String,
    #[command(flatten)]
    pub sources: flags::Sources,
    /// Put it beside the skills of this group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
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

pub(super) fn run(arguments: &Arguments, tree: &Tree) -> Passed {
    tree.refuse_pack()?;
    let skill = NewSkill {
        path: &arguments.name,
        group: arguments.group.as_deref(),
        summary: arguments.summary.as_deref(),
        description: arguments.description.as_deref(),
        script: arguments.script,
        template: arguments.template.as_deref(),
    };
    let Written { files, findings, hides_skills, missed_group } = skill.create(tree)?;
    terminal::warn(missed_group.map(|group| {
        format!("the skill is not in `{group}` yet: add it where that group lists its skills")
    }));
    for finding in findings.iter() {
        terminal::note_colored(&(finding.colored() + "\n\n"));
    }
    terminal::warn(hides_skills.then_some(
        "`npx skills add` now misses more of these skills: `verify --source .` says which",
    ));
    files
        .iter()
        .try_for_each(|file| terminal::say(format_args!("created {}", file.display())))
        .map(|()| true)
}
