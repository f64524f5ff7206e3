//! `dead-anchor`

use std::collections::HashMap;

use skills_core::near::nearest;

use crate::finding::{Document, Finding};
use crate::parse::anchors::{Anchors, letters};
use crate::parse::{File, markdown};
use crate::paths;
use crate::resolve::{Resolver, Skill, Target};
use crate::rule::Rule;

/// Each finding costs a search for the nearest heading, so only the first of a file get one.
const MAX_SUGGESTIONS: usize = 20;

/// The top of a page, a line such as `#L12`, a text fragment or a placeholder.
fn needs_no_heading(fragment: &str) -> bool {
    let is_line = fragment
        .strip_prefix('L')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    is_line
        || fragment.contains(['{', '<', '$', ':', '/'])
        || matches!(&*letters(fragment), "" | "top")
}

/// The heading that `fragment` misspells, or else the first that contains it.
fn meant<'a>(anchors: &'a Anchors, fragment: &str) -> Option<&'a str> {
    let mut slugs = Vec::new();
    for anchor in anchors.all() {
        if anchor.is_heading {
            slugs.push(anchor.id.as_str());
        }
    }
    let lower = fragment.to_lowercase();
    nearest(fragment, slugs.clone())
        .or_else(|| slugs.into_iter().find(|slug| slug.contains(&lower)))
}

pub(super) fn check<'a>(skill: &'a Skill, resolver: &Resolver<'a>, findings: &mut Vec<Finding>) {
    let mut anchors = HashMap::<*const File, Anchors>::new();
    let mut parsed = HashMap::<*const File, Anchors>::new();
    for file in skill.files.iter().filter(|file| !file.anchor_links.is_empty()) {
        let path = paths::join(&skill.folder.path, &file.path);
        let document = Document::new(&path, file.text().unwrap_or_default());
        let before = findings.len();
        for link in file.anchor_links.iter().filter(|link| !needs_no_heading(&link.fragment)) {
            let target = match link
                .reference
                .map(|index| resolver.target(skill, file, &file.references[index]))
            {
                None => Some((skill, file)),
                Some(Some(Target::In(owner, path))) => owner.file(&path).map(|file| (owner, file)),
                Some(_) => None,
            };
            let Some((owner, target)) = target.filter(|(_, file)| file.is_markdown()) else {
                continue;
            };
            let Some(text) = target.text().filter(|text| !markdown::is_too_dense(text)) else {
                continue;
            };
            // Most links name a heading of a file that has been parsed already.
            if parsed
                .entry(target)
                .or_insert_with(|| Anchors::of_headings(&target.headings))
                .find(&link.fragment)
                .is_some()
            {
                continue;
            }
            let anchors = anchors.entry(target).or_insert_with(|| Anchors::of(text));
            if anchors.find(&link.fragment).is_some() {
                continue;
            }
            let is_among_first = findings.len() - before < MAX_SUGGESTIONS;
            let help = match is_among_first.then(|| meant(anchors, &link.fragment)) {
                Some(Some(slug)) => format!("did you mean `#{slug}`?"),
                _ => "add that heading, or correct the link".into(),
            };
            let message = format!("`#{}` matches no heading of `{}`", link.fragment, target.path);
            let finding = Finding::new(Rule::DeadAnchor, document.at(&link.span), message, help);
            let related = paths::join(&owner.folder.path, &target.path);
            findings.push(
                finding.about([format!("{}#{}", target.path, link.fragment)]).related_to([related]),
            );
        }
    }
}
