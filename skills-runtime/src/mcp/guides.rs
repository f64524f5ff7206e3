//! Joins a caller's guides to the skills, once for each set of them.

use crate::memo::Memo;
use crate::{Catalog, OwnedCatalog, merge};

pub(super) fn beside(
    skills: &OwnedCatalog,
    guides: impl Iterator<Item = Catalog>,
) -> Result<OwnedCatalog, String> {
    static MERGED: Memo<Result<Catalog, String>> = Memo::new();
    let mut catalogs = Vec::new();
    for guides in guides {
        if skills.get() != guides && !catalogs.contains(&guides) {
            catalogs.push(guides);
        }
    }
    if catalogs.is_empty() {
        return Ok(skills.clone());
    }
    catalogs.insert(
        0,
        skills.embedded().ok_or("those are loaded from disk; put the guides in their tree")?,
    );
    Ok(MERGED.get(&catalogs, || merge::leak(&catalogs)).as_ref()?.into())
}
