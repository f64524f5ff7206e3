//! What a run does to each skill.

use std::fmt;
use std::path::{Path, PathBuf};

/// What happens to one skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// It was not there.
    Install,
    /// It takes the place of what was there.
    Update,
    /// It is there already, or a newer version is that another program needs.
    Keep,
    /// It is taken away.
    Remove,
    /// An identical copy was there without a receipt, and now has one.
    Adopt,
    /// It stays, since another program or group needs it, or since it is a tree's source.
    Leave,
}

impl Action {
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Install => "install",
            Self::Update => "update",
            Self::Keep => "keep",
            Self::Remove => "remove",
            Self::Adopt => "adopt",
            Self::Leave => "leave",
        }
    }
}

/// One skill and what happens to it. It displays as `install name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(crate) skill: String,
    pub(crate) action: Action,
    pub(crate) lost: Vec<String>,
    pub(crate) kept_in: Option<PathBuf>,
    /// Where it lies, if it is an old copy.
    pub(crate) old_folder: Option<PathBuf>,
    /// The version that was there, if it is newer than the catalog's.
    pub(crate) newer: Option<String>,
    /// Why it stays, as the end of a sentence about it.
    #[cfg_attr(not(feature = "clap"), allow(dead_code))]
    pub(crate) reason: &'static str,
}

impl Change {
    pub(crate) fn new(skill: &str, action: Action) -> Self {
        Self {
            skill: skill.into(),
            action,
            lost: Vec::new(),
            kept_in: None,
            old_folder: None,
            newer: None,
            reason: "",
        }
    }

    pub(crate) fn leave(skill: &str, reason: &'static str) -> Self {
        Self { reason, ..Self::new(skill, Action::Leave) }
    }

    /// Where the files of an earlier install are kept, if it [took one over](crate::Installer::take_over).
    pub fn kept_in(&self) -> Option<&Path> {
        self.kept_in.as_deref()
    }

    /// The folder that holds it, if it is an old copy: in a host's other folder, under an earlier name, or without a receipt.
    pub fn old_folder(&self) -> Option<&Path> {
        self.old_folder.as_deref()
    }

    /// The skill's name.
    pub fn skill(&self) -> &str {
        &self.skill
    }

    /// What happens to it.
    pub fn action(&self) -> Action {
        self.action
    }

    /// Each file that force overwrites or removes though this catalog did not write it, as `name/path`.
    pub fn lost_files(&self) -> &[String] {
        &self.lost
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.action.verb(), self.skill)?;
        if let Some(folder) = &self.old_folder {
            write!(f, " in {}", folder.display())?;
        }
        self.kept_in
            .iter()
            .try_for_each(|place| write!(f, ", and keep the earlier files in {}", place.display()))
    }
}
