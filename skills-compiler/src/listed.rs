//! The stages of a compilation, in order. The first lists the tree, and the rest read what it found.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use skills_core::{git, parallel, sort};

use crate::check::{self, overlap};
use crate::filter::Filter;
use crate::finding::{Finding, Place};
use crate::gitignore::{self, Ignored};
use crate::outcome::{Doubts, Outcome};
use crate::parse::{self, Parsed, Scanned};
use crate::resolve::{self, Resolved, Skill};
use crate::rule::Rule;
use crate::settings::baseline::Unused;
use crate::settings::{Given, Loaded, Settings};
use crate::vfs::Vfs;
use crate::walk::{self, Folder, Found};
use crate::{marketplace, paths, tables};

/// What a compilation is for, which lets it skip work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every finding, with its help.
    Report,
    /// Every fix, and no costly hint.
    Fix,
    /// The catalog, at each edit. A warning is then not worth a walk of `node_modules`.
    Serve,
}

/// What earlier compilations have read.
pub(crate) trait Cache: Sync {
    /// What the files of `folder` hold, if none of them was saved since.
    fn get(&self, _folder: &Folder) -> Option<Scanned> {
        None
    }

    fn keep(&mut self, _skills: &[Parsed]) {}
}

/// The macro keeps nothing between builds, so no digest can be stale.
pub(crate) struct NoCache;

impl Cache for NoCache {}

/// A tree's settings and its paths. No skill's contents are read yet.
pub struct Listed {
    pub(crate) vfs: Vfs,
    pub(crate) root: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) ignored: Option<Ignored>,
    /// `None` if a finding says why nothing more can be checked.
    pub(crate) found: Option<Found>,
    pub(crate) findings: Vec<Finding>,
}

impl Listed {
    pub(crate) fn new(vfs: &Vfs, root: &Path, given: &Given) -> Self {
        let Loaded { settings, mut findings, is_usable } = Settings::load(vfs, root, given);
        if findings.is_empty() {
            findings.extend(settings.idle_stamp());
        }
        let ignored = settings.gitignore.as_ref().map(|_| Ignored::new(vfs, root));
        let filter = Filter { selection: &settings.selection, ignored: ignored.as_ref() };
        let found =
            if is_usable { walk::walk(vfs, root, &settings, filter, &mut findings) } else { None };
        let mut listed =
            Self { vfs: vfs.clone(), root: root.into(), settings, ignored, found, findings };
        listed.findings.extend(listed.git_failure());
        listed
    }

    pub(crate) fn filter(&self) -> Filter<'_> {
        Filter { selection: &self.settings.selection, ignored: self.ignored.as_ref() }
    }

    fn git_failure(&self) -> Option<Finding> {
        let why = self.ignored.as_ref()?.failure()?;
        let message =
            format!("git cannot be run here ({why}), so the files that it ignores would ship");
        let help =
            "put git on PATH and let it read this repository, or list those files in `exclude`";
        let place = self.settings.document().at(self.settings.gitignore.as_ref()?);
        Some(Finding::new(Rule::IgnoredSetting, place, message, help).about(["gitignore"]))
    }

    /// The files that have a say in the tree without shipping, but for plugins' manifests.
    pub(crate) fn settings_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.settings.files().cloned());
        if self.ignored.is_some() {
            files.extend(gitignore::files_above(&self.root));
        }
        for path in self.found.iter().flat_map(|found| &found.ignore_files) {
            let file = self.root.join(path);
            if self.vfs.is_file(&file) {
                files.push(file);
            }
        }
        files
    }

    pub(crate) fn compile(mut self, purpose: Purpose, cache: &mut dyn Cache) -> Outcome {
        let mut findings = std::mem::take(&mut self.findings);
        let mut settings_files = self.settings_files();
        let mut doubts = Doubts { git: self.git_failure(), marketplace: None };
        let mut resolved = Resolved::default();
        if let Some(found) = self.found.take() {
            let vfs = &self.vfs;
            let settings = &self.settings;
            let skips_hidden = purpose == Purpose::Serve
                && !settings.denies(Rule::HiddenSkill)
                && settings.baseline_file.is_none();
            let left_out = if skips_hidden { &[][..] } else { &found.left_out };
            findings.extend(walk::hidden_skills(vfs, &found, left_out, self.filter()));

            let parsed = self.parse(found.skills, cache, &mut findings);
            if let Some(folder) = found.shared {
                let files = parse::read_files(&folder, &|_| true, &mut findings);
                resolved.shared = Some((folder, files));
            }
            let market = marketplace::read(vfs, &self.root, settings, &mut findings);
            resolved.skills =
                resolve::skills(parsed, &market, settings, self.filter(), &mut findings);
            check::catalog(
                &resolved.skills,
                settings,
                self.filter(),
                self.ignored.as_ref().unwrap_or(&Ignored::new(vfs, &self.root)),
                purpose == Purpose::Fix,
                &mut findings,
            );
            if market.fault.is_some() {
                overlap::blame_marketplace(&mut findings);
            }
            for path in &found.loose {
                findings.extend(check::loose_file(vfs, &self.root, path));
            }
            settings_files.extend(market.files);
            doubts.marketplace = market.fault;
            resolved.plugins = market.plugins;
        }
        // Offsets are 32 bits wide, and the settings' own text needs some of that room.
        if tables::text_bound(&resolved.skills, &self.settings) > 3 << 30 {
            let message = "the tree's names and frontmatter are too large to index";
            findings.push(Finding::new(
                Rule::TreeTooLarge,
                Place::path(""),
                message,
                "split the tree",
            ));
        }

        apply_levels(&mut findings, &self.settings);
        overlap::prefer_hosts(&mut findings);
        note_copies(&mut findings, &resolved.skills);
        let (mut known, mut unused) = self.settings.baseline.take_known(&mut findings);
        findings.retain(|finding| !finding.details.is_example);
        known.retain(|finding| !finding.details.is_example);
        let absent_lines = self.take_absent(&mut unused);
        // A fault that stops the compiler hides others, which are then not gone.
        if !findings.iter().any(|finding| finding.is_fatal) {
            let stale = self.stale(&unused, &findings, &resolved.skills);
            findings.extend(stale);
            apply_levels(&mut findings, &self.settings);
        } else if self.settings.embedding.entry.is_none() && self.settings.pack.is_none() {
            offer_exclude(&mut findings, &resolved.skills);
        }
        for list in [
            &mut findings[..],
            &mut known,
            doubts.git.as_mut_slice(),
            doubts.marketplace.as_mut_slice(),
        ] {
            locate(list, &self.root, &self.settings);
        }
        Outcome {
            findings,
            known,
            resolved,
            settings: self.settings,
            settings_files,
            absent_lines,
            doubts,
        }
    }

    fn parse(
        &self,
        folders: Vec<Folder>,
        cache: &mut dyn Cache,
        findings: &mut Vec<Finding>,
    ) -> Vec<Parsed> {
        let read = |folder: Folder| {
            let kept = cache.get(&folder);
            Parsed::read(folder, &self.settings, kept)
        };
        let mut skills = Vec::new();
        for (skill, of_skill) in parallel::map(folders, read) {
            skills.push(skill);
            findings.extend(of_skill);
        }
        cache.keep(&skills);
        skills
    }

    fn stale(&self, unused: &[Unused], findings: &[Finding], skills: &[Skill]) -> Vec<Finding> {
        if unused.is_empty() {
            return Vec::new();
        }
        let folders = skills.iter().map(|skill| skill.folder.path.as_str()).collect();
        let mut new = Vec::new();
        for finding in findings {
            new.extend(folder_of(finding.path(), &folders).map(|folder| (finding, folder)));
        }
        self.settings.baseline.stale(unused, &new, &folders)
    }

    /// Takes out the lines about what git tracks but has not checked out: those findings are not gone.
    fn take_absent(&self, unused: &mut Vec<Unused>) -> Vec<String> {
        let mut lines = Vec::new();
        if unused.iter().all(|line| self.vfs.exists(&self.root.join(&line.path))) {
            return lines;
        }
        let absent = sort::distinct(git::not_checked_out(&self.root).unwrap_or_default());
        unused.retain(|line| {
            let folder = format!("{}/", line.path);
            let next = absent.get(absent.partition_point(|path| *path < folder));
            let holds_absent = next.is_some_and(|path| path.starts_with(&folder))
                && !self.vfs.exists(&self.root.join(&line.path));
            let is_absent = holds_absent
                || paths::prefixes(&line.path)
                    .any(|path| absent.binary_search_by(|other| other.as_str().cmp(path)).is_ok());
            if is_absent {
                lines.push(line.line.clone());
            }
            !is_absent
        });
        lines
    }
}

/// Gives each finding its level, and puts them in order.
pub(crate) fn apply_levels(findings: &mut Vec<Finding>, settings: &Settings) {
    for mut finding in std::mem::take(findings) {
        if let Some(level) = settings.levels.of(&finding) {
            finding.level = level;
            findings.push(finding);
        }
    }
    fn order(finding: &Finding) -> (&str, Option<usize>, Option<usize>, Rule, &str) {
        (finding.path(), finding.line(), finding.column(), finding.rule, finding.message())
    }
    sort::by(findings, |a, b| order(a).cmp(&order(b)));
    findings.dedup();
}

/// The folder of the skill that `path` lies in, unless that is the tree itself.
fn folder_of<'a>(path: &'a str, folders: &HashSet<&str>) -> Option<&'a str> {
    paths::prefixes(path).find(|folder| folders.contains(folder))
}

/// No baseline can hold a fatal finding, so its help names the other way past it.
fn offer_exclude(findings: &mut [Finding], skills: &[Skill]) {
    let folders = skills.iter().map(|skill| skill.folder.path.as_str()).collect();
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.is_fatal && !finding.help.contains("`exclude`"))
    {
        if let Some(folder) = folder_of(&finding.place.path, &folders) {
            let separator = if finding.help.ends_with('?') { " Or" } else { "; or" };
            finding.help +=
                &format!("{separator} add {folder:?} to `exclude` to leave the skill out");
        }
    }
}

/// Which of several identical copies is served must not matter to the baseline.
fn note_copies(findings: &mut [Finding], skills: &[Skill]) {
    let mut by_folder = HashMap::new();
    for skill in skills.iter().filter(|skill| !skill.copies.is_empty()) {
        for folder in skill.folders() {
            by_folder.insert(folder, skill);
        }
    }
    for finding in findings.iter_mut().filter(|_| !by_folder.is_empty()) {
        let path = &finding.place.path;
        let Some((own, skill)) =
            paths::prefixes(path).find_map(|folder| by_folder.get_key_value(folder))
        else {
            continue;
        };
        for copy in skill.folders().filter(|folder| folder != own) {
            finding.details.in_copies.push([copy, &path[own.len()..]].concat());
        }
    }
}

/// Tells each finding the way from the working folder to the tree at `root`.
pub(crate) fn locate(findings: &mut [Finding], root: &Path, settings: &Settings) {
    let way = Finding::way_to(root);
    for finding in findings {
        finding.root = Some(way.clone());
        if let Some(entry) = &settings.embedding.entry
            && finding.place.path == skills_core::ENTRY
        {
            finding.place.path = entry.clone();
        }
    }
}
