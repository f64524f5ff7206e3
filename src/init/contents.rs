//! What the skills of a tree hold and leave out, where its author may not expect it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use skills_compiler::__private::is_private_key;
use skills_compiler::{Finding, Level, Outcome, Rule, Source};
use skills_core::Printable;
use skills_core::hosts::HOSTS;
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
    paths.retain(|path| {
        !source.vfs().text(&source.root().join(path)).is_some_and(|text| is_private_key(&text))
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

/// A sentence for each host of which `hosts` would find something, if it were added to these `settings`.
pub(super) fn host_notes(source: &Source, settings: &str) -> Vec<String> {
    let hosts =
        Vec::from_iter(HOSTS.iter().filter(|host| host.listing.is_some()).map(|host| host.id));
    let outcome = source.clone().with_settings(&format!("hosts = {hosts:?}\n{settings}")).compile();
    let mut notes = Vec::new();
    for host in hosts {
        let is_of_host = |finding: &&Finding| {
            matches!(finding.rule(), Rule::HostLimit | Rule::ListingBudget)
                && finding.message().contains(&format!("`{host}`"))
        };
        let found = Vec::from_iter(outcome.findings().iter().filter(is_of_host));
        if let Some(first) = found.iter().min_by_key(|finding| finding.level() != Level::Error) {
            notes.push(format!(
                "{host}: {}, such as {}: {}",
                count(found.len(), "finding"),
                Printable(&first.file()),
                first.message()
            ));
        }
    }
    notes
}
