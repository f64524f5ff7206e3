//! What a skill may do beside giving instructions, for `diff` and for the pages.

use skills_runtime::SkillRef;

/// The frontmatter that grants tools, runs or installs code, or says who may invoke the skill.
pub(crate) const FIELDS: [&str; 10] = [
    "allowed-tools",
    "disallowed-tools",
    "hooks",
    "disable-model-invocation",
    "user-invocable",
    "context",
    "agent",
    "shell",
    "runtime_requirements",
    "requires_venv",
];

/// Each `` !`command` `` of SKILL.md, and each code block that opens with `!`.
pub(crate) fn commands(skill: SkillRef<'_>) -> Vec<&str> {
    let text = skill.entry().text().unwrap_or_default();
    let inline =
        text.match_indices("!`").filter(|(at, _)| text[..*at].ends_with(char::is_whitespace));
    let inline = inline.filter_map(|(at, mark)| Some(text[at + mark.len()..].split_once('`')?.0));
    let blocks = text.split("```!").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0));
    inline.chain(blocks).map(str::trim).filter(|command| !command.is_empty()).collect()
}
