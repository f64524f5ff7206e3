//! Finds the skills that a repository holds but does not publish.

use std::collections::HashMap;
use std::path::Path;

use skills_compiler::__private::{Authored, Vfs, installed_in};
use skills_compiler::Outcome;
use skills_install::Agent;

const FIXTURES: [&str; 6] =
    ["fixtures", "__fixtures__", "testdata", "test-data", "test_data", "test-fixtures"];
const TESTS: [&str; 4] = ["test", "tests", "__tests__", "e2e"];

/// The outermost folder of test data above a skill. Below `skills`, `tests` may be a category.
fn fixtures_above(skill: &str) -> Option<&str> {
    let parts = Vec::from_iter(skill.split('/'));
    let is_test_data = |at: &usize| {
        FIXTURES.contains(&parts[*at])
            || (TESTS.contains(&parts[*at]) && !parts[..*at].contains(&"skills"))
    };
    let first = (0..parts.len() - 1).find(is_test_data)?;
    // `tests/fixtures` says more than `tests`.
    let last = (first..parts.len() - 1).find(|at| FIXTURES.contains(&parts[*at])).unwrap_or(first);
    Some(&skill[..parts[..=last].join("/").len()])
}

/// For each such skill among `folders`, the folder to leave out and why.
pub(super) fn find<'a>(
    root: &Path,
    folders: impl Iterator<Item = &'a str>,
) -> Vec<(&'a str, &'static str)> {
    // `npx skills add` lists what it installs here.
    let lock = std::fs::read(root.join("skills-lock.json")).unwrap_or_default();
    let lock: serde_json::Value = serde_json::from_slice(&lock).unwrap_or_default();
    let mut receipts = HashMap::new();
    let why = |folder: &'a str| {
        let (parent, name) = folder.rsplit_once('/')?;
        let is_hosts = || Agent::all().any(|agent| agent.project_folder() == Path::new(parent));
        let is_installed = receipts
            .entry(parent)
            .or_insert_with(|| installed_in(&Vfs::default(), &root.join(parent)))
            .contains(name)
            || (lock["skills"].get(name).is_some() && is_hosts());
        match fixtures_above(folder) {
            Some(above) => Some((above, "the skills in it are test fixtures")),
            None => is_installed.then_some((folder, "it is an installed copy")),
        }
    };
    folders.filter_map(why).collect()
}

pub(super) const FOR_CONTRIBUTORS: &str =
    "it lies in a host's folder, so it is for this repository's contributors";

/// The skills in a host's folder that no plugin publishes, if the repository has others.
pub(super) fn for_contributors<'a>(root: &Path, outcome: &'a Outcome) -> Vec<&'a str> {
    let is_hosts = |folder: &str| {
        Agent::all().any(|agent| Path::new(folder).starts_with(agent.project_folder()))
    };
    if outcome.authored_folders().all(is_hosts) {
        return Vec::new();
    }
    let is_published = |skill: &Authored| {
        skill
            .groups()
            .iter()
            .any(|group| outcome.plugins().iter().any(|plugin| plugin.name == *group))
    };
    // The published folder may be a symlink into the host's.
    let is_linked_to = |skill: &Authored| {
        skill.folders().any(|folder| !is_hosts(folder) && root.join(folder).is_symlink())
    };
    outcome
        .skills()
        .filter(|skill| !is_published(skill) && !is_linked_to(skill))
        .flat_map(Authored::folders)
        .filter(|folder| is_hosts(folder))
        .collect()
}
