//! The stages of a compilation, in order.

use std::fmt;
use std::path::{Path, PathBuf};

use skills_core::Budget;

use crate::finding::Place;
use crate::parse::{self, Parsed};
use crate::resolve::{self, Resolved};
use crate::settings::Settings;
use crate::tables::{self, Tables};
use crate::walk;
use crate::{Finding, Level, Rule, check, parallel};

/// A tree on disk, and where its settings lie.
#[derive(Clone, Debug)]
pub struct Source {
    root: PathBuf,
    config: Option<PathBuf>,
}

impl Source {
    /// The tree at `root`, with the skills.toml at its root if there is one.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), config: None }
    }

    /// Takes the settings from `file` instead, if one is given.
    #[must_use]
    pub fn with_config(self, file: Option<PathBuf>) -> Self {
        Self { config: file, ..self }
    }

    /// The tree's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The paths that a build script names in `cargo::rerun-if-changed`: the tree, its settings and
    /// its `shared` package.
    pub fn watched_paths(&self) -> Vec<PathBuf> {
        let shared = self
            .settings()
            .ok()
            .and_then(|settings| Some(self.root.join(settings.shared_folder()?)));
        [Some(self.root.clone()), self.config.clone(), shared].into_iter().flatten().collect()
    }

    #[doc(hidden)]
    pub fn settings(&self) -> Result<Settings, Vec<Finding>> {
        let mut findings = Vec::new();
        let settings = Settings::load(&self.root, self.config.as_deref(), &mut findings);
        if findings.is_empty() { Ok(settings) } else { Err(findings) }
    }

    /// Reads and checks the tree.
    pub fn compile(&self) -> Outcome {
        let mut findings = Vec::new();
        let settings = Settings::load(&self.root, self.config.as_deref(), &mut findings);
        let found =
            if settings.unusable { None } else { walk::walk(&self.root, &settings, &mut findings) };
        let mut resolved = Resolved::default();
        if let Some(found) = found {
            let (parsed, of_skills): (Vec<_>, Vec<_>) =
                parallel::map(found.skills, |folder| Parsed::read(folder, &settings))
                    .into_iter()
                    .unzip();
            findings.extend(of_skills.into_iter().flatten());
            resolved.shared = found.shared.map(|folder| {
                let files = parse::read_files(&folder, |_| true, &mut findings);
                (folder, files)
            });
            resolved.skills = resolve::skills(parsed, &settings, &mut findings);
        }
        if !resolved.skills.is_empty() {
            check::catalog(&resolved.skills, &settings, &mut findings);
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

        findings.retain_mut(|finding| {
            settings.level(finding.rule).map(|level| finding.level = level).is_some()
        });
        findings.sort_by(|a, b| {
            (a.path(), a.line(), a.column(), a.rule, a.message()).cmp(&(
                b.path(),
                b.line(),
                b.column(),
                b.rule,
                b.message(),
            ))
        });
        findings.dedup();
        Outcome { findings, resolved, settings }
    }
}

/// What compiling a tree found.
pub struct Outcome {
    findings: Vec<Finding>,
    resolved: Resolved,
    settings: Settings,
}

impl Outcome {
    /// Every finding, sorted by path and position.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether the tree is refused.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }

    /// The folder of each skill that was found, faulty ones too, relative to the tree.
    pub fn skill_folders(&self) -> impl ExactSizeIterator<Item = &str> {
        self.resolved.skills.iter().map(|skill| skill.folder.path.as_str())
    }

    /// The tables, unless the tree is refused. This is where files are hashed.
    #[doc(hidden)]
    pub fn into_tables(self) -> Option<Tables> {
        (!self.has_errors()).then(|| Tables::new(self.resolved, self.settings))
    }

    /// The tables of a tree whose only errors are overrun budgets, so that those can be shown.
    #[doc(hidden)]
    pub fn into_tables_despite_budgets(mut self) -> Option<Tables> {
        self.findings
            .retain(|finding| Budget::ALL.iter().all(|budget| budget.rule() != finding.rule.id()));
        self.into_tables()
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome").field("findings", &self.findings).finish_non_exhaustive()
    }
}
