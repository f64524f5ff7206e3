//! What skillbake's compiler and runtime must agree on: the table format, the wording that agents
//! read, and how budgets count it.
//!
//! This crate is an implementation detail with no stable API. Depend on `skills-runtime`.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod budget;
#[cfg(feature = "alloc")]
pub mod code;
pub mod description;
#[cfg(feature = "sha256")]
mod digest;
#[cfg(feature = "std")]
pub mod disk;
#[cfg(feature = "alloc")]
pub mod fold;
#[cfg(feature = "std")]
pub mod git;
pub mod hosts;
mod identity;
mod kind;
#[cfg(feature = "layout")]
pub mod layout;
mod limits;
pub mod link;
#[cfg(feature = "alloc")]
mod name;
#[cfg(feature = "near")]
pub mod near;
mod opening;
#[cfg(feature = "std")]
pub mod parallel;
pub mod routing;
#[cfg(feature = "alloc")]
pub mod shell;
#[cfg(feature = "alloc")]
pub mod sort;
pub mod tables;
mod text;
pub mod wording;
#[cfg(feature = "alloc")]
pub mod writer;

pub use budget::Budget;
#[cfg(feature = "sha256")]
pub use digest::{Hasher, sha256_hex};
pub use identity::SkillId;
pub use kind::{FileKind, Litter};
pub use limits::{Limits, first_units, floor_boundary};
#[cfg(feature = "alloc")]
pub use name::{name_fault, slug};
#[cfg(feature = "alloc")]
pub use text::render;
pub use text::{Printable, Size, Text, compare, split_once, strip_prefix};

/// The file that makes a folder a skill.
pub const ENTRY: &str = "SKILL.md";
/// The record that `install` keeps beside the skills that it wrote.
pub const RECEIPT: &str = ".skillbake-receipt.json";

/// What hosts replace with the skill's own folder.
pub const ROOT_PLACEHOLDERS: [&str; 2] = ["{baseDir}/", "${CLAUDE_SKILL_DIR}/"];
