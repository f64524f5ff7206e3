//! Files that SKILL.md cites in other ways than by a link.

mod dead;
mod outside;
mod scan;

use std::collections::HashSet;

use self::scan::{Citations, MAX_FINDINGS};
use crate::finding::Finding;
use crate::paths;
use crate::resolve::{Resolver, Skill};
use crate::settings::Settings;

/// Adds to `findings`, but nothing for a place or a path that has one there.
pub(super) fn check<'a>(
    skill: &'a Skill,
    resolver: &'a Resolver<'a>,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    let document = skill.entry();
    let mut citations =
        Citations { skill, resolver, text: document.text, document: &document, cited: Vec::new() };
    citations.outside();
    citations.commands();
    citations.inline_paths();
    citations.imports();
    citations.uris(&settings.uri_prefix);

    let mut taken = Vec::new();
    let mut named = HashSet::new();
    for finding in findings.iter().filter(|finding| finding.path() == skill.entry_path) {
        taken.extend(finding.range());
        if let Some(path) = finding.subjects().next() {
            named.insert((paths::normalize(path), finding.details.is_example));
        }
    }
    for finding in citations.cited.into_iter().take(MAX_FINDINGS) {
        let span = finding.range().unwrap_or_default();
        let is_new = !taken.iter().any(|other| other.start < span.end && span.start < other.end);
        // An example must not use up the one finding that its path gets.
        let path = paths::normalize(finding.subjects().next().unwrap_or_default());
        if is_new && named.insert((path, finding.details.is_example)) {
            findings.push(finding);
        }
        taken.push(span);
    }
}
