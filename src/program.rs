//! What every command is given, and gives back.

use skills_runtime::Catalog;

use crate::Result;

/// Whether a command that ran to its end found nothing wrong.
pub(crate) type Passed = Result<bool>;

/// The program that runs the commands.
pub(crate) struct Program {
    pub embedded: Catalog,

    /// It is `skillbake` with the bundled skills, which a project's own tree may stand in for.
    pub is_stock: bool,
}

impl Program {
    pub fn version(&self) -> &'static str {
        self.embedded.crate_version().unwrap_or("0.0.0")
    }
}
