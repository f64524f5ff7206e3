//! What the skills of a tree hold and leave out, where its author may not expect it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use skills_compiler::{Outcome, Source};
use skills_core::Printable;
use skills_core::layout::count;

/// Any other dot-file, such as a `.npmrc`, may hold a token.
const EXAMPLE_ENDINGS: [&str; 3] = [".example", ".sample", ".template"];

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The left-out dot-files that are safe to ship.
pub(super) fn examples(source: &Source, outcome: &Outcome) -> BTreeSet<String> {
    let mut paths = Vec::new();
    for skill in outcome.skills() {
        for path in skill.left_out() {
            if name_of(path).starts_with('.')
                && EXAMPLE_ENDINGS.iter().any(|ending| path.ends_with(ending))
            {
                paths.extend(
                    skill
                        .folders()
                        .map(|folder| skills_disk::slashed(&Path::new(folder).join(path))),
                );
            }
        }
    }
    // A symlink of that name may lead to the real one.
    paths.retain(|path| {
        source.root().join(path).symlink_metadata().is_ok_and(|file| file.is_file())
    });
    source.not_ignored(paths).into_iter().collect()
}

/// A sentence on what else is left out of skills, and one on skills inside skills.
pub(crate) fn notes(outcome: &Outcome) -> Vec<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for path in outcome.skills().flat_map(|skill| skill.left_out()) {
        let is_ours = ["skills.toml", "skills.baseline", ".git"].contains(&path.as_str());
        if !is_ours && name_of(path) != "evals" {
            *counts.entry(name_of(path)).or_default() += 1;
        }
    }
    let mut notes = Vec::new();
    if !counts.is_empty() {
        let names = Vec::from_iter(
            counts.iter().map(|(name, number)| format!("{} ({number})", Printable(name))),
        );
        notes.push(format!(
            "left out of skills, unless you name them in `include`: {}",
            names.join(", ")
        ));
    }
    let inner =
        outcome.skills().flat_map(|skill| skill.files()).filter(|path| path.ends_with("/SKILL.md"));
    if let number @ 1.. = inner.count() {
        notes.push(format!("inside other skills: {}. Each ships as files of the outer skill, and the agent is not told of it; move one out to have it listed", count(number, "skill")));
    }
    notes
}
