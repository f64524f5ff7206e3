//! Where a new skill belongs in a tree that is a whole project.

use std::path::Path;

use skills_compiler::Outcome;

use crate::pack::mismatches;

/// The folder that holds more than half of the skills.
pub(super) fn usual_folder(tree: &Outcome) -> Option<&str> {
    let mut parents: Vec<_> = tree
        .skill_folders()
        .map(|folder| folder.rsplit_once('/').map_or("", |(parent, _)| parent))
        .collect();
    parents.sort();
    parents.chunk_by(|a, b| a == b).find(|same| 2 * same.len() > parents.len()).map(|same| same[0])
}

/// The installer looks deep only while it finds nothing near the root, so one skill can hide many.
pub(super) fn missed_by_installer(root: &Path, tree: &Outcome) -> usize {
    let root = skills_disk::resolve(root).ok().filter(|_| tree.skill_folders().len() > 0);
    root.map_or(0, |root| mismatches(&root, &root, tree).len())
}
