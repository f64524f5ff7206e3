//! What compiling a tree found.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use skills_core::Budget;
use skills_core::description::RoutingStatus;

use crate::authored::Authored;
use crate::finding::{Document, Finding};
use crate::fix::Fix;
use crate::resolve::{Resolved, wording};
use crate::rule::{Level, Rule};
use crate::settings::{Settings, baseline};
use crate::tables::Tables;

/// What compiling a tree found.
pub struct Outcome {
    pub(crate) findings: Vec<Finding>,
    pub(crate) known: Vec<Finding>,
    pub(crate) resolved: Resolved,
    pub(crate) settings: Settings,
    /// The settings, the baseline, and any manifests and .gitignore files.
    pub(crate) settings_files: Vec<PathBuf>,
    /// The baseline's lines for what git tracks but has not checked out.
    pub(crate) absent_lines: Vec<String>,
    pub(crate) doubts: Doubts,
}

/// A fault in the file at `path`, which holds `text`.
#[allow(missing_docs)]
pub struct Sighting<'a> {
    pub rule: Rule,
    pub path: String,
    pub text: &'a str,
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
    /// A guess at what belongs at `span`.
    pub replacement: Option<&'a str>,
}

/// Why a tree that compiles may not hold what its author meant, whatever level these findings have.
#[derive(Clone, Debug, Default)]
pub struct Doubts {
    /// Git did not say what it ignores, so a secret could ship.
    pub git: Option<Finding>,
    /// The marketplace does not parse, so the groups are unknown.
    pub marketplace: Option<Finding>,
}

impl Outcome {
    /// Every finding that the baseline does not hold, sorted by path and position.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The findings that the baseline holds. They refuse nothing.
    pub fn known_findings(&self) -> &[Finding] {
        &self.known
    }

    /// The text of a baseline that holds every finding that [can be lowered](Finding::can_be_lowered).
    #[inline]
    pub fn baseline(&self) -> String {
        baseline::render(self.findings.iter().chain(&self.known), &self.absent_lines)
    }

    /// The text of a baseline that holds the findings which `is_wanted` picks, and no others.
    #[doc(hidden)]
    #[inline]
    pub fn baseline_of(&self, is_wanted: &dyn Fn(&Finding, bool) -> bool) -> String {
        let new = self.findings.iter().filter(|finding| is_wanted(finding, false));
        baseline::render(
            new.chain(self.known.iter().filter(|finding| is_wanted(finding, true))),
            &[],
        )
    }

    /// A finding that only a comparison can see, unless the settings allow it.
    #[doc(hidden)]
    #[inline]
    pub fn finding_for(&self, root: &Path, fault: Sighting) -> Option<Finding> {
        let Sighting { rule, path, text, span, message, help, replacement } = fault;
        let fix = replacement.map(|new| Fix::replace(span.clone(), new).safe_if(false));
        let place = Document::new(&path, text).at(&span);
        let mut finding =
            Finding::new(rule, place, message, help).about(text.get(span)).with_fix(fix);
        finding.level = self.settings.levels.of(&finding)?;
        finding.root = Some(Finding::way_to(root));
        Some(finding)
    }

    /// The text of a baseline with only the lines about what git tracks but has not checked out.
    #[doc(hidden)]
    #[inline]
    pub fn baseline_of_absent(&self) -> String {
        baseline::render([].into_iter(), &self.absent_lines)
    }

    /// Whether the tree is refused.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }

    /// The folder of each skill that was found, faulty ones too, relative to the tree.
    pub fn skill_folders(&self) -> impl ExactSizeIterator<Item = &str> {
        self.resolved.skills.iter().map(|skill| skill.folder.path.as_str())
    }

    /// Those, and the folders of the identical copies that are served once.
    #[doc(hidden)]
    pub fn authored_folders(&self) -> impl Iterator<Item = &str> {
        self.skill_folders()
            .chain(self.resolved.skills.iter().flat_map(|skill| &skill.copies).map(String::as_str))
    }

    /// Each skill that was found, faulty ones too.
    #[doc(hidden)]
    #[inline]
    pub fn skills(&self) -> impl Iterator<Item = Authored<'_>> + Clone {
        self.resolved.skills.iter().map(Authored)
    }

    /// The name under which each skill is served.
    #[doc(hidden)]
    pub fn skill_names(&self) -> impl Iterator<Item = &str> {
        self.resolved.skills.iter().map(|skill| skill.name.as_str())
    }

    /// What leaves its contents in doubt.
    #[doc(hidden)]
    pub fn doubts(&self) -> &Doubts {
        &self.doubts
    }

    /// The local plugins of the marketplace.
    #[doc(hidden)]
    pub fn plugins(&self) -> &[crate::marketplace::Plugin] {
        &self.resolved.plugins
    }

    /// The routing step that the tree is on.
    #[doc(hidden)]
    #[inline]
    pub fn routing(&self) -> RoutingStatus {
        wording::with_description(&self.resolved.skills, &self.settings, |text| {
            text.routing_status()
        })
    }

    /// The tables, unless the tree is refused. This is where files are hashed.
    #[doc(hidden)]
    pub fn into_tables(self) -> Option<Tables> {
        self.tables()
    }

    /// The same, and the outcome is kept.
    #[doc(hidden)]
    pub fn tables(&self) -> Option<Tables> {
        (!self.has_errors())
            .then(|| Tables::new(&self.resolved, &self.settings, self.settings_files.clone()))
    }

    /// The tables of a catalog that says why it is empty.
    #[doc(hidden)]
    #[inline]
    pub fn into_empty_tables(mut self) -> Tables {
        self.settings.intro.text =
            "No skills are served, since their tree has errors: `skillbake check` shows them."
                .into();
        Tables::new(&Resolved::default(), &self.settings, Vec::new())
    }

    /// Without the findings about budgets, so that a tree that overruns one can still be measured.
    #[must_use]
    #[inline]
    pub fn despite_budgets(mut self) -> Self {
        self.findings
            .retain(|finding| Budget::ALL.iter().all(|budget| budget.rule() != finding.rule.id()));
        self
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome").field("findings", &self.findings).finish_non_exhaustive()
    }
}
