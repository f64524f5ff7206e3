//! `required-file`. Such a file need not ship, so this looks into left-out folders too.

use std::path::PathBuf;

use skills_core::{ENTRY, Litter};

use super::found::Folder;
use super::list::{MAX_ENTRIES, MAX_LEVELS};
use crate::finding::Place;
use crate::globs::Glob;
use crate::vfs::Kind;
use crate::{Finding, Rule, paths};

/// Adds the folders that it looks into to `listed`.
pub(super) fn check(
    skill: &Folder,
    globs: &[Glob],
    listed: &mut Vec<PathBuf>,
    findings: &mut Vec<Finding>,
) {
    let mut missing = Vec::from_iter(globs);
    for file in &skill.files {
        for path in paths::prefixes(&file.path) {
            missing.retain(|glob| !glob.matches(path));
        }
    }
    let mut pending = skill.left_out.clone();
    for _ in 0..MAX_ENTRIES {
        let Some(path) = pending.pop().filter(|_| !missing.is_empty()) else { break };
        let name = paths::file_name(&path);
        if Litter::of(name).is_none() {
            missing.retain(|glob| !glob.matches(&path));
            let place = skill.on_disk(&path);
            let is_folder =
                skill.vfs.symlink_metadata(&place).is_ok_and(|found| found.kind == Kind::Folder);
            if is_folder && path.matches('/').count() < MAX_LEVELS {
                pending.extend(skill.vfs.names(&place).iter().map(|name| paths::join(&path, name)));
                listed.extend(skill.real_path(&path));
            }
        }
    }
    for glob in missing {
        let message = format!(
            "no file of this skill matches `{}`, which `require_files` asks for",
            glob.text
        );
        let place = Place::path(&paths::join(&skill.path, ENTRY));
        findings.push(
            Finding::new(
                Rule::RequiredFile,
                place,
                message,
                "add such a file to the skill's folder",
            )
            .about([&glob.text]),
        );
    }
}
