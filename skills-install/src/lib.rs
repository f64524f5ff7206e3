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
mod command;
#[cfg(feature = "clap")]
mod drift;
mod installer;
mod origin;
mod receipt;
mod state;
mod status;

pub use agent::Agent;
pub use change::{Action, Change};
pub use installer::Installer;
#[doc(inline)]
pub use skills_disk::listing::{Difference, DifferenceKind};
#[doc(inline)]
pub use skills_disk::{Error, ErrorKind, Result};
pub use status::{Condition, Status, stale_folders};
#[cfg(feature = "clap")]
pub use {command::SkillsCommand, drift::assert_commands};

/// The jobs of `SkillsCommand`, for `skillbake`, which pins this crate exactly. Not a stable API.
#[cfg(feature = "clap")]
#[doc(hidden)]
pub mod __private {
    pub use crate::command::jobs::{ChangeArguments, Job, Places, Report, list, read};
}
