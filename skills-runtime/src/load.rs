//! Catalogs that are compiled at run time.

use std::fmt;
use std::path::{Path, PathBuf};

use skills_compiler::{Finding, Level, Outcome, Source};

use crate::catalog::Parts;
use crate::owned::Storage;
use crate::{Catalog, OwnedCatalog};

/// A tree that does not compile. It displays as its errors.
#[derive(Clone, Debug)]
pub struct LoadError {
    findings: Vec<Finding>,
}

impl LoadError {
    /// Every finding, warnings too.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the skills do not compile")?;
        self.findings
            .iter()
            .filter(|finding| finding.level() == Level::Error)
            .try_for_each(|finding| write!(f, "\n\n{finding}"))
    }
}

impl std::error::Error for LoadError {}

impl OwnedCatalog {
    pub(crate) fn of(tree: skills_core::tables::Tree) -> Self {
        Self(Storage::Loaded(Parts::Loaded(tree, Box::default()).into()))
    }

    /// Compiles the tree at `root` now, exactly as [`include_skills!`](crate::include_skills) would.
    /// Needs the feature `disk`.
    ///
    /// For settings that lie elsewhere, or to see the warnings, compile a [`Source`] and convert its
    /// outcome with `try_from`.
    ///
    /// # Errors
    ///
    /// If the tree has an error.
    pub fn load(root: impl AsRef<Path>) -> Result<Self, LoadError> {
        Source::new(PathBuf::from(root.as_ref())).compile().try_into()
    }

    /// Keeps it for the rest of the program, as an embedded catalog is kept.
    pub fn leak(self) -> Catalog {
        Box::leak(Box::new(self)).get()
    }
}

impl TryFrom<Outcome> for OwnedCatalog {
    type Error = LoadError;

    fn try_from(outcome: Outcome) -> Result<Self, LoadError> {
        let findings = if outcome.has_errors() { outcome.findings().to_vec() } else { Vec::new() };
        let tables = outcome.into_tables().ok_or(LoadError { findings })?;
        Ok(Self::of(tables.into_tree()))
    }
}
