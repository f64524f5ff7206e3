//! Copies that a program installed before it kept receipts.

use std::fs;
use std::path::{Path, PathBuf};

use skills_core::ENTRY;
use skills_disk::Context;
use skills_runtime::Skill;

use crate::Result;
use crate::owner::Release;
use crate::state::{Ownership, State};
use crate::wanted::Wanted;

/// The folder, beside the skills, that keeps what was taken over.
const REPLACED: &str = ".replaced";

/// A copy of `skill` that is called `name` in `dir`, and that a host would read beside ours.
pub(crate) struct OldCopy {
    pub skill: Skill,
    pub dir: PathBuf,
    pub name: String,
    /// It is identical, has one of the phrases, or is in a receipt of ours.
    pub is_ours: bool,
    pub is_edited: bool,
    /// Why it was installed, if a receipt says.
    #[cfg_attr(not(feature = "clap"), allow(dead_code))]
    pub wanted: Wanted,
}

/// No installer writes a symlink or a `.git`, so a folder with one is somebody's own.
pub(crate) fn is_earlier_install(state: &State, phrases: &[String]) -> bool {
    let has = |phrase: &String| {
        let entry = fs::read(state.folder.join(ENTRY));
        entry.is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(phrase))
    };
    matches!(state.ownership, Ownership::Unrecorded)
        && state.found.values().all(|file| !file.sha256.is_empty())
        && phrases.iter().any(has)
}

/// The version in an earlier install, if that is newer than the `release` that stamped `skill`.
pub(crate) fn newer_stamp(state: &State, skill: Skill, release: &Release) -> Option<String> {
    let stamp = format!(": \"{}\"", release.version.as_ref()?);
    let key =
        skill.entry().text()?.lines().find_map(|line| Some(line.split_once(&stamp)?.0.trim()))?;
    let text = fs::read_to_string(state.folder.join(ENTRY)).ok()?;
    let value = text.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(':'))?;
    let version = value.split_whitespace().next()?.trim_matches(['"', '\'']);
    let theirs = Release { tree: None, version: Some(version.into()) };
    theirs.version.clone().filter(|_| theirs.is_newer_than(release))
}

/// A crate may embed, and a repository or a pack may hold, the very folder in which a host finds its skill.
pub(crate) fn may_be_a_source(state: &State) -> bool {
    let is_project = |folder: &Path| {
        ["Cargo.toml", ".git", "index.json"].iter().any(|name| folder.join(name).exists())
    };
    matches!(state.ownership, Ownership::Ours)
        && state.folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(is_project))
}

/// A place in `dir` for the old files of the skill `name`.
pub(crate) fn free_place(dir: &Path, name: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{name}.{number}"));
    let mut places =
        [name.to_owned()].into_iter().chain(numbered).map(|name| dir.join(REPLACED).join(name));
    places.find(|place| place.symlink_metadata().is_err()).unwrap_or_default()
}

/// Copies them there. Some hosts look into every folder, so no copy is called SKILL.md.
pub(crate) fn keep(state: &State, place: &Path) -> Result<()> {
    state.found.iter().try_for_each(|(path, stamp)| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let ending = if name.to_lowercase().starts_with("skill.md") { ".old" } else { "" };
        let from = state.folder.join(path);
        let bytes = fs::read(&from).on("read", &from)?;
        skills_disk::write_new(&place.join(format!("{path}{ending}")), &bytes, stamp.executable)
    })
}
