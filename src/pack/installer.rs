//! What `npx skills add` finds in a repository, as of `skills` 1.7.4.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use skills_compiler::__private::identity;
use skills_core::ENTRY;
use skills_runtime::Skill;
use walkdir::WalkDir;

use crate::Result;

const CONTAINERS: [&str; 4] =
    ["skills", "skills/.curated", "skills/.experimental", "skills/.system"];
/// Each has a `skills` folder.
const AGENTS: [&str; 30] = [
    ".agents",
    ".claude",
    ".cline",
    ".codebuddy",
    ".codex",
    ".commandcode",
    ".continue",
    ".factory",
    ".github",
    ".goose",
    ".grok",
    ".iflow",
    ".junie",
    ".kilo",
    ".kilocode",
    ".kimchi",
    ".kiro",
    ".minimax",
    ".mux",
    ".neovate",
    ".opencode",
    ".openhands",
    ".pi",
    ".posit/assistant",
    ".qoder",
    ".roo",
    ".trae",
    ".windsurf",
    ".zcode",
    ".zencoder",
];
const NEVER_ENTERED: [&str; 5] = ["node_modules", ".git", "dist", "build", "__pycache__"];
/// The one reason for a skip that authors choose.
pub(super) const INTERNAL: &str = "`metadata.internal` is true";

/// Why the installer would skip or thin out this skill of a pack.
pub(super) fn objection(skill: Skill) -> Option<String> {
    let dropped = skill.files().find(|file| {
        file.path()
            .split('/')
            .any(|part| matches!(part, "metadata.json" | ".git" | "__pycache__" | "__pypackages__"))
    });
    let why = match (installed_name(skill.entry().text().unwrap_or_default()), dropped) {
        (Err(why), _) => format!("skips it: {why}"),
        (_, Some(file)) => format!("drops {}", file.path()),
        _ => return None,
    };
    Some(format!("{}: `npx skills add` {why}", skill.name()))
}

fn installed_name(text: &str) -> Result<String, &'static str> {
    let (name, json) = identity(text).ok_or("its frontmatter gives no name and description")?;
    if text.trim_start_matches('\u{feff}').lines().next() != Some("---") {
        return Err("white space follows the opening `---`");
    }
    let is_internal = serde_json::from_str::<Value>(&json)
        .is_ok_and(|fields| fields["metadata"]["internal"] == true);
    if is_internal { Err(INTERNAL) } else { Ok(name) }
}

pub(super) fn read_name(folder: &Path) -> Result<String, &'static str> {
    installed_name(&String::from_utf8_lossy(
        &fs::read(folder.join(ENTRY)).map_err(|_| "it cannot be read")?,
    ))
}

/// The name and the folder of each skill that it would take from `repo`.
pub(super) fn search(repo: &Path) -> Vec<(String, PathBuf)> {
    let lock = read_json(&repo.join("skills-lock.json"));
    let locked = lock["skills"]
        .as_object()
        .filter(|_| lock["version"].is_number())
        .into_iter()
        .flat_map(|skills| skills.keys());
    let mut search =
        Search { repo, locked: locked.map(|name| normalized(name)).collect(), found: Vec::new() };
    search.consider(repo);
    if search.found.is_empty() {
        search.walk(repo, 1, false);
        for container in CONTAINERS.iter().map(|path| repo.join(path)).chain(search.agent_folders())
        {
            search.walk(&container, 3, false);
        }
        for container in plugin_folders(repo) {
            search.walk(&container, 1, false);
        }
    }
    if search.found.is_empty() {
        search.walk(repo, 5, true);
    }
    search.found
}

struct Search<'a> {
    repo: &'a Path,
    /// The names in skills-lock.json, which were installed here and are not shipped on.
    locked: BTreeSet<String>,
    found: Vec<(String, PathBuf)>,
}

impl Search<'_> {
    fn agent_folders(&self) -> [PathBuf; AGENTS.len()] {
        AGENTS.map(|agent| self.repo.join(agent).join("skills"))
    }

    /// The last resort is `exhaustive`: it also looks inside skills.
    fn walk(&mut self, container: &Path, levels: usize, exhaustive: bool) {
        let mut entries =
            WalkDir::new(container).min_depth(1).max_depth(levels).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            let is_closed = NEVER_ENTERED.iter().any(|name| entry.file_name() == *name);
            let is_skill = !(exhaustive && is_closed) && self.consider(entry.path());
            if is_closed || (is_skill && !exhaustive) {
                entries.skip_current_dir();
            }
        }
    }

    /// Takes the skill in `folder`, and says whether there is a SKILL.md.
    fn consider(&mut self, folder: &Path) -> bool {
        let has_entry = folder.join(ENTRY).is_file();
        if has_entry && let Ok(name) = read_name(folder) {
            let spellings = [
                name.clone(),
                folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            ];
            let was_installed =
                spellings.iter().any(|spelling| self.locked.contains(&normalized(spelling)))
                    && self.agent_folders().iter().any(|agent| folder.starts_with(agent));
            if !was_installed && self.found.iter().all(|(other, _)| *other != name) {
                self.found.push((name, folder.to_owned()));
            }
        }
        has_entry
    }
}

fn normalized(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "-")
}

/// The installer ignores a file that is missing or no JSON.
fn read_json(file: &Path) -> Value {
    let bytes = file.is_file().then(|| fs::read(file).ok()).flatten();
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// The folders that Claude Code plugin manifests add to the search.
fn plugin_folders(repo: &Path) -> Vec<PathBuf> {
    let relative = |value: &Value| match value {
        Value::Null => Some(PathBuf::new()),
        value => value.as_str().filter(|path| path.starts_with("./")).map(PathBuf::from),
    };
    let market = read_json(&repo.join(".claude-plugin/marketplace.json"));
    let single = read_json(&repo.join(".claude-plugin/plugin.json"));
    let listed = market["plugins"].as_array().into_iter().flatten().filter_map(|plugin| {
        Some((
            repo.join(relative(&market["metadata"]["pluginRoot"])?)
                .join(relative(&plugin["source"])?),
            plugin,
        ))
    });
    let folders = listed.chain([(repo.to_owned(), &single)]).flat_map(|(base, plugin)| {
        let skills = plugin["skills"].as_array().into_iter().flatten().filter_map(relative);
        skills
            .map(|skill| base.join(skill).join(".."))
            .chain([base.join("skills")])
            .collect::<Vec<_>>()
    });
    folders
        .filter_map(|folder| skills_disk::resolve(&folder).ok())
        .filter(|folder| folder.starts_with(repo))
        .collect()
}
