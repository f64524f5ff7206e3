//! Settings that have no effect where they stand.

use std::collections::HashMap;
use std::path::Path;

use skills_core::near::nearest;

use super::found::Folder;
use crate::finding::Place;
use crate::globs::{Glob, GlobSet};
use crate::settings::{Settings, TREE_SETTINGS};
use crate::vfs::Vfs;
use crate::{Finding, Rule, paths};

/// For a file outside any skill that is not the settings in use.
pub(super) fn settings_file(path: &str) -> Option<Finding> {
    let is_at_root = !path.contains('/');
    let (message, help) = match paths::file_name(path) {
        // Only `config` puts the root's own aside, and that is a choice.
        TREE_SETTINGS if is_at_root => return None,
        TREE_SETTINGS => (
            "these settings are not read, since they are not at the tree's root",
            "use their folder as the tree, or move them into the root's skills.toml",
        ),
        name if is_at_root && name.to_lowercase().contains(".toml") => {
            nearest(name, [TREE_SETTINGS])?;
            ("these settings are not read under this name", "rename the file to `skills.toml`")
        }
        _ => return None,
    };
    Some(Finding::new(Rule::IgnoredSetting, Place::path(path), message, help))
}

/// Entries of `exclude` that were written as for .gitignore, or from the repository's root.
pub(super) fn excludes(
    vfs: &Vfs,
    root: &Path,
    skills: &[Folder],
    settings: &Settings,
) -> Vec<Finding> {
    let mut written = Vec::new();
    let mut corrected = Vec::new();
    let mut is_there = HashMap::new();
    for glob in settings.selection.exclude.globs() {
        let (first, rest) = glob.text.split_once('/').unwrap_or((&glob.text, ""));
        let exists =
            || first.contains(['*', '?', '[']) || vfs.symlink_metadata(&root.join(first)).is_ok();
        if *is_there.entry(first).or_insert_with(exists) {
            continue;
        }
        let is_from_above = root.ends_with(first) && !rest.is_empty();
        let meant = if is_from_above { rest.to_owned() } else { format!("**/{}", glob.text) };
        if let Ok(meant) = Glob::new(&meant, glob.span.clone()) {
            written.push(&glob.text);
            corrected.push(meant);
        }
    }
    if corrected.is_empty() {
        return Vec::new();
    }
    let corrected = GlobSet::new(corrected);
    let mut shipped = vec![None; written.len()];
    for skill in skills {
        for file in &skill.files {
            let path = paths::join(&skill.path, &file.path);
            for number in corrected.covering(&path) {
                shipped[number].get_or_insert_with(|| path.clone());
            }
        }
    }
    let document = settings.document();
    let mut findings = Vec::new();
    for (number, meant) in corrected.globs().iter().enumerate() {
        let Some(shipped) = &shipped[number] else { continue };
        let text = written[number];
        let message = format!("`{text}` matches nothing, so `{shipped}` ships");
        let help =
            format!("globs start at the tree's root: write {:?}, or remove the entry", meant.text);
        let finding = Finding::new(Rule::IgnoredSetting, document.at(&meant.span), message, help);
        findings.push(finding.about([text, shipped]));
    }
    findings
}

/// The globs that ought to match one of the paths that a walk has `seen`, and the key that has each.
fn selections(settings: &Settings) -> impl Iterator<Item = (&str, &GlobSet)> {
    let overrides = settings.levels.overrides.iter().map(|part| ("overrides", &part.paths));
    [("include", settings.selection.include())].into_iter().chain(overrides)
}

pub(super) fn has_selections(settings: &Settings) -> bool {
    selections(settings).any(|(_, set)| !set.globs().is_empty())
}

/// Entries of `include`, and overrides, that match nothing.
pub(super) fn unmatched(root: &Path, seen: &[String], settings: &Settings) -> Vec<Finding> {
    let document = settings.document();
    let mut findings = Vec::new();
    for (key, set) in selections(settings) {
        let matched = set.first_matches(seen.iter().map(String::as_str));
        for (glob, _) in set.globs().iter().zip(matched).filter(|(_, first)| first.is_none()) {
            let help = match glob.text.split_once('/').filter(|(first, _)| root.ends_with(first)) {
                Some((_, rest)) => format!("globs start at the tree's root: write {rest:?}"),
                None => {
                    "correct the path, which starts at the tree's root, or remove the entry".into()
                }
            };
            let message = format!("`{}` in `{key}` matches nothing", glob.text);
            let finding =
                Finding::new(Rule::IgnoredSetting, document.at(&glob.span), message, help);
            findings.push(finding.about([key, &glob.text]));
        }
    }
    findings
}
