//! What a compilation is given.

mod snapshot;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::snapshot::Snapshot;
use crate::filter::Filter;
use crate::finding::Finding;
use crate::gitignore::Ignored;
use crate::listed::{self, Listed, NoCache, Purpose};
use crate::outcome::Outcome;
use crate::rule::{Level, Rule};
use crate::settings::baseline::BASELINE;
use crate::settings::{Embedding, Given, Loaded, Packed, Settings, TREE_SETTINGS};
use crate::vfs::{Entry, Overlay, Vfs};
use crate::{paths, walk};

/// A tree on disk, and where its settings lie.
#[derive(Clone, Debug)]
pub struct Source {
    root: PathBuf,
    given: Given,
    vfs: Vfs,
}

impl Source {
    /// The tree at `root`, with the skills.toml at its root if there is one.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), given: Given::default(), vfs: Vfs::default() }
    }

    /// What a macro was given. With `is_single`, `path` is a skill's SKILL.md, and not a tree.
    #[doc(hidden)]
    pub fn embedded(path: &Path, is_single: bool, embedding: Embedding) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let root = path.parent().filter(|_| is_single).unwrap_or(path);
        let entry = is_single.then(|| name.into_owned());
        let mut source = Self::new(root);
        source.given.embedding = Embedding { entry, ..embedding };
        source
    }

    /// The skills of a pack, which lie at `root`.
    #[doc(hidden)]
    #[inline]
    pub fn packed(root: &Path, pack: Packed) -> Self {
        let mut source = Self::new(root);
        source.given.pack = Some(Arc::new(pack));
        source
    }

    /// Takes the settings from `file` instead, if one is given.
    #[must_use]
    pub fn with_config(mut self, file: Option<PathBuf>) -> Self {
        self.given.config = file;
        self
    }

    /// As if the skills.toml at its root held `text`.
    #[must_use]
    #[inline]
    pub fn with_settings(self, text: &str) -> Self {
        let source = self.with_config(None);
        let file = source.settings_path();
        source.with_file(&file, text.as_bytes())
    }

    /// As if its baseline held `text`.
    #[must_use]
    #[inline]
    pub fn with_baseline(self, text: &str) -> Self {
        let file = self.baseline_path();
        self.with_file(&file, text.as_bytes())
    }

    /// As if its `version` setting were this.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn with_version(mut self, version: &str) -> Self {
        self.given.version = Some(version.into());
        self
    }

    /// As if the file at `path` held `bytes`.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn with_file(self, path: &Path, bytes: &[u8]) -> Self {
        let mut overlay = self.vfs.overlay();
        overlay
            .insert(&overlay.locate(path), Entry::File { bytes: bytes.into(), executable: false });
        self.with_overlay(Arc::new(overlay))
    }

    /// Reads its files through `overlay`.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn with_overlay(self, overlay: Arc<Overlay>) -> Self {
        Self { vfs: Vfs(overlay), ..self }
    }

    /// The same for the tree at another `root`.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn with_root(self, root: PathBuf) -> Self {
        Self { root, ..self }
    }

    /// The files that it reads.
    #[doc(hidden)]
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// The tree's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where its settings lie, or would.
    pub fn settings_path(&self) -> PathBuf {
        self.given.config.clone().unwrap_or_else(|| self.root.join(TREE_SETTINGS))
    }

    /// Where its baseline lies, or would: beside the settings.
    pub fn baseline_path(&self) -> PathBuf {
        self.settings_path().with_file_name(BASELINE)
    }

    /// Whether the compiler never looks at `path`, which is relative to the tree.
    #[inline]
    pub fn leaves_out(&self, path: &str) -> bool {
        self.read_among(vec![path.to_owned()]).is_empty()
    }

    /// Those of `paths` that it looks at.
    #[doc(hidden)]
    #[inline]
    pub fn read_among(&self, mut paths: Vec<String>) -> Vec<String> {
        let is_output = |path: &str| {
            let mut above = paths::prefixes(path).chain([""]).filter(|folder| *folder != path);
            paths::is_within(path, walk::OUTPUT)
                && !above
                    .any(|folder| self.vfs.exists(&self.root.join(folder).join(skills_core::ENTRY)))
        };
        if let Ok(settings) = self.settings() {
            let ignored = settings.gitignore.as_ref().map(|_| Ignored::new(&self.vfs, &self.root));
            let filter = Filter { selection: &settings.selection, ignored: ignored.as_ref() };
            paths.retain(|path| filter.ships(path));
        }
        paths.retain(|path| !is_output(path));
        paths
    }

    /// Those of `paths` that git does not ignore, whatever the settings say.
    #[doc(hidden)]
    #[inline]
    pub fn not_ignored(&self, mut paths: Vec<String>) -> Vec<String> {
        let ignored = Ignored::new(&self.vfs, &self.root);
        paths.retain(|path| !ignored.covers(path) && ignored.failure().is_none());
        paths
    }

    /// Whether its settings say `default_tree = true`, unless they cannot be read. A fault in the
    /// baseline does not count.
    #[doc(hidden)]
    #[inline]
    pub fn declares_default_tree(&self) -> Option<bool> {
        self.clone().with_baseline("").settings().ok().map(|settings| settings.default_tree)
    }

    #[doc(hidden)]
    #[inline]
    pub fn settings(&self) -> Result<Settings, Vec<Finding>> {
        let Loaded { settings, mut findings, .. } =
            Settings::load(&self.vfs, &self.root, &self.given);
        findings.retain(|finding| finding.rule == Rule::BadConfig);
        listed::locate(&mut findings, &self.root, &settings);
        if findings.is_empty() { Ok(settings) } else { Err(findings) }
    }

    /// The error in its settings, or the reason that no skill is found. It reads no skill's contents.
    #[doc(hidden)]
    #[inline]
    pub fn why_unreadable(&self) -> Option<Finding> {
        let listed = self.list();
        let mut findings = listed.findings.clone();
        if let Some(found) = listed.found.as_ref().filter(|found| found.skills.is_empty()) {
            findings.extend(walk::hidden_skills(
                &self.vfs,
                found,
                &found.left_out,
                listed.filter(),
            ));
        }
        listed::locate(&mut findings, &self.root, &listed.settings);
        let is_empty = listed.found.is_none_or(|found| found.skills.is_empty());
        findings.into_iter().find(|finding| {
            finding.rule == Rule::BadConfig || (is_empty && finding.level == Level::Error)
        })
    }

    /// The first stage of a compilation.
    #[doc(hidden)]
    pub fn list(&self) -> Listed {
        Listed::new(&self.vfs, &self.root, &self.given)
    }

    /// Reads and checks the tree.
    pub fn compile(&self) -> Outcome {
        self.list().compile(Purpose::Report, &mut NoCache)
    }
}
