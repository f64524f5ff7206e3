//! Which skill of today each skill of a revision has become.

use std::collections::{HashMap, HashSet};

use skills_compiler::__private::Authored;
use skills_compiler::Outcome;

use super::renames::{self, Unmatched};

pub(super) struct Pairs<'a> {
    /// Each skill of the revision, with each skill that it is now.
    pub all: Vec<(Authored<'a>, Option<Authored<'a>>)>,
}

fn unmatched(skill: Authored) -> Unmatched {
    Unmatched {
        folders: skill.folders().collect(),
        text: skill.documents().next().unwrap_or_default().1,
    }
}

impl<'a> Pairs<'a> {
    pub fn new(then: &'a Outcome, now: &'a Outcome) -> Self {
        let by_name = HashMap::<_, _>::from_iter(now.skills().map(|skill| (skill.name(), skill)));
        let by_folder = by_folder(now);
        let mut all = Vec::new();
        for old in then.skills() {
            // Identical copies may have become different skills.
            let mut heirs =
                Vec::from_iter(old.folders().filter_map(|folder| by_folder.get(folder).copied()));
            heirs.sort_by_key(|new| new.folder());
            heirs.dedup_by_key(|new| new.folder());
            all.push((old, heirs.pop()));
            all.extend(heirs.into_iter().map(|new| (old, Some(new))));
        }
        let mut taken =
            HashSet::<_>::from_iter(all.iter().filter_map(|(_, new)| Some(new.as_ref()?.folder())));
        for (old, new) in all.iter_mut().filter(|(_, new)| new.is_none()) {
            *new = by_name.get(old.name()).copied().filter(|new| taken.insert(new.folder()));
        }
        let added = Vec::from_iter(now.skills().filter(|new| !taken.contains(new.folder())));
        let removed = Vec::from_iter((0..all.len()).filter(|place| all[*place].1.is_none()));
        let old = Vec::from_iter(removed.iter().map(|place| unmatched(all[*place].0)));
        for (old, new) in renames::find(&old, &Vec::from_iter(added.iter().copied().map(unmatched)))
        {
            all[removed[old]].1 = Some(added[new]);
        }
        Self { all }
    }
}

pub(crate) fn by_folder(tree: &Outcome) -> HashMap<&str, Authored<'_>> {
    tree.skills().flat_map(|skill| skill.folders().map(move |folder| (folder, skill))).collect()
}

/// The value for the skill that `path` lies in, and the path within that skill.
pub(crate) fn split<'p, 'm, T>(
    path: &'p str,
    by_folder: &'m HashMap<&str, T>,
) -> Option<(&'m T, &'p str)> {
    let mut ends =
        [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at)).chain([path.len()]);
    ends.find_map(|end| Some((by_folder.get(&path[..end])?, path[end..].trim_start_matches('/'))))
}
