//! Catalogs that are compiled at run time.

use std::fmt;
use std::path::{Path, PathBuf};

use skills_compiler::__private::Tables;
use skills_compiler::{Finding, Level, Outcome, Source};

use crate::loaded::{Bytes, Loaded};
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
    pub(crate) fn of(tables: Tables) -> Self {
        let files = tables.files.into_iter().map(|(_, contents)| Bytes::Read(contents)).collect();
        Self(Storage::Loaded(Loaded::new(tables.strings, tables.cells, files)))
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
        Self::try_from(&outcome)
    }
}

/// The outcome is kept, and shares the files' bytes with the catalog.
impl TryFrom<&Outcome> for OwnedCatalog {
    type Error = LoadError;

    fn try_from(outcome: &Outcome) -> Result<Self, LoadError> {
        outcome
            .tables()
            .map(Self::of)
            .ok_or_else(|| LoadError { findings: outcome.findings().to_vec() })
    }
}
