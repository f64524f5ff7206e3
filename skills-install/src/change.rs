//! What a run does to each skill.

use std::fmt;

/// What happens to one skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// It was not there.
    Install,
    /// It takes the place of what was there.
    Update,
    /// It is there already, byte for byte.
    Keep,
    /// It is taken away.
    Remove,
}

/// One skill and what happens to it. It displays as `install name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(crate) skill: String,
    pub(crate) action: Action,
    pub(crate) lost: Vec<String>,
}

impl Change {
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
        let verb = match self.action {
            Action::Install => "install",
            Action::Update => "update",
            Action::Keep => "keep",
            Action::Remove => "remove",
        };
        write!(f, "{verb} {}", self.skill)
    }
}
