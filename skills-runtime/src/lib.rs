//! Compile a folder of [Agent Skills](https://agentskills.io) into your program.
//!
//! [`include_skills!`] reads the tree during the build, refuses a bad one, and leaves a [`Catalog`]
//! of static tables. Start-up parses, hashes and reads nothing.
//!
//! ```
//! // build.rs: fn main() { println!("cargo::rerun-if-changed=skills"); }
//! use skills_runtime::{Catalog, include_skills};
//!
//! static SKILLS: Catalog = include_skills!("skills");
//!
//! println!("{}", SKILLS.read("acme-deploy")?);
//! # Ok::<(), skills_runtime::ReadError>(())
//! ```
//!
//! | Start with | To |
//! | --- | --- |
//! | [`include_skills!`], [`include_skill!`] | Embed a folder of skills, or one SKILL.md |
//! | [`Catalog`], whose methods are on [`CatalogRef`] | List, look up and read them |
//! | [`merge_catalogs!`] | Add a library's skills |
//! | [`skill!`], [`within_budget!`] | Have the build check a path or a text of yours |
//!
//! Without features this crate is `no_std`, never allocates and links no third-party crate.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `alloc` | `Catalog::with_siblings` |
//! | `search` | `Catalog::search`, and near misses first in a [`ReadError`] |
//! | `tools` | `tools::Tools`, the tools for any MCP SDK or agent loop, and `assert_tools`; implies `search` |
//! | `mcp` | `mcp::WithSkills`, which adds a catalog to an rmcp server; implies `tools` |
//! | `disk` | `OwnedCatalog::load`, which compiles a tree at run time, `Watched`, which does so at each edit, and the tests `assert_fresh!` and `assert_packaged!` |
//! | `unpack` | `Tools::unpacking` and `with_unpack`, which put a skill's scripts on the agent's disk; implies `tools` |
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(any(feature = "search", feature = "disk")), no_std)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod answer;
mod budget;
mod catalog;
mod citation;
mod error;
mod file;
mod folder;
#[cfg(feature = "disk")]
mod fresh;
mod groups;
#[cfg(feature = "disk")]
mod load;
#[cfg(feature = "disk")]
mod loaded;
mod macros;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "search")]
mod memo;
mod merge;
mod owned;
#[cfg(feature = "disk")]
mod packaged;
mod provenance;
#[cfg(feature = "search")]
mod ranking;
mod read;
mod request;
#[cfg(feature = "search")]
mod search;
#[cfg(feature = "alloc")]
mod siblings;
mod skill;
#[cfg(feature = "tools")]
pub mod tools;
#[cfg(feature = "disk")]
mod view;
#[cfg(feature = "disk")]
mod watch;
mod without_tools;

pub use answer::{Answer, AnswerRef};
pub use catalog::{Catalog, CatalogRef};
pub use error::{ReadError, ReadErrorKind, ReadErrorRef};
pub use file::{File, FileRef};
#[cfg(feature = "disk")]
pub use load::LoadError;
pub use owned::OwnedCatalog;
pub use skill::{Skill, SkillRef};
#[cfg(feature = "disk")]
pub use skills_compiler::Source;
#[cfg(feature = "tools")]
pub use tools::drift::assert_tools;
#[cfg(feature = "disk")]
pub use watch::Watched;
#[cfg(feature = "search")]
pub use {
    ranking::words,
    search::{Hit, HitRef},
};

/// For this crate's macros and for skillbake, which pins this crate exactly. Not a stable API.
#[doc(hidden)]
pub mod __private {
    pub use skills_core::Budget;
    pub use skills_core::routing::Entry;
    pub use skills_core::tables::Tree;
    pub use skills_macros::{assert_unchanged, include_skill, include_skills, quote_arguments};

    pub use crate::budget::{
        MESSAGE_BYTES, footer_limit, host_overrun, limit, routing_entries, used,
    };
    #[cfg(feature = "alloc")]
    pub use crate::budget::{
        description_opening, description_without_lines, mentions, routing_status,
    };
    pub use crate::catalog::{Parts, Slot};
    pub use crate::citation::unknown_citation;
    #[cfg(feature = "disk")]
    pub use crate::fresh::assert_fresh;
    pub use crate::merge::{
        Input, Merge, entries, entry_count, kept, kept_count, skill_count, tree_count, trees,
    };
    #[cfg(feature = "disk")]
    pub use crate::packaged::assert_packaged;
    pub use crate::provenance::{Provenance, merged_by};
    #[cfg(feature = "search")]
    pub use crate::ranking::{Digest, is_stop_word};
    pub use crate::skill::when_to_use;
    #[cfg(feature = "tools")]
    pub use crate::tools::observer::Event;
    #[cfg(feature = "disk")]
    pub use crate::view::view_of;
    pub use crate::without_tools::WithoutTools;
}
