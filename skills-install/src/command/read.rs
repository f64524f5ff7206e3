//! `read` and `list`

use serde_json::{Value, json};
use skills_core::layout::table;
use skills_runtime::__private::WithoutTools;
use skills_runtime::{Catalog, File, ReadErrorKind, Skill};

use super::report::Report;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct ReadArguments {
    /// A skill's name, NAME/PATH, or a URI [default: the only skill]
    #[arg(id = "skills-name", value_name = "NAME")]
    name: Option<String>,
    /// Print only the file, byte for byte
    #[arg(id = "skills-raw", long = "raw", conflicts_with = "skills-json")]
    raw: bool,
    /// Print the file and the paths of the skill's others as JSON
    #[arg(id = "skills-json", long = "json")]
    json: bool,
}

impl ReadArguments {
    /// With `as_tool` the text is that of `read_skill`, which it then names.
    pub fn run(&self, catalog: &Catalog, as_tool: bool, report: &mut Report) -> Result<bool> {
        let only = catalog
            .skills()
            .next()
            .filter(|_| catalog.skills().len() == 1)
            .map(|skill| skill.name());
        let Some(name) = self.name.as_deref().or(only) else {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                format!(
                    "there are {} skills: name one, as `list` shows them",
                    catalog.skills().len()
                ),
            ));
        };
        match catalog.read(name) {
            Ok(answer) if self.raw => report.output.extend(answer.file().bytes()),
            Ok(answer) if self.json => {
                let file = answer.file();
                let skill = answer.file().skill();
                let files = Vec::from_iter(skill.files().map(|file| file.path()));
                report.say_json(&json!({"skill": skill.name(), "path": file.path(), "text": file.text(), "files": files}))?
            }
            Ok(answer) if as_tool => report.output.extend(answer.to_string().bytes()),
            Ok(answer) => report.output.extend(WithoutTools(answer).to_string().bytes()),
            Err(list) if list.kind() == ReadErrorKind::Folder && !self.raw && !self.json => {
                report.output.extend(format!("{list}\n").bytes())
            }
            Err(miss) => {
                let message =
                    if as_tool { miss.to_string() } else { WithoutTools(&miss).to_string() };
                return Err(Error::new(ErrorKind::UnknownSkill, message));
            }
        }
        Ok(true)
    }
}

pub fn list(catalog: &Catalog, as_json: bool, report: &mut Report) -> Result<bool> {
    if as_json {
        return report.say_json(&catalog.skills().map(skill_json).collect()).map(|()| true);
    }
    let row = |skill: Skill| {
        let summary = if skill.is_routed() { skill.summary() } else { "(read by name only)" };
        vec![skill.name().into(), summary.into()]
    };
    report.say(table(&catalog.skills().map(row).collect::<Vec<_>>()));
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
    let mut row = json!({
        "name": skill.name(),
        "summary": skill.summary(),
        "description": skill.description(),
        "routed": skill.is_routed(),
        "files": skill.files().map(file_json).collect::<Vec<_>>(),
    });
    if skill.groups().next().is_some() {
        row["groups"] = skill.groups().collect();
    }
    row
}
