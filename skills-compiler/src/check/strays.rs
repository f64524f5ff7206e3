//! `stray-file`: what ships and should not.

use skills_core::Litter;

use crate::finding::{Finding, Place};
use crate::parse::File;
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::settings::Settings;

/// Returns the files to check further: a virtual environment has one finding, whatever it holds.
pub(super) fn check<'a>(
    skill: &'a Skill,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Vec<&'a File> {
    let in_tree = |path: &str| paths::join(&skill.folder.path, path);
    let mut stray = |path: &str, what: &str, remedy: &str| {
        let help = format!("{remedy}, or add {:?} to `exclude` in skills.toml", in_tree(path));
        findings.push(Finding::new(
            Rule::StrayFile,
            Place::path(&in_tree(path)),
            format!("this {what} would ship"),
            help,
        ));
    };
    let mut environments = Vec::new();
    for file in &skill.folder.files {
        if let Some(folder) = file.path.strip_suffix("/pyvenv.cfg") {
            stray(folder, "virtual environment", "move it out of the skill");
            environments.push(format!("{folder}/"));
        }
    }
    let authored: Vec<_> = skill
        .files
        .iter()
        .filter(|file| !environments.iter().any(|folder| file.path.starts_with(folder)))
        .collect();
    for file in &authored {
        let name = paths::file_name(&file.path);
        let target =
            if settings.link_roots.is_empty() { None } else { skill.folder.real_path(&file.path) };
        let litter =
            Litter::of(name).or_else(|| Litter::of(target.as_ref()?.file_name()?.to_str()?));
        if litter == Some(Litter::Backup) {
            stray(&file.path, "backup", "delete it");
        } else if matches!(litter, Some(Litter::System | Litter::Unsaved)) {
            stray(&file.path, "file that Windows or an editor left behind", "delete it");
        } else if name == ".env" || file.text().is_some_and(is_private_key) {
            stray(
                &file.path,
                if name == ".env" { "file of secrets" } else { "private key" },
                "delete it and revoke what it holds",
            );
        }
    }

    authored
}

/// A key with its material, and not a document's mention of the marker.
pub fn is_private_key(text: &str) -> bool {
    if text.len() >= 32 << 10 || !text.starts_with(['-', '{', '\n', '\r', 'B']) {
        return false;
    }
    let is_material = |word: &str| word.len() >= 40;
    text.split_once("PRIVATE KEY").is_some_and(|(before, after)| {
        before.contains("-----BEGIN ")
            && after.split("-----END").next().is_some_and(|key| {
                key.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c))
                    .any(is_material)
            })
    })
}
