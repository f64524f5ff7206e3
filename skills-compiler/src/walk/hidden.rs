//! Skills in folders that are left out.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::Path;

use skills_core::{ENTRY, RECEIPT, sort};

use super::list::{MAX_ENTRIES, MAX_LEVELS};
use crate::filter::Filter;
use crate::finding::Place;
use crate::{Finding, Rule, paths};

/// A left-out folder, and one skill in it.
pub(super) struct Hiding {
    folder: String,
    skill: String,
    skills: usize,
    on_purpose: bool,
}

pub(super) fn folders_with_skills(
    root: &Path,
    left_out: &[String],
    filter: &Filter,
    is_tree_empty: bool,
) -> Vec<Hiding> {
    let is_excluded = |path: &str| paths::prefixes(path).any(|prefix| filter.excludes(prefix));
    let hiding = |folder: &String| {
        // Only an empty tree's error names a folder that is left out on purpose.
        let skills = if is_tree_empty || !is_excluded(folder) {
            skills_below(root, folder)
        } else {
            Vec::new()
        };
        let skill = skills.iter().find(|skill| !is_excluded(skill)).or(skills.first())?;
        Some(Hiding {
            folder: folder.clone(),
            skill: skill.clone(),
            skills: skills.iter().filter(|skill| !is_excluded(skill)).count(),
            on_purpose: is_excluded(skill),
        })
    };
    left_out
        .iter()
        .filter(|folder| {
            !paths::file_name(folder).starts_with(".skillbake-")
                && paths::file_name(folder) != ".git"
        })
        .filter_map(hiding)
        .collect()
}

/// Looks as far as the tree's own limits allow, and follows no symlink.
fn skills_below(root: &Path, folder: &str) -> Vec<String> {
    let mut skills = Vec::new();
    let mut pending = VecDeque::from([(folder.to_owned(), 0)]);
    for _ in 0..MAX_ENTRIES {
        let Some((path, level)) = pending.pop_front() else { break };
        if root.join(&path).join(ENTRY).is_file() {
            skills.push(path);
        } else if level < MAX_LEVELS {
            let entries = fs::read_dir(root.join(&path)).into_iter().flatten().flatten();
            let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            pending.extend(folders.map(|entry| {
                (paths::join(&path, &entry.file_name().to_string_lossy()), level + 1)
            }));
        }
    }
    let mut receipts = HashMap::new();
    skills.retain(|skill| {
        let folder = root.join(paths::parent(skill));
        let installed = receipts.entry(folder).or_insert_with_key(|folder| installed_in(folder));
        !installed.contains(paths::file_name(skill))
    });
    sort::by(&mut skills, Ord::cmp);
    skills
}

/// The skills that `install` put in `folder`, by its receipt.
pub fn installed_in(folder: &Path) -> HashSet<String> {
    let file = Some(folder.join(RECEIPT)).filter(|file| file.is_file());
    let receipt = file.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    // It has a line for each, two levels in.
    let name = |line: &str| Some(line.strip_prefix("    \"")?.strip_suffix("\": {")?.to_owned());
    receipt.lines().filter_map(name).collect()
}

pub(super) fn empty_tree(hiding: &[Hiding]) -> Finding {
    let folders: Vec<_> = hiding.iter().map(|hiding| hiding.folder.as_str()).collect();
    let (message, help) = if folders.is_empty() {
        (
            "the tree holds no skill".into(),
            "add a folder with a SKILL.md in it, as `skillbake new NAME` does".into(),
        )
    } else {
        let message =
            format!("the tree holds no skill outside the left-out `{}`", folders.join("`, `"));
        let help = match hiding.iter().all(|hiding| hiding.on_purpose) {
            true => "to ship them, take them out of `exclude` in skills.toml, or out of .gitignore"
                .into(),
            false => format!("to ship them, add `include = {folders:?}` to skills.toml"),
        };
        (message, help)
    };
    Finding::new(Rule::EmptyTree, Place::path(""), message, help).about(folders)
}

pub(super) fn warnings(hiding: &[Hiding]) -> impl Iterator<Item = Finding> {
    hiding.iter().filter(|hiding| !hiding.on_purpose).map(|Hiding { folder, skill, skills, .. }| {
        let message = format!("`{folder}` is left out, but holds skills, such as `{skill}`");
        let help = format!("in skills.toml, add {folder:?} to `include` to ship them, or to `exclude` to keep them out");
        Finding::new(Rule::HiddenSkill, Place::path(folder), message, help).about([folder]).formerly_about([folder, skill]).sized(*skills)
    })
}
