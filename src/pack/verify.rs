//! Holds a pack against its index.

use std::fs;
use std::path::Path;

use skills_install::Difference;

use super::index::Index;
use crate::Context;
use crate::listing::Listing;
use crate::{Error, ErrorKind, Result, listing};

/// Every file of the pack at `dir` that is changed, missing or extra. A `.git` at its root is ignored.
///
/// # Errors
///
/// If `dir` is no pack, or cannot be read.
pub fn verify(dir: impl AsRef<Path>) -> Result<Vec<Difference>> {
    let index = Index::read(dir.as_ref())?;
    let dir = skills_disk::resolve(dir.as_ref())?;
    let mut differences = index.differences(&dir, &listing::scan(&dir)?)?;
    differences.retain(|difference| difference.path() != ".git");
    Ok(differences)
}

/// Returns what `out` holds.
pub(super) fn refuse_unless_replaceable(out: &Path) -> Result<Listing> {
    if !out.exists() || fs::read_dir(out).on("use", out)?.next().is_none() {
        return Ok(Listing::new());
    }
    let refuse = |why: String| {
        Error::new(
            ErrorKind::WouldLoseWork,
            format!(
                "{why}\n{} was left untouched: name a new or empty folder, or delete it",
                out.display()
            ),
        )
    };
    let index = Index::read(out).map_err(|error| refuse(error.to_string()).caused_by(error))?;
    let found = listing::scan(out)?;
    let mut at_risk = index.differences(out, &found)?;
    at_risk.retain(listing::is_work);
    match at_risk.is_empty() {
        true => Ok(found),
        false => Err(refuse(format!(
            "replacing the pack would lose files that it did not write ({})",
            listing::summarize(&at_risk)
        ))),
    }
}
