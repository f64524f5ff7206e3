//! `dead-anchor`

use std::collections::{HashMap, HashSet};

use skills_core::near::nearest;

use crate::finding::{Document, Finding};
use crate::parse::{File, markdown};
use crate::paths;
use crate::resolve::{Flat, Skill, Target};
use crate::rule::Rule;

/// Each finding costs a search for the nearest heading, so only the first of a file get one.
const MAX_SUGGESTIONS: usize = 20;

/// What a link into one file can point at.
#[derive(Default)]
struct Anchors {
    /// As GitHub makes them.
    slugs: Vec<String>,
    /// Without punctuation, which an agent that looks for the heading ignores.
    letters: HashSet<String>,
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Anchors {
    fn of(text: &str) -> Self {
        let (mut anchors, mut slugs) = (Self::default(), skills_core::HeadingSlugs::default());
        for heading in markdown::headings(text) {
            let slug = slugs.add(&heading);
            let unnumbered = heading.trim_start_matches(|c: char| !c.is_alphabetic());
            // Other renderers take `{#id}` after a heading for its anchor.
            let (title, id) = heading.split_once("{#").unwrap_or_default();
            anchors.letters.extend([slug.as_str(), unnumbered, title, id].map(letters));
            anchors.slugs.push(slug);
        }
        let lower = text.to_ascii_lowercase();
        for key in ["id=", "name="] {
            let is_attribute =
                |(at, _): &(usize, &str)| lower[..*at].ends_with(char::is_whitespace);
            for (at, _) in lower.match_indices(key).filter(is_attribute) {
                let rest = &lower[at + key.len()..];
                let value = match rest.strip_prefix(['"', '\'']) {
                    Some(quoted) => quoted.split(['"', '\'', '\n']).next(),
                    None => rest.split([' ', '>', '\n']).next(),
                };
                anchors.letters.extend(value.map(letters));
            }
        }
        for element in
            lower.split("<h").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            let inside = element.split("</h").next().unwrap_or_default();
            let words = inside.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
            anchors.letters.insert(letters(&String::from_iter(words)));
        }
        anchors
    }

    fn has(&self, fragment: &str) -> bool {
        self.letters.contains(&letters(fragment.trim_start_matches("user-content-")))
    }
}

/// The top of a page, a line such as `#L12`, a text fragment or a placeholder.
fn needs_no_heading(fragment: &str) -> bool {
    let is_line = fragment
        .strip_prefix('L')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    is_line
        || fragment.contains(['{', '<', '$', ':', '/'])
        || matches!(&*letters(fragment), "" | "top")
}

pub(super) fn check<'a>(skill: &'a Skill, flat: &Flat<'a>, findings: &mut Vec<Finding>) {
    let mut anchors = HashMap::<*const File, Anchors>::new();
    for file in skill.files.iter().filter(|file| !file.anchor_links.is_empty()) {
        let path = paths::join(&skill.folder.path, &file.path);
        let (document, before) =
            (Document::new(&path, file.text().unwrap_or_default()), findings.len());
        for link in file.anchor_links.iter().filter(|link| !needs_no_heading(&link.fragment)) {
            let target = match link
                .reference
                .map(|index| flat.target(skill, file, &file.references[index]))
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
            let anchors = anchors.entry(target).or_insert_with(|| Anchors::of(text));
            if anchors.has(&link.fragment) {
                continue;
            }
            let slugs = anchors
                .slugs
                .iter()
                .map(String::as_str)
                .filter(|_| findings.len() - before < MAX_SUGGESTIONS);
            let longer = || slugs.clone().find(|slug| slug.contains(&link.fragment.to_lowercase()));
            let help = nearest(&link.fragment, slugs.clone())
                .or_else(longer)
                .map_or("add that heading, or correct the link".into(), |slug| {
                    format!("did you mean `#{slug}`?")
                });
            let message = format!("`#{}` matches no heading of `{}`", link.fragment, target.path);
            let finding = Finding::new(Rule::DeadAnchor, document.at(&link.span), message, help);
            let related = paths::join(&owner.folder.path, &target.path);
            findings.push(
                finding.about([format!("{}#{}", target.path, link.fragment)]).related_to([related]),
            );
        }
    }
}
