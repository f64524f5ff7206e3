//! The stages of a compilation, in order.

mod snapshot;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::{parallel, sort};

pub use self::snapshot::Snapshot;
use crate::finding::{Finding, Place};
use crate::marketplace::{self, Marketplace};
use crate::outcome::Outcome;
use crate::parse::{self, Parsed};
use crate::read::{Draft, Drafts};
use crate::resolve::{self, Resolved};
use crate::rule::{Level, Rule};
use crate::settings::baseline::BASELINE;
use crate::settings::{Embedding, Settings, TREE_SETTINGS};
use crate::{check, gitignore, tables, walk};

/// A tree on disk, and where its settings lie.
#[derive(Clone, Debug)]
pub struct Source {
    root: PathBuf,
    config: Option<PathBuf>,
    embedding: Embedding,
    pub(crate) drafts: Drafts,
    /// Only the fixes are wanted.
    pub(crate) is_fixing: bool,
    /// Only the catalog is wanted, as it changes.
    is_watched: bool,
}

impl Source {
    /// The tree at `root`, with the skills.toml at its root if there is one.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let (embedding, drafts) = Default::default();
        Self {
            root: root.into(),
            config: None,
            embedding,
            drafts,
            is_fixing: false,
            is_watched: false,
        }
    }

    /// What a macro was given. With `is_single`, `path` is a skill's SKILL.md, and not a tree.
    #[doc(hidden)]
    pub fn embedded(path: &Path, is_single: bool, embedding: Embedding) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let root = path.parent().filter(|_| is_single).unwrap_or(path);
        let entry = is_single.then(|| name.into_owned());
        Self { embedding: Embedding { entry, ..embedding }, ..Self::new(root) }
    }

    /// Takes the settings from `file` instead, if one is given.
    #[must_use]
    pub fn with_config(self, file: Option<PathBuf>) -> Self {
        Self { config: file, ..self }
    }

    /// As if the skills.toml at its root held `text`.
    #[must_use]
    pub fn with_settings(self, text: &str) -> Self {
        Self { config: None, ..self }.with_draft(TREE_SETTINGS.into(), text)
    }

    /// As if its baseline held `text`.
    #[must_use]
    pub fn with_baseline(self, text: &str) -> Self {
        let settings = crate::settings::shown_path(&self.root, self.config.as_deref());
        self.with_draft(crate::paths::join(crate::paths::parent(&settings), BASELINE), text)
    }

    fn with_draft(mut self, path: String, text: &str) -> Self {
        self.drafts.insert(path, Draft { bytes: text.into(), gains_executable: false });
        self
    }

    /// The tree's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where its settings lie, or would.
    pub fn settings_path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.root.join(TREE_SETTINGS))
    }

    /// Where its baseline lies, or would: beside the settings.
    pub fn baseline_path(&self) -> PathBuf {
        self.settings_path().with_file_name(BASELINE)
    }

    /// Whether the compiler never looks at `path`, which is relative to the tree.
    #[inline]
    pub fn leaves_out(&self, path: &str) -> bool {
        !self.reads_any([path.to_owned()])
    }

    /// Whether it looks at any of `paths`.
    #[doc(hidden)]
    pub fn reads_any(&self, paths: impl IntoIterator<Item = String>) -> bool {
        let is_output = |path: &str| {
            let mut above =
                crate::paths::prefixes(path).chain([""]).filter(|folder| *folder != path);
            crate::paths::is_within(path, walk::OUTPUT)
                && !above.any(|folder| self.root.join(folder).join(skills_core::ENTRY).exists())
        };
        let filter = self.settings().ok().map(|mut settings| {
            self.ask_git(&mut settings);
            settings.filter
        });
        let ships = |path: &str| filter.as_ref().is_none_or(|filter| filter.ships(path));
        paths.into_iter().any(|path| ships(&path) && !is_output(&path))
    }

    /// Whether its settings say `default_tree = true`, unless they cannot be read. A fault in the
    /// baseline does not count.
    #[doc(hidden)]
    pub fn declares_default_tree(&self) -> Option<bool> {
        self.clone().with_baseline("").settings().ok().map(|settings| settings.default_tree)
    }

    #[doc(hidden)]
    pub fn settings(&self) -> Result<Settings, Vec<Finding>> {
        let mut findings = Vec::new();
        let settings = self.load(&mut findings);
        self.locate(&mut findings);
        if findings.is_empty() { Ok(settings) } else { Err(findings) }
    }

    /// For a tree that is compiled at each edit, where a warning is not worth a walk of `node_modules`.
    #[doc(hidden)]
    #[must_use]
    pub fn watched(self) -> Self {
        Self { is_watched: true, ..self }
    }

    /// The error in its settings, or the reason that no skill is found. It reads no skill's contents.
    #[doc(hidden)]
    #[inline]
    pub fn why_unreadable(&self) -> Option<Finding> {
        let mut findings = Vec::new();
        let is_empty =
            self.walk(|_| false, &mut findings).1.is_none_or(|found| found.skills.is_empty());
        self.locate(&mut findings);
        findings.into_iter().find(|finding| {
            finding.rule == Rule::BadConfig || (is_empty && finding.level == Level::Error)
        })
    }

    /// Reads and checks the tree.
    pub fn compile(&self) -> Outcome {
        let mut findings = Vec::new();
        let is_quick = |settings: &Settings| {
            self.is_watched
                && !settings.denies(Rule::HiddenSkill)
                && settings.baseline_file.is_none()
        };
        let (mut settings, found) = self.walk(is_quick, &mut findings);
        let mut resolved = Resolved::default();
        if let Some(found) = found {
            let read =
                parallel::map(found.skills, |folder| Parsed::read(folder, &settings, &self.drafts));
            let (parsed, of_skills): (Vec<_>, Vec<_>) = read.into_iter().unzip();
            findings.extend(of_skills.into_iter().flatten());
            resolved.shared = found.shared.map(|folder| {
                let files = parse::read_files(&folder, &self.drafts, |_| true, &mut findings);
                (folder, files)
            });
            let market = marketplace::read(&self.root, &settings, &mut findings);
            resolved.skills = resolve::skills(parsed, &market, &settings, &mut findings);
            check::catalog(&resolved.skills, &settings, self.is_fixing, &mut findings);
            blame_broken(&market, &mut findings);
            settings.also_read.extend(market.files);
            resolved.plugins = market.plugins;
            findings
                .extend(found.loose.iter().filter_map(|path| check::loose_file(&self.root, path)));
        }
        // Offsets are 32 bits wide, and the settings' own text needs some of that room.
        if tables::text_bound(&resolved.skills, &settings) > 3 << 30 {
            let message = "the tree's names and frontmatter are too large to index";
            findings.push(Finding::new(
                Rule::TreeTooLarge,
                Place::path(""),
                message,
                "split the tree",
            ));
        }

        settle(&mut findings, &settings);
        let mut known = settings.baseline.take(&mut findings);
        for list in [&mut findings, &mut known] {
            list.retain(|finding| !finding.details.is_withdrawn);
        }
        // A fault that stops the compiler hides others, which are then not gone.
        if !findings.iter().any(|finding| finding.is_fatal) {
            findings.extend(settings.baseline.stale());
            settle(&mut findings, &settings);
        }
        self.locate(&mut findings);
        self.locate(&mut known);
        Outcome { findings, known, resolved, settings }
    }

    fn load(&self, findings: &mut Vec<Finding>) -> Settings {
        Settings::load(&self.root, self.config.as_deref(), &self.embedding, &self.drafts, findings)
    }

    fn walk(
        &self,
        is_quick: impl Fn(&Settings) -> bool,
        findings: &mut Vec<Finding>,
    ) -> (Settings, Option<walk::Found>) {
        let mut settings = self.load(findings);
        let has_faulty_setting = !findings.is_empty();
        findings.extend(settings.idle_stamp().filter(|_| !has_faulty_setting));
        findings.extend(self.ask_git(&mut settings));
        let found = if settings.unusable {
            None
        } else {
            walk::walk(&self.root, &settings, is_quick(&settings), findings)
        };
        let inside =
            found.iter().flat_map(|found| &found.ignore_files).map(|path| self.root.join(path));
        settings.also_read.extend(inside.filter(|file| file.is_file()));
        (settings, found)
    }

    /// Under `gitignore = true`, adds what git ignores to the filter, or says why it could not.
    fn ask_git(&self, settings: &mut Settings) -> Option<Finding> {
        let span = settings.gitignore.clone()?;
        settings.also_read = gitignore::files_above(&self.root);
        let why =
            gitignore::ignored(&self.root).map(|paths| settings.filter.ignored = paths).err()?;
        let message =
            format!("git cannot be run here ({why}), so the files that it ignores would ship");
        let help =
            "put git on PATH and let it read this repository, or list those files in `exclude`";
        Some(
            Finding::new(Rule::IgnoredSetting, settings.document().at(&span), message, help)
                .about(["gitignore"]),
        )
    }

    /// Tells each finding the way from the working folder.
    fn locate(&self, findings: &mut [Finding]) {
        let here = std::env::current_dir().unwrap_or_default();
        let way = self.root.strip_prefix(&here).unwrap_or(&self.root).to_string_lossy();
        let way: Arc<str> = way.replace(std::path::MAIN_SEPARATOR, "/").into();
        for finding in findings {
            finding.root = Some(way.clone());
            if let Some(entry) = &self.embedding.entry
                && finding.place.path == skills_core::ENTRY
            {
                finding.place.path = entry.clone();
            }
        }
    }
}

/// Namesakes that a broken marketplace may have told apart are its fault, which is then an error.
fn blame_broken(market: &Marketplace, findings: &mut Vec<Finding>) {
    if market.is_broken && findings.iter().any(|finding| finding.rule == Rule::DuplicateName) {
        findings.retain(|finding| finding.rule != Rule::DuplicateName);
        let causes = findings.iter_mut().filter(|finding| finding.rule == Rule::BadManifest);
        causes.for_each(|finding| finding.is_fatal = true);
    }
}

/// Gives each finding its level, and puts them in order.
fn settle(findings: &mut Vec<Finding>, settings: &Settings) {
    findings.retain_mut(|finding| {
        settings.levels.of(finding).map(|level| finding.level = level).is_some()
    });
    sort::by(findings, |a, b| {
        (a.path(), a.line(), a.column(), a.rule, a.message()).cmp(&(
            b.path(),
            b.line(),
            b.column(),
            b.rule,
            b.message(),
        ))
    });
    findings.dedup();
}
