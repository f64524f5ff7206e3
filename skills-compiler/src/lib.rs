//! The only reader of a skills tree: walk, parse, resolve, check, tables.
//!
//! The macro, `skillbake check` and `--dir` all call [`Source::compile`], so they cannot disagree.
//!
//! ```no_run
//! let outcome = skills_compiler::Source::new("skills").compile();
//! for finding in outcome.findings() {
//!     eprintln!("{finding}");
//! }
//! assert!(!outcome.has_errors());
//! ```

// Every user's first build compiles this crate. What the macro never calls is `#[inline]`, so that
// only a program that does call it generates its code. For the same reason, sort with
// `skills_core::sort`, and prefer a `HashMap` to a `BTreeMap` and a loop to `flat_map` or `chain`,
// each of which is several times as much code.

// Each group of modules imports only from those above it, and a test holds that.
mod fix;
mod listing;
mod lookalike;
mod paths;
mod rule;
mod text;
mod tokens;
mod variables;
mod vfs;

mod gitignore;
mod globs;

mod filter;
mod finding;
mod media;

mod excerpt;
mod settings;

mod marketplace;
mod walk;

mod parse;

mod resolve;

mod authored;
mod check;
mod tables;

mod outcome;

mod listed;

mod source;

mod compiler;

mod fixer;

pub use finding::Finding;
pub use fix::{Edit, Fix};
#[doc(hidden)]
pub use fixer::FixedFile as Mended;
pub use fixer::FixedFile;
pub use outcome::Outcome;
pub use rule::{Level, Rule};
pub use source::Source;

/// For skillbake's own crates, which pin this one exactly. Not a stable API.
#[doc(hidden)]
pub mod __private {
    pub use crate::authored::Authored;
    pub use crate::check::strays::is_private_key;
    pub use crate::compiler::Compiler;
    pub use crate::listed::{Listed, Purpose};
    pub use crate::listing::{Forecast, Installed, forecast};
    pub use crate::marketplace::{
        Plugin, is_anthropics, marketplace_name_fault, plugin_name_fault,
    };
    pub use crate::outcome::Doubts;
    pub use crate::outcome::Sighting;
    pub use crate::parse::Contents;
    pub use crate::parse::anchors::{Anchor, Anchors};
    pub use crate::parse::frontmatter::edit::{Position, Yaml, scalar};
    pub use crate::parse::frontmatter::{
        Fault, Field, Node, SCRIPT_FIELDS, identity, parse_yaml, split_at_fences,
    };
    pub use crate::parse::markdown::is_too_dense;
    pub use crate::parse::marks::speaks_of_skill;
    pub use crate::settings::baseline::key::of as baseline_key;
    pub use crate::settings::{ARGUMENTS, Embedding, Home, KEYS, Packed, Settings};
    pub use crate::source::Snapshot;
    pub use crate::tables::Tables;
    pub use crate::text::toml_string;
    pub use crate::tokens::estimate as estimate_tokens;
    pub use crate::variables::expand_variables;
    pub use crate::vfs::{Entry, Kind, Layer, Metadata, Overlay, Vfs, fingerprint};
    pub use crate::walk::installed_in;
}
