//! Holds what the installer finds in a repository against its authored skills.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use skills_compiler::{Outcome, Source};
use skills_core::{ENTRY, Printable};

use super::installer::{self, INTERNAL, read_name};
use crate::Context;
use crate::{Error, ErrorKind, Result};

/// A skill that the installer ships though it is not authored, or misses though it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    path: String,
    message: String,
}

impl Mismatch {
    /// Its SKILL.md, within the repository.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Printable(&self.path), Printable(&self.message))
    }
}

/// Compares what `npx skills add` would take from the repository at `repo` with the skills of the
/// tree at `tree`, which is usually its `skills` folder. `config` names settings that lie elsewhere.
///
/// # Errors
///
/// If the repository cannot be read, or the tree holds no skill.
pub fn verify_source(
    repo: impl AsRef<Path>,
    tree: impl AsRef<Path>,
    config: Option<&Path>,
) -> Result<Vec<Mismatch>> {
    repo.as_ref().metadata().on("read", repo.as_ref())?;
    let repo = skills_disk::resolve(repo.as_ref())?;
    let tree = skills_disk::resolve(tree.as_ref())?;
    let outcome = Source::new(&tree).with_config(config.map(Path::to_owned)).compile();
    if outcome.skill_folders().len() == 0 {
        let why = outcome.findings().first().map_or("", |finding| finding.message());
        return Err(Error::new(
            ErrorKind::BadTree,
            format!("found no authored skill in {} ({why})", tree.display()),
        ));
    }
    Ok(mismatches(&repo, &tree, &outcome))
}

/// The same for a tree that is compiled already. Both paths are resolved.
pub(crate) fn mismatches(repo: &Path, tree: &Path, outcome: &Outcome) -> Vec<Mismatch> {
    let authored: BTreeSet<PathBuf> =
        outcome.authored_folders().map(|folder| tree.join(folder)).collect();
    let shipped = installer::search(repo);
    let mismatch = |folder: &Path, message: String| Mismatch {
        path: skills_disk::slashed(folder.join(ENTRY).strip_prefix(repo).unwrap_or(folder)),
        message,
    };
    let strays = shipped.iter().filter(|(_, folder)| !authored.contains(folder)).map(|(name, folder)| {
        mismatch(folder, format!("the installer ships `{name}`, which is no authored skill: move it, or set `metadata.internal: true`"))
    });
    let missed = authored.iter().filter(|folder| shipped.iter().all(|(_, other)| other != *folder)).filter_map(|folder| {
        let why = match read_name(folder) {
            Err(INTERNAL) => return None,
            Err(why) => why,
            Ok(name) if shipped.iter().any(|(other, _)| *other == name) => "another of that name is found first",
            Ok(_) if shipped.iter().any(|(_, other)| *other == repo) => "a SKILL.md at the root ends its search",
            Ok(_) => "it does not look there; keep skills within three levels of skills/, and not behind a symlink",
        };
        Some(mismatch(folder, format!("the installer misses this authored skill: {why}")))
    });
    strays.chain(missed).collect()
}
