//! A skill with every part settled.

use std::ops::Range;
use std::sync::Arc;

use skills_core::routing::Entry;
use skills_core::{ENTRY, FileKind, SkillId};

use super::summaries::Summary;
use crate::finding::Document;
use crate::parse::frontmatter::ScriptFields;
use crate::parse::markdown::Outline;
use crate::parse::{self, File};
use crate::paths;
use crate::settings::Home;
use crate::text::Located;
use crate::walk::Folder;

/// A part that could not be read is empty here, and has a finding that refuses the tree.
pub(crate) struct Skill {
    /// The name that is served, which is `group:name` for a namesake.
    pub name: String,
    pub home: Home,
    pub groups: Vec<String>,
    /// The folders of the identical copies that it stands for.
    pub copies: Vec<String>,
    pub declared_name: String,
    pub name_span: Range<usize>,
    pub description: Located,
    pub summary: Summary,
    pub routed: bool,
    pub user_invocable: bool,
    pub when_to_use: String,
    pub script: ScriptFields,
    /// The frontmatter.
    pub json: String,
    pub keys: Vec<Located>,
    /// Where the Markdown of SKILL.md starts.
    pub body: usize,
    /// SKILL.md as it ships, under `stamp`.
    pub stamped: Option<String>,
    pub outline: Arc<Outline>,
    /// The other skills that it refers to.
    pub siblings: Vec<String>,
    /// The paths in its footer, if that is folded.
    pub folded: Vec<String>,
    pub folder: Folder,
    /// The path of SKILL.md within the tree.
    pub entry_path: String,
    pub files: Arc<[File]>,
}

impl Skill {
    /// As it is served: with a group only if it has a namesake.
    pub fn served_id(&self) -> SkillId<'_> {
        SkillId::parse(&self.name)
    }

    /// Its name without any group.
    pub fn bare_name(&self) -> &str {
        self.served_id().name
    }

    /// Its own folder in the tree, and those of its identical copies.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        [&self.folder.path].into_iter().chain(&self.copies).map(String::as_str)
    }

    pub fn has_scripts(&self) -> bool {
        self.files.iter().any(|file| file.kind == FileKind::Script)
    }

    pub fn is_qualified(&self) -> bool {
        self.served_id().group.is_some()
    }

    pub fn entry(&self) -> Document<'_> {
        parse::entry(&self.entry_path, &self.files)
    }

    /// The text of SKILL.md that an agent gets.
    pub fn shipped_entry(&self) -> &str {
        self.stamped.as_deref().unwrap_or(self.entry().text)
    }

    pub fn routing(&self) -> Entry<'_> {
        Entry {
            name: &self.name,
            summary: &self.summary.text,
            is_fallback: self.summary.is_fallback,
        }
    }

    /// The paths in its footer.
    pub fn listed(&self) -> Vec<&str> {
        if !self.folded.is_empty() {
            return self.folded.iter().map(String::as_str).collect();
        }
        let mut paths = Vec::new();
        for file in &self.folder.files {
            if file.path != ENTRY {
                paths.push(file.path.as_str());
            }
        }
        paths
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Whether `path` is a shipped file or folder, or has a finding of its own.
    pub fn ships(&self, path: &str) -> bool {
        let files = &self.folder.files;
        let others =
            if files.first().is_some_and(|file| file.path == ENTRY) { &files[1..] } else { files };
        let first_from =
            |path: &str| others.get(others.partition_point(|file| file.path.as_str() < path));
        matches!(path, "" | ENTRY)
            || first_from(path).is_some_and(|file| file.path == path)
            || self
                .folder
                .faulty
                .iter()
                .any(|faulty| paths::is_within(path, faulty) || paths::is_within(faulty, path))
            || {
                let folder = format!("{path}/");
                first_from(&folder).is_some_and(|file| file.path.starts_with(&folder))
            }
    }
}
