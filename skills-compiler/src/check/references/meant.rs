//! The file that a dead reference was meant to reach. It always ships.

use skills_core::near::nearest;

use super::{Dead, References};
use crate::paths;
use crate::resolve::{Skill, Target};

/// Names that say nothing of which file is meant.
const COMMON_NAMES: [&str; 5] = ["skill.md", "readme.md", "index.md", "license", "changelog.md"];

pub(super) struct Meant<'a> {
    pub owner: &'a Skill,
    pub path: String,
    /// It is the one right answer, which `--fix` may write.
    pub is_certain: bool,
}

fn files(skill: &Skill) -> impl Iterator<Item = &str> {
    skill.folder.files.iter().map(|file| file.path.as_str())
}

/// The first of `paths`, and whether it is the only one.
fn first<'p>(mut paths: impl Iterator<Item = &'p str>) -> Option<(&'p str, bool)> {
    let first = paths.next()?;
    Some((first, paths.all(|other| other == first)))
}

fn but_for_case<'s>(skill: &'s Skill, path: &str) -> Option<(&'s str, bool)> {
    let lower = path.to_lowercase();
    first(
        files(skill)
            .flat_map(paths::prefixes)
            .filter(|other| other.len().abs_diff(path.len()) < 8 && other.to_lowercase() == lower),
    )
}

impl<'a> References<'a> {
    pub(super) fn meant(&self, dead: &Dead<'a>) -> Option<Meant<'a>> {
        let (owner, path) = match &dead.target {
            Target::In(owner, path) => (*owner, path.replace('\\', "/")),
            Target::Beside(parts) | Target::Outside(parts) => (dead.skill, parts.join("/")),
        };
        let is_inside = matches!(dead.target, Target::In(..));
        let of_owner =
            |(path, is_certain): (&str, bool)| Meant { owner, path: path.into(), is_certain };
        if let Some(found) = but_for_case(owner, &path).filter(|_| is_inside) {
            return Some(of_owner(found));
        }
        let name = paths::file_name(&path);
        let is_common = COMMON_NAMES.contains(&name.to_lowercase().as_str());
        let mut meant = self.in_named_skill(&path).or_else(|| {
            let tail = format!(
                "/{}",
                dead.reference.path.replace('\\', "/").trim_start_matches(['.', '/'])
            );
            let ending = first(files(owner).filter(|other| format!("/{other}").ends_with(&tail)));
            // From SKILL.md, `../README.md` means the repository's and not the skill's own.
            let is_plausible = is_inside || tail[1..].contains('/') || !is_common;
            let is_moved = || first(files(owner).filter(|other| paths::file_name(other) == name));
            let near = || nearest(&path, files(owner)).map(|near| (near, false));
            let elsewhere =
                || is_moved().map(|(path, is_only)| (path, is_only && !is_common)).or_else(near);
            ending
                .filter(|_| is_plausible)
                .or_else(|| is_inside.then(elsewhere).flatten())
                .map(of_owner)
        })?;

        // A path that works in the repository means that file, and no namesake of it.
        let base = if dead.reference.from_root { "" } else { paths::parent(&dead.file.path) };
        let on_disk =
            dead.skill.folder.disk.join(base).join(&dead.reference.path).canonicalize().ok();
        if on_disk.is_some()
            && on_disk != meant.owner.folder.disk.join(&meant.path).canonicalize().ok()
        {
            return None;
        }
        let is_itself = meant.owner.name == dead.skill.name && meant.path == dead.file.path;
        meant.is_certain &=
            !dead.reference.in_code && !is_itself && !meant.path.is_empty() || on_disk.is_some();
        Some(meant)
    }

    /// For a path that passes through a skill's folder, with too few or too many steps before it.
    fn in_named_skill(&self, path: &str) -> Option<Meant<'a>> {
        let parts: Vec<_> = path.split('/').collect();
        let mut found = parts.iter().enumerate().filter_map(|(at, part)| {
            let owner = *self.flat.skills.get(part).or(self.renamed.get(part))?;
            let rest = parts[at + 1..].join("/");
            let path =
                if owner.ships(&rest) { rest } else { but_for_case(owner, &rest)?.0.to_owned() };
            Some(Meant { owner, path, is_certain: true })
        });
        let meant = found.next()?;
        Some(Meant { is_certain: found.next().is_none(), ..meant })
    }
}
