//! Files outside any skill that were meant to be one.

use std::path::Path;

use skills_core::ENTRY;

use super::damage;
use crate::finding::{Finding, Place};
use crate::parse::frontmatter::identity;
use crate::paths;
use crate::rule::Rule;
use crate::vfs::Vfs;

const MAX_BYTES: u64 = 16 << 20;

pub(crate) fn loose_file(vfs: &Vfs, root: &Path, path: &str) -> Option<Finding> {
    let Some(stem) = path.strip_suffix(".md") else {
        return damage::skill_link_as_text(vfs, root, path);
    };
    let (bytes, _) = vfs.read(&root.join(path), MAX_BYTES).ok()?;
    let (name, _) = identity(&String::from_utf8_lossy(&bytes))?;
    let message = format!(
        "this file has the frontmatter of a skill `{name}`, but is in no folder of its own"
    );
    let help = format!("move it to `{stem}/{ENTRY}`, or add {path:?} to `exclude` in skills.toml");
    let is_named_for_it =
        paths::file_name(stem).to_lowercase().replace('_', "-").contains(&name.to_lowercase());
    is_named_for_it
        .then(|| Finding::new(Rule::HiddenSkill, Place::path(path), message, help).about([name]))
}
