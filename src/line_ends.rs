//! Keeps git from changing line ends, which digests and shebang lines depend on.

use std::path::Path;

use crate::git;

/// Whether a checkout could convert the line ends of the files in `folder`.
pub(crate) fn are_at_risk(folder: &Path) -> bool {
    let attributes = git(folder, &["check-attr", "text", "eol", "--", "any/SKILL.md"]);
    let is_open = |said: String| !said.contains(": text: unset") && !said.contains(": eol: lf");
    attributes.is_some_and(is_open) && git(folder, &["check-ignore", "--quiet", "."]).is_none()
}

/// Names the line for .gitattributes that keeps them.
pub(crate) fn advice(folder: &Path) -> String {
    let way = || {
        let root = skills_disk::repository_of(folder)?;
        let folder = skills_disk::resolve(folder).ok()?;
        Some(skills_disk::slashed(folder.strip_prefix(root).ok()?)).filter(|way| !way.is_empty())
    };
    // A pattern there ends at a space.
    let pattern = way().map_or("*".into(), |way| way.replace([' ', '*', '['], "?") + "/**");
    format!("add the line `{pattern} -text` to the repository's .gitattributes")
}
