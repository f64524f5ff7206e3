//! Files that SKILL.md cites in other ways than by a link.

mod dead;
mod outside;
mod scan;

use std::collections::HashSet;

use self::scan::{Citations, MAX_FINDINGS};
use crate::finding::Finding;
use crate::paths;
use crate::resolve::{Flat, Skill};
use crate::settings::Settings;

/// Adds to `findings`, but nothing for a place or a path that has one there.
pub(super) fn check<'a>(
    skill: &'a Skill,
    flat: &'a Flat<'a>,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    let document = skill.entry();
    let mut citations = Citations { skill, flat, text: document.text, cited: Vec::new() };
    citations.outside();
    citations.commands();
    citations.inline_paths();
    citations.imports();
    citations.uris(&settings.uri_prefix);

    let of_entry = || findings.iter().filter(|finding| finding.path() == skill.entry_path);
    let mut taken: Vec<_> = of_entry().filter_map(Finding::range).collect();
    let mut named: HashSet<_> =
        of_entry().filter_map(|finding| Some(paths::tidy(finding.subjects().next()?))).collect();
    for (rule, span, message, help) in citations.cited.into_iter().take(MAX_FINDINGS) {
        let is_new = !taken.iter().any(|other| other.start < span.end && span.start < other.end);
        let finding = Finding::new(rule, document.at(&span), message, help);
        if is_new && named.insert(paths::tidy(finding.subjects().next().unwrap_or_default())) {
            findings.push(finding);
        }
        taken.push(span);
    }
}
