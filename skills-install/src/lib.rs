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
//! [`refresh()`] keeps installed copies current from a program's start-up. The feature `clap` adds `SkillsCommand`, which gives a program `skills install` and its like,
//! `InstallCommand`, which has only the first, and
//! `assert_commands`, a test that its skills cite only commands that it has.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod agent;
mod change;
#[cfg(feature = "clap")]
mod command;
mod decision;
#[cfg(feature = "clap")]
mod drift;
mod installer;
mod old_copies;
mod origin;
mod owner;
mod places;
mod plan;
mod receipt;
mod refresh;
mod setup;
mod state;
mod status;
mod takeover;
mod target;
mod uninstall;
mod wanted;

pub use agent::Agent;
pub use change::{Action, Change};
pub use installer::Installer;
pub use refresh::{Refreshed, refresh, stale_folders};
pub use setup::Setup;
#[doc(inline)]
pub use skills_disk::listing::{Difference, DifferenceKind};
#[doc(inline)]
pub use skills_disk::{Error, ErrorKind, Result};
pub use status::{Condition, Status};
#[cfg(feature = "clap")]
pub use {
    command::{InstallCommand, SkillsCommand},
    drift::assert_commands,
};

/// The jobs of `SkillsCommand`, for `skillbake`, which pins this crate exactly. Not a stable API.
#[cfg(feature = "clap")]
#[doc(hidden)]
pub mod __private {
    pub use crate::command::changes::{ChangeArguments, InstallArguments, Job};
    pub use crate::command::print;
    pub use crate::command::read::{ReadArguments, list};
    pub use crate::command::report::Report;
    pub use crate::command::status::StatusArguments;
}
