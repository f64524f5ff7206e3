//! The commands that a pack's pages give for installing it.

use skills_runtime::SkillRef;

use super::Pack;
use super::plugin::{Part, market_name};
use crate::pages::{ADDRESS, Command, shell_word};

impl Pack {
    /// For one skill, or all.
    pub(super) fn commands(&self, parts: &[Part], skill: Option<SkillRef>) -> Vec<Command> {
        let named = Some(&self.release.source).filter(|source| *source != self.catalog.name());
        let source = named.map_or("FOLDER_OR_REPOSITORY".into(), |source| shell_word(source));
        let has = |part: &&Part, skill: SkillRef| {
            part.catalog.skills().any(|own| own.folder() == skill.folder())
        };
        let part = match skill {
            Some(skill) => parts
                .iter()
                .filter(|part| has(part, skill))
                .min_by_key(|part| !skill.groups().any(|group| group == part.name)),
            None => parts.first().filter(|_| parts.len() == 1),
        };
        let plugin = part.map_or("PLUGIN", |part| &part.name);
        let from = match (
            self.site && skill.is_none_or(|skill| skill.name() == skill.bare_name()),
            self.is_marketplace(),
        ) {
            (true, _) => ADDRESS.into(),
            (false, true) => format!(
                "{}/plugins/{plugin}",
                named.map_or(source.clone(), |source| as_folder(source))
            ),
            (false, false) => source.clone(),
        };
        let only = skill.map(|skill| format!(" --skill {}", shell_word(skill.bare_name())));
        let mut commands =
            vec![("Install", format!("npx skills add {from}{}", only.unwrap_or_default()))];
        if self.plugin {
            commands.extend([
                ("Or, in Claude Code", format!("claude plugin marketplace add {source}")),
                (
                    "and then",
                    format!("claude plugin install {plugin}@{}", market_name(&self.catalog)),
                ),
            ]);
        }
        commands
    }
}

/// What the installer takes a folder's path after: `owner/repo` or a local folder, but no clone URL.
fn as_folder(source: &str) -> String {
    let on_github = ["https://github.com/", "git@github.com:"]
        .iter()
        .find_map(|start| source.strip_prefix(start));
    match on_github {
        Some(path) => shell_word(path.trim_end_matches('/').trim_end_matches(".git")),
        None if source.contains(':') => "YOUR_CLONE".into(),
        None => shell_word(source),
    }
}
