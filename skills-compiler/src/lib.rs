//! The only reader of a skills tree: walk, parse, check, render.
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

mod check;
mod excerpt;
mod filter;
mod finding;
mod frontmatter;
mod lookalike;
mod markdown;
mod parallel;
mod paths;
mod read;
mod rule;
mod settings;
mod skill;
mod source;
mod tables;
mod tokens;
mod variables;
mod walk;
mod wording;

pub use finding::{Finding, Level};
pub use rule::Rule;
pub use source::{Outcome, Source};

/// For skillbake's own crates, which pin this one exactly. Not a stable API.
#[doc(hidden)]
pub mod __private {
    pub use crate::frontmatter::{
        Field, Node, SCRIPT_FIELDS, identity, parse_yaml, split_at_fences,
    };
    pub use crate::read::fingerprint;
    pub use crate::settings::{Settings, TREE_SETTINGS};
    pub use crate::tables::Tables;
    pub use crate::tokens::estimate as estimate_tokens;
    pub use crate::variables::expand_variables;
}
