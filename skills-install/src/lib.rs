//! Writes a catalog's skills into an agent's folder, and never loses a file that it did not write.
//!
//! ```no_run
//! # fn set_up(skills: &skills_runtime::Catalog) -> skills_install::Result<()> {
//! for change in skills_install::Installer::new(skills, ".claude/skills").install_all()? {
//!     println!("{change}");
//! }
//! # Ok(()) }
//! ```
//!
//! The feature `clap` adds `SkillsCommand`, which gives a program `skills install` and its like, and
//! `assert_commands`, a test that its skills cite only commands that it has.

mod agent;
mod change;
#[cfg(feature = "clap")]
#[allow(missing_docs, reason = "only `SkillsCommand` is public")]
mod command;
#[allow(missing_docs, reason = "it is not public")]
mod disk;
#[cfg(feature = "clap")]
mod drift;
#[allow(missing_docs, reason = "`Doing` is not public")]
mod error;
mod git;
mod installer;
#[allow(missing_docs, reason = "only the differences are public")]
mod listing;
mod origin;
mod receipt;
mod select;
mod staging;
mod state;
mod status;
#[cfg(feature = "clap")]
#[allow(missing_docs, reason = "it is not public")]
mod terminal;

pub use agent::Agent;
pub use change::{Action, Change};
pub use error::{Error, ErrorKind, Result};
pub use installer::Installer;
pub use listing::{Difference, DifferenceKind};
pub use status::{Condition, Status, stale_folders};
#[cfg(feature = "clap")]
pub use {command::SkillsCommand, drift::assert_commands};

/// What `skillbake`, which pins this crate exactly, writes its packs and manifests with. Not a stable API.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod shared {
    #[cfg(feature = "clap")]
    pub use crate::command::jobs::{ChangeArguments, Job, Places, list, read};
    pub use crate::error::Doing;
    pub use crate::git::git;
    pub use crate::staging::{Staging, lock, replace_file};

    pub mod disk {
        pub use crate::disk::*;
    }
    pub mod listing {
        pub use crate::listing::*;
    }

    #[cfg(feature = "clap")]
    pub mod terminal {
        pub use crate::terminal::*;
    }

    pub mod select {
        pub use crate::select::*;
    }
}
