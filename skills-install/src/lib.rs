//! Writes a catalog's skills into an agent's folder, and never loses a file that it did not write.
//!
//! ```no_run
//! # fn set_up(skills: &skills_runtime::Catalog) -> skills_install::Result<()> {
//! for change in skills_install::Installer::new(skills, ".claude/skills").install_all()? {
//!     println!("{change}");
//! }
//! # Ok(()) }
//! ```

mod agent;
mod change;
#[allow(missing_docs, reason = "`Doing` is not public")]
mod error;
#[allow(missing_docs, reason = "only the differences are public")]
mod folder;
mod installer;
mod origin;
mod receipt;
mod select;
mod staging;
mod state;

pub use agent::Agent;
pub use change::{Action, Change};
pub use error::{Error, ErrorKind, Result};
pub use folder::{Difference, DifferenceKind};
pub use installer::Installer;

/// What `skillbake`, which pins this crate exactly, writes its packs and manifests with. Not a stable API.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod shared {
    pub use crate::error::Doing;
    pub use crate::staging::{Staging, lock};

    pub mod folder {
        pub use crate::folder::*;
    }

    pub mod select {
        pub use crate::select::*;
    }
}
