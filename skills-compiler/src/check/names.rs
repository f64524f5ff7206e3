//! Names against their folders, the prefix and each other.

use crate::settings::Settings;
use crate::skill::Skill;
use crate::{Finding, Rule};

pub(super) fn settle(skills: &mut [Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let mut report = |skill: &Skill, rule, message: String, help: String| {
        let span = skill
            .frontmatter
            .as_ref()
            .and_then(|read| read.name.as_ref())
            .map(|name| name.span.clone());
        findings.push(Finding::new(
            rule,
            skill.entry().at(&span.unwrap_or_default()),
            message,
            help,
        ));
    };
    for skill in skills.iter_mut() {
        let Some(name) = skill.declared_name().map(str::to_owned) else { continue };
        let folder = &skill.folder.name;
        if name != *folder {
            let message = format!("the skill is named `{name}`, but its folder is `{folder}`");
            let help = match skills_core::name_fault(folder) {
                None => format!("write `name: {folder}`, or rename the folder to `{name}`"),
                Some(_) => format!("rename the folder to `{name}`"),
            };
            report(skill, Rule::NameMismatch, message, help);
            // Which of the two names is meant is open, so neither is checked further.
            if settings.denies(Rule::NameMismatch) {
                continue;
            }
        }
        if let Some(prefix) = &settings.prefix
            && !name
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        {
            let message = format!("`{name}` does not start with the prefix `{prefix}-`");
            report(
                skill,
                Rule::NamePrefix,
                message,
                format!("call the skill and its folder `{prefix}-{name}`"),
            );
        }
        skill.name = name;
    }
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    let settled: Vec<_> =
        skills.iter().filter(|skill| skill.declared_name() == Some(&skill.name)).collect();
    for same in settled.chunk_by(|a, b| a.name == b.name) {
        for skill in &same[1..] {
            let message = format!("`{}` is also the name of {}", skill.name, same[0].entry_path);
            let help =
                "rename one of them and its folder: category folders do not keep names apart";
            report(skill, Rule::DuplicateName, message, help.into());
        }
    }
}
