//! The settings that a tree turns out to need.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::Path;

use skills_compiler::{Finding, Outcome, Rule};
use skills_core::ENTRY;

use super::unauthored;
use crate::routing::LONGEST_DESCRIPTION;

/// Folders whose skills are test data, or somebody else's.
const NOT_AUTHORED: [&str; 6] = ["evals", "node_modules", "__pycache__", ".venv", ".tox", ".cache"];

#[derive(Default)]
pub(super) struct Plan {
    pub name: String,
    pub summary_fallback: bool,
    /// The budgets `description` and `surface`, if they are raised.
    pub budgets: Option<(usize, usize)>,
    pub is_one_skill: bool,
    pub fields: BTreeSet<String>,
    pub include: BTreeSet<String>,
    /// Dot-folders all of whose skills are left out.
    pub idle: Vec<String>,
    /// Git cannot be run, so `gitignore` would do nothing.
    pub lacks_git: bool,
    pub left_out: Vec<LeftOut>,
    left_out_paths: HashSet<String>,
}

/// A skill, or a file of one, that cannot be served.
pub(crate) struct LeftOut {
    pub path: String,
    pub why: String,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", skills_core::Printable(&self.path), self.why)
    }
}

fn folder_of(entry: &str) -> &str {
    entry.strip_suffix(ENTRY).and_then(|folder| folder.strip_suffix('/')).unwrap_or(entry)
}

impl Plan {
    pub fn new(name: &str) -> Self {
        let name = name.replace(char::is_control, " ").trim().to_owned();
        Self { name: if name.is_empty() { "skills".into() } else { name }, ..Self::default() }
    }

    /// For a tree that is a whole project, where build folders lie beside the skills.
    pub fn of_project(name: &str, root: &Path) -> Self {
        let mut plan = Self::new(name);
        if root.join(ENTRY).is_file() {
            let mut inner = std::fs::read_dir(root.join("skills")).into_iter().flatten().flatten();
            plan.is_one_skill = !inner.any(|entry| entry.path().join(ENTRY).is_file());
            if !plan.is_one_skill {
                plan.leave_out(
                    ENTRY,
                    "as a skill, the root would swallow all those below it".into(),
                );
            }
        }
        plan
    }

    fn leave_out(&mut self, path: &str, why: String) -> bool {
        let is_new = path != "." && self.left_out_paths.insert(path.into());
        self.left_out.extend(is_new.then(|| LeftOut { path: path.into(), why }));
        is_new
    }

    /// Takes up what a setting can answer, and says whether there was any.
    pub fn learn(&mut self, outcome: &Outcome, root: &Path) -> bool {
        // First, so that the original of two namesakes is kept and no copy's keys are learnt.
        if self.leave_out_unauthored(outcome, root) {
            return true;
        }
        let mut has_learnt = false;
        for finding in outcome.findings() {
            let (path, named) = (finding.path(), finding.subjects());
            has_learnt |= match finding.rule() {
                Rule::MissingSummary => !std::mem::replace(&mut self.summary_fallback, true),
                Rule::UnknownField if finding.fix().or(finding.unsafe_fix()).is_none() => {
                    named.take(1).any(|key| self.fields.insert(key.into()))
                }
                Rule::HiddenSkill if root.join(path).is_dir() => self.hidden(path),
                Rule::IgnoredSetting if finding.subjects().eq(["gitignore"]) => {
                    !std::mem::replace(&mut self.lacks_git, true)
                }
                Rule::EmptyTree => named.filter(|folder| self.hidden(folder)).count() > 0,
                Rule::DuplicateName => self.duplicate(finding, root),
                Rule::BadConfig | Rule::TreeTooLarge => false,
                _ if finding.can_be_lowered() => false,
                rule => {
                    let fixes = if finding.fix().is_some() {
                        " (once it is out of `exclude`, `check --fix` fixes this)"
                    } else {
                        ""
                    };
                    self.leave_out(
                        folder_of(path),
                        format!("[{}] {}{fixes}", rule.id(), finding.message()),
                    )
                }
            };
        }
        has_learnt
    }

    /// Leaves out test fixtures and installed copies, unless they are all that there is.
    fn leave_out_unauthored(&mut self, outcome: &Outcome, root: &Path) -> bool {
        let found = unauthored::find(root, outcome.skill_folders());
        let is_all = found.len() == outcome.skill_folders().len();
        found
            .into_iter()
            .filter(|_| !is_all)
            .fold(false, |any, (path, why)| self.leave_out(path, why.into()) | any)
    }

    /// A dot-folder that turned out to hold only copies stays out as a whole, so that skills can be
    /// installed there later. Says whether there was any.
    pub fn drop_idle_includes(&mut self, outcome: &Outcome) -> bool {
        let is_inside = |path: &str, folder: &str| Path::new(path).starts_with(folder);
        let is_idle =
            |folder: &String| !outcome.skill_folders().any(|skill| is_inside(skill, folder));
        let idle: Vec<_> = self.include.iter().filter(|folder| is_idle(folder)).cloned().collect();
        for folder in &idle {
            self.include.remove(folder);
            self.idle.push(folder.clone());
            self.left_out_paths.insert(folder.clone());
        }
        !idle.is_empty()
    }

    /// Raises the budgets if that reaches a better routing step, and says whether it did.
    pub fn raise_budgets(&mut self, outcome: &Outcome) -> bool {
        let better = outcome.routing().better;
        let reached = better.iter().find(|(_, needs)| needs.units <= LONGEST_DESCRIPTION);
        let Some((_, needs)) = reached.filter(|_| self.budgets.is_none()) else { return false };
        // Beside the description, the surface holds the tools' schemas and JSON's escapes.
        let surface = (LONGEST_DESCRIPTION + 2048).max(needs.json_bytes.next_multiple_of(1024));
        self.budgets = Some((LONGEST_DESCRIPTION, surface));
        true
    }

    fn hidden(&mut self, folder: &str) -> bool {
        if self.left_out_paths.contains(folder) {
            return false;
        }
        match NOT_AUTHORED.contains(&folder.rsplit('/').next().unwrap_or(folder)) {
            true => self.leave_out(folder, "the skills in it are test data or dependencies".into()),
            false => self.include.insert(folder.into()),
        }
    }

    /// Keeps the one that is likeliest to be the original.
    fn duplicate(&mut self, finding: &Finding, root: &Path) -> bool {
        let Some(other) = finding.related().next() else { return false };
        let mut pair = [folder_of(other), folder_of(finding.path())];
        if pair.iter().any(|folder| self.left_out_paths.contains(*folder)) {
            return false;
        }
        pair.sort_by_key(|folder| {
            let is_linked = Path::new(folder)
                .ancestors()
                .any(|above| !above.as_os_str().is_empty() && root.join(above).is_symlink());
            (
                is_linked,
                folder.starts_with('.'),
                !folder.starts_with("skills/"),
                folder.matches('/').count(),
            )
        });
        let [kept, dropped] = pair.map(|folder| std::fs::read(root.join(folder).join(ENTRY)).ok());
        let kind = if kept == dropped {
            "the same SKILL.md is"
        } else {
            "a different skill of the same name is"
        };
        self.leave_out(
            pair[1],
            format!("[duplicate-name] {kind} served from {}", skills_core::Printable(pair[0])),
        )
    }
}
