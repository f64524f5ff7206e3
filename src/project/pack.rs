//! A pack that is given in the place of a tree.

use std::path::Path;

use skills_compiler::Source;

use crate::pack::Index;
use crate::{ErrorKind, Result};

/// The skills of the pack at `dir`, if it is one.
pub(super) fn source(dir: &Path) -> Result<Option<Source>> {
    let index = match Index::read(dir) {
        Ok(index) => index,
        Err(error) if error.kind() == ErrorKind::NewerFormat && dir.join("skills").is_dir() => {
            return Err(error);
        }
        Err(_) => return Ok(None),
    };
    let pack = index.describe(dir);
    let root = if pack.marketplace.is_some() { dir.into() } else { dir.join("skills") };
    Ok(Some(Source::packed(&root, pack)))
}
