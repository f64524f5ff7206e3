//! The `skillbake` command line, and its jobs as functions over any [`Catalog`].
//!
//! A crate that embeds its own skills gets every command from one call:
//!
//! ```no_run
//! use skills_runtime::{Catalog, include_skills};
//!
//! static SKILLS: Catalog = include_skills!("skills");
//!
//! fn main() -> std::process::ExitCode {
//!     skillbake::main(&SKILLS)
//! }
//! ```

mod activity;
mod address;
mod check;
mod commands;
mod diff;
mod env_file;
mod eval;
mod findings;
mod flags;
mod index;
mod init;
mod json_lines;
mod ledger;
mod line_ends;
pub mod manifest;
mod markdown;
pub mod pack;
mod pages;
mod past;
mod powers;
mod program;
mod project;
mod routing;
pub mod run;
mod scaffold;
mod secrets;
mod serve;
mod terminal;
mod toml;

use std::process::ExitCode;

use skills_disk::{Context, Staging, git, listing};
pub use skills_install::{Error, ErrorKind, Result};
use skills_runtime::Catalog;

/// Writes skills into an agent's folder. The crate `skills-install` has the same without the rest.
pub mod install {
    pub use skills_install::{Action, Agent, Change, Condition, Installer, Status};
}

/// Runs the command line on `catalog`, with this process's arguments. It goes by the program's own
/// name, and by the version of the crate that embeds `catalog`.
///
/// The status is 0, 1 for findings or a failed job, or 2 for a wrong call.
#[must_use = "return it from `main`, or every failure exits with 0"]
pub fn main(catalog: &Catalog) -> ExitCode {
    commands::main(program::Program { embedded: *catalog, is_stock: false })
}

/// The `skillbake` binary's own entry. With the bundled tree it heeds `default_tree`.
#[doc(hidden)]
#[must_use]
pub fn stock_main(catalog: &Catalog, has_bundled_tree: bool) -> ExitCode {
    commands::main(program::Program { embedded: *catalog, is_stock: has_bundled_tree })
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
