//! Where a new skill belongs in a tree that is a whole project.

use std::path::Path;

use skills_compiler::__private::Authored;
use skills_compiler::{Outcome, Source};

use crate::pack::mismatches;
use crate::{Error, ErrorKind, Result};

/// The parent folders of `skills`, each with how many it holds, the fullest first.
fn parents<'a>(skills: impl Iterator<Item = Authored<'a>>) -> Vec<(&'a str, usize)> {
    let mut parents = Vec::from_iter(
        skills.map(|skill| skill.folder().rsplit_once('/').map_or("", |(parent, _)| parent)),
    );
    parents.sort();
    let mut counted =
        Vec::from_iter(parents.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())));
    counted.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counted
}

/// The folder that holds more than half of the skills.
pub(super) fn usual_folder(tree: &Outcome) -> Option<&str> {
    let (folder, count) = *parents(tree.skills()).first()?;
    (2 * count > tree.skills().count()).then_some(folder)
}

/// The folder that holds most skills of `group`.
pub(super) fn group_folder<'a>(tree: &'a Outcome, group: &str) -> Result<&'a str> {
    // Its skills may be identical copies, which are served from another plugin's folder.
    let plugin = tree.plugins().iter().find(|plugin| plugin.name == group);
    if let Some(folder) = plugin.and_then(|plugin| {
        plugin.listed.iter().find(|folder| Path::new(folder).ends_with("skills"))
    }) && !folder.starts_with("..")
    {
        return Ok(folder);
    }
    let members = tree.skills().filter(|skill| skill.groups().iter().any(|own| own == group));
    parents(members).first().map(|(folder, _)| *folder).ok_or_else(|| {
        let groups = tree.skills().flat_map(Authored::groups).map(String::as_str);
        let help = skills_core::near::did_you_mean(
            group,
            groups,
            "name the folder instead, as in `new FOLDER/NAME`",
        );
        Error::new(ErrorKind::InvalidInput, format!("no skill is in a group `{group}`; {help}"))
    })
}

/// The working folder, if it is below `root`, in no skill, and not left out.
pub(super) fn working_folder(source: &Source, tree: &Outcome) -> Option<String> {
    let here = std::env::current_dir().ok()?.canonicalize().ok()?;
    let root = source.root().canonicalize().ok()?;
    // A plugin has only the skills in its `skills` folder.
    let is_plugin =
        tree.plugins().iter().any(|plugin| plugin.folder == here) || here.join("skills").is_dir();
    let here = if is_plugin && here != root { here.join("skills") } else { here };
    let within = here.strip_prefix(root).ok()?;
    let is_in_skill = tree.authored_folders().any(|folder| within.starts_with(folder));
    Some(skills_disk::slashed(within))
        .filter(|folder| !folder.is_empty() && !is_in_skill && !source.leaves_out(folder))
}

/// The installer looks deep only while it finds nothing near the root, so one skill can hide many.
pub(super) fn missed_by_installer(root: &Path, tree: &Outcome) -> usize {
    let root = skills_disk::resolve(root).ok().filter(|_| tree.skill_folders().len() > 0);
    root.map_or(0, |root| mismatches(&root, &root, tree).len())
}
