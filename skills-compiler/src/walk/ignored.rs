//! Settings that have no effect where they stand.

use std::path::Path;

use skills_core::near::nearest;

use super::found::Folder;
use crate::filter::Glob;
use crate::finding::Place;
use crate::settings::{Settings, TREE_SETTINGS};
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
pub(super) fn excludes(root: &Path, skills: &[Folder], settings: &Settings) -> Vec<Finding> {
    let document = settings.document();
    let misses_its_mark = |glob: &Glob| {
        let (first, rest) = glob.text.split_once('/').unwrap_or((&glob.text, ""));
        if first.contains(['*', '?', '[']) || root.join(first).symlink_metadata().is_ok() {
            return None;
        }
        let meant = match root.ends_with(first) && !rest.is_empty() {
            true => rest.to_owned(),
            false => format!("**/{}", glob.text),
        };
        let mended = Glob::new(&meant, glob.span.clone()).ok()?;
        let shipped = skills
            .iter()
            .flat_map(|skill| skill.files.iter().map(|file| paths::join(&skill.path, &file.path)))
            .find(|path| paths::prefixes(path).any(|prefix| mended.matches(prefix)))?;
        let message = format!("`{}` matches nothing, so `{shipped}` ships", glob.text);
        let help = format!("globs start at the tree's root: write {meant:?}, or remove the entry");
        Some(Finding::new(Rule::IgnoredSetting, document.at(&glob.span), message, help))
    };
    settings.filter.exclude.iter().filter_map(misses_its_mark).collect()
}
