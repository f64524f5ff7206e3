//! The settings that a tree turns out to need.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::path::Path;

use skills_compiler::{Finding, Outcome, Rule, Source};
use skills_core::{ENTRY, Litter, SkillId};
use skills_install::Agent;

use super::{contents, unauthored};
use crate::listing;
use crate::pack::plugin::MARKETPLACE;
use skills_core::hosts::LONGEST_TOOL_DESCRIPTION;

#[derive(Default)]
pub(super) struct Plan {
    pub name: String,
    pub summary_fallback: bool,
    /// The budgets `description` and `surface`, if they are raised.
    pub budgets: Option<(usize, usize)>,
    pub is_one_skill: bool,
    pub fields: BTreeSet<String>,
    pub include: BTreeSet<String>,
    /// Dot-files to ship.
    pub examples: BTreeSet<String>,
    pub link_roots: BTreeSet<String>,
    pub marketplace: Option<String>,
    /// Why it cannot be used.
    pub marketplace_fault: Option<String>,
    /// Each group's folder, by its name.
    pub groups: BTreeMap<String, String>,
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

/// Whether the repository of the tree at `root` tracks a file at `path`, which has no dot-name in it.
fn is_tracked_file(root: &Path, path: &str) -> bool {
    let is_plain = path.split('/').all(|part| part == ".." || !part.starts_with('.'));
    let literal = format!(":(literal){path}");
    is_plain
        && root.join(path).is_file()
        && crate::git(root, &["ls-files", "--", &literal]).is_some_and(|listed| !listed.is_empty())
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

    /// With the marketplace of the project, which lies at `way` from the tree at `root`.
    pub fn with_marketplace(self, root: &Path, way: &str) -> Self {
        let file = format!("{way}{MARKETPLACE}");
        Self { marketplace: root.join(&file).is_file().then_some(file), ..self }
    }

    fn leave_out(&mut self, path: &str, why: String) -> bool {
        let is_new = path != "." && self.left_out_paths.insert(path.into());
        self.examples.retain(|example| !Path::new(example).starts_with(path));
        self.left_out.extend(is_new.then(|| LeftOut { path: path.into(), why }));
        is_new
    }

    /// Takes up what a setting can answer, and says whether there was any.
    pub fn learn(&mut self, outcome: &Outcome, source: &Source) -> bool {
        let root = source.root();
        // First, so that the original of two namesakes is kept and no copy's keys are learnt.
        if self.leave_out_unauthored(outcome, root) {
            return true;
        }
        // Next, since what a skill ships decides whether another is a copy of it.
        let mut examples = contents::examples(source, outcome);
        examples
            .retain(|path| !self.examples.contains(path) && !self.left_out_paths.contains(path));
        if !examples.is_empty() {
            self.examples.append(&mut examples);
            return true;
        }
        let earlier_roots = self.link_roots.clone();
        let mut has_learnt = false;
        let earlier = self.groups.clone();
        let is_new = |folder: &String| earlier.values().all(|known| known != folder);
        for finding in outcome.findings() {
            let path = finding.path();
            let named = finding.subjects();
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
                // A group that this round has added may settle it.
                Rule::DuplicateName
                    if self
                        .groups
                        .values()
                        .any(|folder| is_new(folder) && Path::new(path).starts_with(folder)) =>
                {
                    true
                }
                Rule::DuplicateName => self.duplicate(finding, root),
                Rule::BadManifest if !finding.can_be_lowered() => {
                    let line = finding.line().map_or(String::new(), |line| format!(":{line}"));
                    self.marketplace_fault
                        .replace(format!("{path}{line}: {}", finding.message()))
                        .is_none()
                }
                Rule::BadSymlink
                    if finding.related().any(|target| {
                        !earlier_roots.contains(target) && is_tracked_file(root, target)
                    }) =>
                {
                    self.link_roots.extend(finding.related().map(str::to_owned));
                    true
                }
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
        if found.is_empty() {
            return unauthored::for_contributors(root, outcome)
                .into_iter()
                .fold(false, |any, path| {
                    self.leave_out(path, unauthored::FOR_CONTRIBUTORS.into()) | any
                });
        }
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

    /// Drops the groups that turned out to name no skill, and says whether there was any.
    pub fn drop_idle_groups(&mut self, outcome: &Outcome) -> bool {
        let used: HashSet<_> =
            outcome.skill_names().filter_map(|name| SkillId::parse(name).group).collect();
        let before = self.groups.len();
        self.groups.retain(|name, _| used.contains(name.as_str()));
        self.groups.len() < before
    }

    /// Raises the budgets if that reaches a better routing step, and says whether it did.
    pub fn raise_budgets(&mut self, outcome: &Outcome) -> bool {
        let better = outcome.routing().better;
        let reached = better.iter().find(|(_, needs)| needs.units <= LONGEST_TOOL_DESCRIPTION);
        let Some((_, needs)) = reached.filter(|_| self.budgets.is_none()) else { return false };
        // Beside the description, the surface holds the tools' schemas and JSON's escapes.
        let surface =
            (LONGEST_TOOL_DESCRIPTION + 2048).max(needs.json_bytes.next_multiple_of(1024));
        self.budgets = Some((LONGEST_TOOL_DESCRIPTION, surface));
        true
    }

    fn hidden(&mut self, folder: &str) -> bool {
        if self.left_out_paths.contains(folder) {
            return false;
        }
        let name = folder.rsplit('/').next().unwrap_or(folder);
        match name == "evals"
            || Litter::is_by_product(name)
            || Litter::of(name) == Some(Litter::Cache)
        {
            true => self.leave_out(folder, "the skills in it are test data or dependencies".into()),
            false => self.include.insert(folder.into()),
        }
    }

    /// Of two copies, keeps the likelier original. Different skills get groups.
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
        let [kept, dropped] =
            pair.map(|folder| listing::scan(&root.join(folder).canonicalize().ok()?).ok());
        // What lies in a host's own folder was most likely installed from the other, and has aged.
        let [is_kept_installed, is_installed] = pair.map(|folder| {
            Agent::all().any(|agent| Path::new(folder).parent() == Some(&agent.project_folder()))
        });
        if kept != dropped && (is_kept_installed || !is_installed) {
            return self.group_apart(folder_of(finding.path()), folder_of(other));
        }
        let kind =
            if kept == dropped { "the same skill" } else { "a different skill of the same name" };
        let why =
            format!("[duplicate-name] {kind} is served from {}", skills_core::Printable(pair[0]));
        self.leave_out(pair[1], why)
    }

    /// Makes a group of the outermost folder that holds `skill` but not `other`, and is no group yet.
    fn group_apart(&mut self, skill: &str, other: &str) -> bool {
        let ends = skill.match_indices('/').map(|(at, _)| at).chain([skill.len()]);
        let mut folders =
            ends.map(|end| &skill[..end]).filter(|folder| !Path::new(other).starts_with(folder));
        let Some(folder) = folders.find(|folder| self.groups.values().all(|known| known != folder))
        else {
            return false;
        };
        // A group that is only the skill is better known by where that lies.
        let place = if folder == skill {
            folder.rsplit_once('/').map_or(&*self.name, |(above, _)| above)
        } else {
            folder
        };
        let short =
            [place.rsplit('/').next().unwrap_or(place), place, folder].map(skills_core::slug);
        let mut names = short.into_iter().chain((1..).map(|number| format!("group-{number}")));
        let name = names.find(|name| !name.is_empty() && !self.groups.contains_key(name));
        self.groups.insert(name.unwrap_or_default(), folder.into());
        true
    }
}
