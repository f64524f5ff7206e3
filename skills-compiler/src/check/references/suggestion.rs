//! The file that a dead reference was meant to reach. It always ships.

use skills_core::ENTRY;
use skills_core::near::nearest;

use super::{Dead, References};
use crate::paths;
use crate::resolve::{Skill, Target};

/// Names that say nothing of which file is meant.
const COMMON_NAMES: [&str; 5] = ["skill.md", "readme.md", "index.md", "license", "changelog.md"];

pub(super) struct Suggestion<'a> {
    pub owner: &'a Skill,
    pub path: String,
    certainty: Certainty,
}

impl Suggestion<'_> {
    pub fn is_fixable(&self) -> bool {
        self.certainty != Certainty::Hint
    }

    pub fn is_sure(&self) -> bool {
        self.certainty == Certainty::Sure
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Certainty {
    /// Only the help names it.
    Hint,
    /// It is the only file like that, but may be another document: an unsafe fix.
    Guess,
    /// The reference names this very file, in the wrong case or with the wrong steps before it.
    Sure,
}

impl Certainty {
    fn if_only(self, is_only: bool) -> Self {
        if is_only { self } else { Self::Hint }
    }
}

/// The first of `paths` that `is_wanted`, and whether it is the only one.
fn first<'p>(paths: &[&'p str], is_wanted: &dyn Fn(&str) -> bool) -> Option<(&'p str, bool)> {
    let mut first = None;
    for &path in paths {
        if is_wanted(path) && *first.get_or_insert(path) != path {
            return Some((first?, false));
        }
    }
    Some((first?, true))
}

fn files(skill: &Skill) -> Vec<&str> {
    skill.folder.files.iter().map(|file| file.path.as_str()).collect()
}

fn but_for_case<'s>(skill: &'s Skill, path: &str) -> Option<(&'s str, bool)> {
    let mut candidates = Vec::new();
    for file in &skill.folder.files {
        for prefix in paths::prefixes(&file.path) {
            if prefix.len().abs_diff(path.len()) < 8 {
                candidates.push(prefix);
            }
        }
    }
    let lower = path.to_lowercase();
    first(&candidates, &|other| other.to_lowercase() == lower)
}

impl Dead<'_> {
    /// Whether it leads into a folder that ships, so that it is no web address.
    pub(super) fn is_in_own_folder(&self) -> bool {
        matches!(&self.target, Target::In(owner, path)
            if self.reference.path.contains('/') && but_for_case(owner, paths::parent(path)).is_some())
    }
}

impl<'a> References<'a> {
    pub(super) fn meant(&self, dead: &Dead<'a>) -> Option<Suggestion<'a>> {
        let (owner, path) = match &dead.target {
            Target::In(owner, path) => (*owner, path.replace('\\', "/")),
            Target::Beside(parts) | Target::Outside(parts) => (dead.skill, parts.join("/")),
        };
        let is_inside = matches!(dead.target, Target::In(..));
        let of_owner = |certainty: Certainty| {
            move |(path, is_only): (&str, bool)| Suggestion {
                owner,
                path: path.into(),
                certainty: certainty.if_only(is_only),
            }
        };
        if let Some(found) = but_for_case(owner, &path).filter(|_| is_inside) {
            return Some(of_owner(Certainty::Sure)(found));
        }
        let name = paths::file_name(&path);
        let is_common = COMMON_NAMES.contains(&name.to_lowercase().as_str());
        let mut meant = self.in_named_skill(&path, dead).or_else(|| {
            let written = dead.reference.path.replace('\\', "/");
            let tail = written.trim_start_matches(['.', '/']);
            let files = files(owner);
            let ends_so = |other: &str| {
                other.strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            };
            // From SKILL.md, `../README.md` means the repository's and not the skill's own.
            let is_plausible = is_inside || tail.contains('/') || !is_common;
            let ending = first(&files, &ends_so).filter(|_| is_plausible).map(|found| {
                // Only the steps before the file's whole path are wrong.
                let is_whole = found.0 == tail && (tail.contains('/') || is_inside);
                of_owner(if is_whole { Certainty::Sure } else { Certainty::Guess })(found)
            });
            let moved = || first(&files, &|other| paths::file_name(other) == name);
            let near = || match self.is_fixing {
                true => None,
                false => Some((nearest(&path, files.clone())?, false)),
            };
            let elsewhere =
                || moved().map(|(path, is_only)| (path, is_only && !is_common)).or_else(near);
            ending.or_else(|| is_inside.then(elsewhere).flatten().map(of_owner(Certainty::Guess)))
        })?;

        // A path that works in the repository means that file, and no namesake of it.
        let base = if dead.reference.from_root { "" } else { paths::parent(&dead.file.path) };
        let on_disk = dead.skill.folder.real_path(&paths::join(base, &dead.reference.path));
        let is_itself = meant.owner.name == dead.skill.name && meant.path == dead.file.path;
        if on_disk.is_some() {
            let is_meant = on_disk == meant.owner.folder.real_path(&meant.path);
            return is_meant.then_some(Suggestion { certainty: Certainty::Sure, ..meant });
        }
        if dead.reference.in_code || is_itself || meant.path.is_empty() {
            meant.certainty = Certainty::Hint;
        }
        Some(meant)
    }

    /// For a path that passes through a skill's folder, with too few or too many steps before it.
    fn in_named_skill(&self, path: &str, dead: &Dead) -> Option<Suggestion<'a>> {
        let parts: Vec<_> = path.split('/').collect();
        let mut found = parts.iter().enumerate().filter_map(|(at, part)| {
            let owner =
                self.resolver.sibling(dead.skill, part).or(self.renamed.get(part).copied())?;
            let rest = parts[at + 1..].join("/");
            let path =
                if owner.ships(&rest) { rest } else { but_for_case(owner, &rest)?.0.to_owned() };
            // In `gcp/aws/setup.md`, `aws` may be any folder and need not be the skill `aws`.
            let names_the_skill = match &parts[..at] {
                [] => {
                    dead.reference.path.starts_with("..")
                        || owner.name == dead.skill.name
                        || path == ENTRY
                }
                [.., "skills"] => true,
                [.., above] => paths::file_name(paths::parent(&owner.folder.path)) == *above,
            };
            let is_sure = names_the_skill && !dead.skill.ships(parts[0]);
            Some(Suggestion {
                owner,
                path,
                certainty: if is_sure { Certainty::Sure } else { Certainty::Guess },
            })
        });
        let meant = found.next()?;
        Some(Suggestion { certainty: meant.certainty.if_only(found.next().is_none()), ..meant })
    }
}
