//! Who changes which folder, and how boldly.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::owner::{Owner, Release};
use crate::receipt::Receipt;
use crate::state::State;

/// Gives the names of the skills in a folder that some tree has as its source.
pub(crate) type FindSources = fn(&Path) -> HashSet<String>;

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub dir: PathBuf,
    pub owner: Owner,
    pub force: bool,
    pub skips_edited: bool,
    /// The SKILL.md of an earlier install holds one of these.
    pub phrases: Vec<String>,
    pub find_sources: FindSources,
}

/// This crate reads no tree, so it knows one only by its settings.
pub(crate) fn beside_settings(dir: &Path) -> HashSet<String> {
    if !dir.join("skills.toml").exists() {
        return HashSet::new();
    }
    let entries = dir.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

impl Target {
    pub fn state(&self, name: &str, receipt: &Receipt, offered: Option<&Release>) -> Result<State> {
        State::read(&self.dir.join(name), receipt.skills.get(name), &self.owner, offered)
    }

    /// The skills here that are a tree's source. What we wrote into a tree is still ours.
    pub fn sources(&self, receipt: &Receipt) -> HashSet<String> {
        let mut names = (self.find_sources)(&self.dir);
        names.retain(|name| receipt.skills.get(name).is_none_or(|installed| installed.adopted));
        names
    }
}
