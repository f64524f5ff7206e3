//! Names against the prefix and each other.

use skills_core::{SkillId, sort};

use crate::finding::Finding;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::settings::Settings;

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let finding = |skill: &Skill, rule, message: String, help: &str| {
        Finding::new(rule, skill.entry().at(&skill.name_span), message, help)
    };
    // Where it is open which name is meant, neither is checked further.
    let mut settled: Vec<_> =
        skills.iter().filter(|skill| skill.declared_name == skill.bare_name()).collect();
    for skill @ Skill { declared_name: name, .. } in &settled {
        if let Some(prefix) = &settings.prefix
            && !name
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        {
            let message = format!("`{name}` does not start with the prefix `{prefix}-`");
            let help = format!("call the skill and its folder `{prefix}-{name}`");
            findings.push(
                finding(skill, Rule::NamePrefix, message, &help)
                    .about([name, &format!("{prefix}-")]),
            );
        }
    }
    sort::by_key(&mut settled, |skill| (skill.bare_name(), !skill.is_qualified()));
    for same in settled.chunk_by(|a, b| a.bare_name() == b.bare_name()) {
        for skill in same[1..].iter().filter(|skill| !skill.is_qualified()) {
            let message = format!("`{}` is also the name of {}", skill.name, same[0].entry_path);
            let help = "rename one of them and its folder, or put each in a group that the other is not in, with `[groups]` in skills.toml";
            let duplicate = finding(skill, Rule::DuplicateName, message, help);
            findings.push(duplicate.about([&skill.name]).related_to([&same[0].entry_path]));
        }
    }
    for skill in skills {
        let SkillId { name, group: Some(group) } = skill.served_id() else { continue };
        let Ok(other) =
            skills.binary_search_by_key(&group, |skill| &skill.name).map(|at| &skills[at])
        else {
            continue;
        };
        let mut paths = skill.files.iter().map(|file| format!("{name}/{}", file.path));
        if let Some(path) = paths.find(|path| other.file(path).is_some()) {
            let message =
                format!("a file of `{}` would have the same URI as `{group}/{path}`", skill.name);
            let clash =
                finding(skill, Rule::DuplicateName, message, "rename the group, or that folder");
            findings.push(clash.about([&skill.name]));
        }
    }
}
