//! Skills in folders that are left out.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use skills_core::{ENTRY, RECEIPT, sort};

use super::found::Found;
use super::list::{MAX_ENTRIES, MAX_LEVELS};
use crate::filter::Filter;
use crate::finding::Place;
use crate::vfs::{Kind, Vfs};
use crate::{Finding, Rule, paths};

/// A left-out folder, and one skill in it.
struct Hiding {
    folder: String,
    skill: String,
    skills: usize,
    on_purpose: bool,
}

/// The findings about the skills in the `left_out` folders, or the one about a tree that has no others.
pub(crate) fn findings(
    vfs: &Vfs,
    found: &Found,
    left_out: &[String],
    filter: Filter,
) -> Vec<Finding> {
    let is_tree_empty = found.skills.is_empty();
    let hiding = folders_with_skills(vfs, &found.root, left_out, filter, is_tree_empty);
    if is_tree_empty && !found.has_errors { vec![empty_tree(&hiding)] } else { warnings(&hiding) }
}

fn folders_with_skills(
    vfs: &Vfs,
    root: &Path,
    left_out: &[String],
    filter: Filter,
    is_tree_empty: bool,
) -> Vec<Hiding> {
    let is_excluded = |path: &str| paths::prefixes(path).any(|prefix| filter.excludes(prefix));
    let mut hiding = Vec::new();
    for folder in left_out {
        let name = paths::file_name(folder);
        // Only an empty tree's error names a folder that is left out on purpose.
        if name.starts_with(".skillbake-")
            || name == ".git"
            || (!is_tree_empty && is_excluded(folder))
        {
            continue;
        }
        let mut skills = skills_below(vfs, root, folder);
        let Some(first) = skills.first().cloned() else { continue };
        skills.retain(|skill| !is_excluded(skill));
        hiding.push(Hiding {
            folder: folder.clone(),
            skill: skills.first().cloned().unwrap_or(first),
            skills: skills.len(),
            on_purpose: skills.is_empty(),
        });
    }
    hiding
}

/// Looks as far as the tree's own limits allow, and follows no symlink.
fn skills_below(vfs: &Vfs, root: &Path, folder: &str) -> Vec<String> {
    let mut skills = Vec::new();
    let mut pending = VecDeque::from([(folder.to_owned(), 0)]);
    for _ in 0..MAX_ENTRIES {
        let Some((path, level)) = pending.pop_front() else { break };
        let real = root.join(&path);
        let children = vfs.list(&real).unwrap_or_default();
        if children.iter().any(|(name, _)| name == ENTRY) && vfs.is_file(&real.join(ENTRY)) {
            skills.push(path);
            continue;
        }
        for (name, metadata) in children {
            if level < MAX_LEVELS && metadata.is_ok_and(|metadata| metadata.kind == Kind::Folder) {
                pending.push_back((paths::join(&path, &name.to_string_lossy()), level + 1));
            }
        }
    }
    let mut receipts = HashMap::new();
    skills.retain(|skill| {
        let folder = root.join(paths::parent(skill));
        let installed =
            receipts.entry(folder).or_insert_with_key(|folder| installed_in(vfs, folder));
        !installed.contains(paths::file_name(skill))
    });
    sort::by(&mut skills, Ord::cmp);
    skills
}

/// The skills that `install` put in `folder`, by its receipt.
pub fn installed_in(vfs: &Vfs, folder: &Path) -> HashSet<String> {
    let text = vfs.text(&folder.join(RECEIPT)).unwrap_or_default();
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default());
    let receipt = parsed.ok().and_then(|parsed| parsed.value);
    let skills = receipt.as_ref().and_then(|receipt| receipt.as_object()?.get_object("skills"));
    let mut names = HashSet::new();
    for skill in skills.map_or(&[][..], |skills| &skills.properties) {
        names.insert(skill.name.as_str().to_owned());
    }
    names
}

fn empty_tree(hiding: &[Hiding]) -> Finding {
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

fn warnings(hiding: &[Hiding]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Hiding { folder, skill, skills, .. } in hiding.iter().filter(|hiding| !hiding.on_purpose) {
        let message = format!("`{folder}` is left out, but holds skills, such as `{skill}`");
        let help = format!(
            "in skills.toml, add {folder:?} to `include` to ship them, or to `exclude` to keep them out"
        );
        let finding = Finding::new(Rule::HiddenSkill, Place::path(folder), message, help);
        findings.push(finding.about([folder]).sized(*skills));
    }
    findings
}
