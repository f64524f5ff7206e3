//! One fault gives one finding. Rules only add findings, so this is where one gives way to another.

use std::collections::HashSet;

use crate::finding::Finding;
use crate::rule::Rule;

/// Drops each finding of which a host's finding says more. All of them have their levels.
pub(crate) fn prefer_hosts(findings: &mut Vec<Finding>) {
    let mut cut_files = HashSet::new();
    let mut places = HashSet::new();
    for finding in findings.iter().filter(|finding| finding.rule == Rule::HostLimit) {
        if let Some(range) = finding.range() {
            places.insert((finding.path().to_owned(), range));
        } else if finding.details.subjects == ["cut"] {
            cut_files.insert(finding.path().to_owned());
        }
    }
    findings.retain(|finding| match (finding.rule, finding.range()) {
        (Rule::LongDocument, _) => !cut_files.contains(finding.path()),
        (Rule::UnknownField | Rule::Portability, Some(range)) => {
            !places.contains(&(finding.path().to_owned(), range))
        }
        _ => true,
    });
}

/// Namesakes that a broken marketplace may have told apart are its fault, which is then an error.
pub(crate) fn blame_marketplace(findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.rule == Rule::DuplicateName) {
        findings.retain(|finding| finding.rule != Rule::DuplicateName);
        for finding in findings {
            finding.is_fatal |= finding.rule == Rule::BadManifest;
        }
    }
}
