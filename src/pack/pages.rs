//! A pack's pages, and the commands that they give for installing it.

use std::collections::HashMap;

use skills_runtime::SkillRef;

use super::Pack;
use super::draft::Draft;
use super::plugin::{Part, market_name};
use crate::Result;
use crate::pages::{ADDRESS, Command, Pages, shell_word};

/// By a skill's folder: the plugin to get it from, which is one of its own groups if there is any.
fn homes(parts: &[Part]) -> HashMap<&str, &Part> {
    let mut homes = HashMap::new();
    for wants_member in [true, false] {
        for part in parts {
            for skill in part.catalog.skills() {
                if !wants_member || skill.groups().any(|group| group == part.name) {
                    homes.entry(skill.folder()).or_insert(part);
                }
            }
        }
    }
    homes
}

impl Pack {
    pub(super) fn add_pages(&self, draft: &mut Draft, parts: &[Part]) -> Result<()> {
        let homes = homes(parts);
        let commands = |skill: Option<SkillRef>| self.commands(parts, &homes, skill);
        for (path, page) in Pages::new(self.catalog, "ADDRESS_OF_THIS_SITE", &commands).all() {
            draft.add(&path, page.as_bytes())?;
        }
        Ok(())
    }

    /// For one skill, or all.
    fn commands(
        &self,
        parts: &[Part],
        homes: &HashMap<&str, &Part>,
        skill: Option<SkillRef>,
    ) -> Vec<Command> {
        let named = Some(&self.release.source).filter(|source| *source != self.catalog.name());
        let source = named.map_or("FOLDER_OR_REPOSITORY".into(), |source| shell_word(source));
        let part = match skill {
            Some(skill) => homes.get(skill.folder()).copied(),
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
