//! Files outside any skill that were meant to be one.

use std::fs;
use std::io::Read;
use std::path::Path;

use skills_core::ENTRY;

use super::damage;
use crate::finding::{Finding, Place};
use crate::parse::frontmatter::identity;
use crate::paths;
use crate::rule::Rule;

/// Frontmatter that does not end within this is refused anyway.
const HEAD_BYTES: u64 = 66 << 10;

pub(crate) fn loose_file(root: &Path, path: &str) -> Option<Finding> {
    let Some(stem) = path.strip_suffix(".md") else {
        return damage::skill_link_as_text(root, path);
    };
    let mut head = Vec::new();
    fs::File::open(root.join(path)).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let (name, _) = identity(&String::from_utf8_lossy(&head))?;
    let message = format!(
        "this file has the frontmatter of a skill `{name}`, but is in no folder of its own"
    );
    let help = format!("move it to `{stem}/{ENTRY}`, or add {path:?} to `exclude` in skills.toml");
    let is_named_for_it =
        paths::file_name(stem).to_lowercase().replace('_', "-").contains(&name.to_lowercase());
    is_named_for_it
        .then(|| Finding::new(Rule::HiddenSkill, Place::path(path), message, help).about([name]))
}
