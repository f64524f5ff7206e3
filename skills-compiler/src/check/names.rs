//! Names against the prefix and each other.

use crate::finding::Finding;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::settings::Settings;

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let finding = |skill: &Skill, rule, message: String, help: &str| {
        Finding::new(rule, skill.entry().at(&skill.name_span), message, help)
    };
    // Where it is open which name is meant, neither is checked further.
    let settled: Vec<_> = skills.iter().filter(|skill| skill.declared_name == skill.name).collect();
    for skill @ Skill { name, .. } in &settled {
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
    for same in settled.chunk_by(|a, b| a.name == b.name) {
        for skill in &same[1..] {
            let message = format!("`{}` is also the name of {}", skill.name, same[0].entry_path);
            let help =
                "rename one of them and its folder: category folders do not keep names apart";
            let duplicate = finding(skill, Rule::DuplicateName, message, help);
            findings.push(duplicate.about([&skill.name]).related_to([&same[0].entry_path]));
        }
    }
}
