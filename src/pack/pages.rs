//! A pack's pages, and the commands that they give for installing it.

use std::collections::HashMap;

use super::Pack;
use super::draft::Draft;
use super::plugin::{Part, market_name};
use crate::Result;
use crate::pages::{ADDRESS, Command, FOLDER, Pages, Scope, installer_flags, shell_word};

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
        let by_name: HashMap<_, _> = parts.iter().map(|part| (part.name.as_str(), part)).collect();
        let commands = |scope: Scope| {
            let part = match scope {
                Scope::Skill(skill) => homes.get(skill.folder()).copied(),
                Scope::Group(Some(group)) => by_name.get(group).copied(),
                Scope::Group(None) => {
                    // Some of them may travel with a group that links to them, and not with the rest.
                    let loose =
                        || self.catalog.skills().filter(|skill| skill.groups().next().is_none());
                    parts.last().filter(|part| {
                        loose().all(|skill| {
                            homes.get(skill.folder()).is_some_and(|home| home.name == part.name)
                        })
                    })
                }
                Scope::All => parts.first().filter(|_| !self.is_marketplace()),
            };
            self.commands(scope, part)
        };
        for (path, page) in Pages::new(self.catalog, &commands).all() {
            draft.add(&path, page.as_bytes())?;
        }
        Ok(())
    }

    /// `part` is the plugin that has `scope`, if one has all of it.
    fn commands(&self, scope: Scope, part: Option<&Part>) -> Vec<Command> {
        let is_group = matches!(scope, Scope::Group(_));
        if is_group && !self.is_marketplace() {
            return Vec::new();
        }
        let named = Some(self.release.source.as_str())
            .filter(|source| *source != self.catalog.name() && is_reachable(source));
        let source = named.map_or(FOLDER.into(), shell_word);
        let (flags, is_on_site) =
            if is_group { Default::default() } else { installer_flags(&self.catalog, scope) };
        let from = match part {
            _ if self.site && is_on_site => Some(ADDRESS.into()),
            _ if !self.is_marketplace() => Some(source.clone()),
            Some(part) => {
                Some(format!("{}/plugins/{}", named.map_or(FOLDER.into(), as_folder), part.name))
            }
            None => None,
        };
        let mut commands = Vec::from_iter(from.map(|from| Command {
            purpose: "Install",
            text: format!("npx skills add {from}{flags}"),
        }));
        let add = format!("claude plugin marketplace add {source}");
        if let Some(part) = part {
            let text = format!(
                "{add} && claude plugin install {}@{}",
                part.name,
                market_name(&self.catalog)
            );
            commands.push(Command { purpose: "Or, in Claude Code", text });
        } else if self.plugin && !is_group {
            commands.push(Command { purpose: "Browse in Claude Code", text: add });
        }
        commands
    }
}

/// Whether `source` names a place, and one that does not depend on the working folder.
fn is_reachable(source: &str) -> bool {
    source.starts_with('/')
        || (source.contains(['/', ':']) && !source.starts_with('.') && !source.contains(' '))
}

/// What the installer takes a folder's path after: `owner/repo` or a local folder, but no clone URL.
fn as_folder(source: &str) -> String {
    let on_github = ["https://github.com/", "git@github.com:"]
        .iter()
        .find_map(|start| source.strip_prefix(start));
    match on_github {
        _ if source.contains('#') => FOLDER.into(),
        Some(path) if path.contains("/tree/") => shell_word(source.trim_end_matches('/')),
        Some(path) => shell_word(path.trim_end_matches('/').trim_end_matches(".git")),
        None if source.contains(':') => FOLDER.into(),
        None => shell_word(source),
    }
}
