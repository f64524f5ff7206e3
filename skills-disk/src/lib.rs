//! What skillbake's installer and command line share: replacing files and folders in one step,
//! locks, listings of folders, and calls to git.
//!
//! This crate is an implementation detail with no stable API. Depend on `skills-install`.

mod error;
mod files;
mod git;
pub mod listing;
mod lock;
mod replace;
pub mod select;
pub mod skill;
mod staging;

pub use error::{Context, Error, ErrorKind, Result};
pub use files::{is_another_users, resolve, slashed, to_json, write_new};
pub use git::{git, repository_of};
pub use lock::{Lock, lock};
pub use replace::{edit_file, replace_file};
pub use staging::Staging;
