//! Holds links, and paths in the skill's own folders, against the files that ship.

mod meant;

use std::collections::HashMap;

use skills_core::near::nearest;
use skills_core::{ENTRY, Printable};

use crate::finding::{Document, Finding, Place};
use crate::fix::Fix;
use crate::parse::File;
use crate::parse::markdown::Reference;
use crate::paths;
use crate::resolve::{Flat, Skill, Target};
use crate::rule::Rule;

/// Each dead reference costs a search for the nearest file, so further ones in a file are counted.
const MAX_PER_FILE: usize = 100;
/// Each search for a misspelt name passes over every skill, so only the first ones are made.
const MAX_SEARCHES: usize = 100;

pub(super) struct References<'a> {
    flat: &'a Flat<'a>,
    /// By the name of its folder, where that is not the name that is served.
    renamed: HashMap<&'a str, &'a Skill>,
}

/// A finding about a path whose first part may misspell a skill.
pub(super) struct Unexplained {
    pub finding: Finding,
    parts: Vec<String>,
    to_root: String,
}

/// A reference that leads to nothing that ships.
struct Dead<'a> {
    skill: &'a Skill,
    file: &'a File,
    reference: &'a Reference,
    target: Target<'a>,
}

impl Dead<'_> {
    fn to_root(&self) -> String {
        "../".repeat(if self.reference.from_root { 0 } else { self.file.path.matches('/').count() })
    }

    /// How the document would write the way to a file of `owner`.
    fn way_to(&self, owner: &Skill, path: &str) -> String {
        let base = if self.reference.from_root { "" } else { paths::parent(&self.file.path) };
        match path.strip_prefix(base).and_then(|rest| rest.strip_prefix('/')) {
            _ if owner.name != self.skill.name => {
                format!("{}../{}/{path}", self.to_root(), owner.name)
            }
            Some(below) => below.into(),
            None => self.to_root() + path,
        }
    }
}

impl<'a> References<'a> {
    pub fn new(flat: &'a Flat<'a>) -> Self {
        let mut renamed: Vec<_> =
            flat.skills.values().filter(|skill| skill.folder.name != skill.name).copied().collect();
        renamed.sort_by(|a, b| b.name.cmp(&a.name));
        Self {
            flat,
            renamed: renamed.into_iter().map(|skill| (skill.folder.name.as_str(), skill)).collect(),
        }
    }

    pub fn check(&self, skill: &'a Skill) -> (Vec<Finding>, Vec<Unexplained>) {
        let (mut findings, mut unexplained) = (Vec::new(), Vec::new());
        for file in skill.files.iter().filter(|file| !file.references.is_empty()) {
            let path = paths::join(&skill.folder.path, &file.path);
            let document = Document::new(&path, file.text().unwrap_or_default());
            let mut counts: HashMap<Rule, usize> = HashMap::new();
            for reference in &file.references {
                let Some(target) =
                    self.flat.target(skill, file, reference).filter(|target| !target.ships())
                else {
                    continue;
                };
                let rule = if file.path == ENTRY && !reference.in_code {
                    Rule::BrokenLink
                } else {
                    Rule::MissingFile
                };
                let count = counts.entry(rule).or_default();
                *count += 1;
                if *count > MAX_PER_FILE {
                    continue;
                }
                let dead = Dead { skill, file, reference, target };
                let (finding, is_explained) =
                    self.describe(&dead, rule, document.at(&reference.span));
                match (dead.to_root(), dead.target) {
                    (to_root, Target::Beside(parts) | Target::Outside(parts)) if !is_explained => {
                        unexplained.push(Unexplained { finding, parts, to_root })
                    }
                    _ => findings.push(finding),
                }
            }
            for (rule, count) in counts.into_iter().filter(|(_, count)| *count > MAX_PER_FILE) {
                // In backticks, the number is part of the finding's entry in a baseline.
                let message =
                    format!("`{}` more references in this file are dead", count - MAX_PER_FILE);
                findings.push(Finding::new(
                    rule,
                    Place::path(&path),
                    message,
                    "mend those shown, then check again",
                ));
            }
        }
        (findings, unexplained)
    }

    /// Suggests the skill that each path misspells, if that one has the file.
    pub fn explain(
        &self,
        unexplained: impl Iterator<Item = Unexplained>,
    ) -> impl Iterator<Item = Finding> {
        unexplained.enumerate().map(|(index, Unexplained { mut finding, parts, to_root })| {
            if let [first, rest @ ..] = &parts[..]
                && index < MAX_SEARCHES
                && let Some(name) = nearest(first, self.flat.skills.keys().copied())
                && self.flat.skills[name].ships(&rest.join("/"))
            {
                finding.help =
                    Printable(&format!("did you mean `{to_root}../{name}/{}`?", rest.join("/")))
                        .to_string();
            }
            finding
        })
    }

    /// The finding, and whether its help is the best there is.
    fn describe(&self, dead: &Dead<'a>, rule: Rule, place: Place) -> (Finding, bool) {
        let Dead { reference, target, file, .. } = dead;
        let written = if reference.in_code { reference.cited() } else { &reference.path };
        let finding = |cause: &str, help: String| {
            Finding::new(rule, place.clone(), format!("`{written}` {cause}"), help)
        };
        if let Target::In(owner, path) = target
            && owner.folder.left_out.iter().any(|left_out| paths::is_within(path, left_out))
        {
            let help = format!(
                "to ship it, add {:?} to `include` in skills.toml",
                paths::join(&owner.folder.path, path)
            );
            return (finding("is left out of the skill", help), true);
        }
        let (cause, otherwise) = match target {
            Target::In(owner, _) if reference.in_code => {
                (format!("is not a file of `{}`", owner.name), ADD_OR_MARK)
            }
            Target::In(owner, _) => (
                format!("is not a file of `{}`", owner.name),
                "add the file, or correct the link; a web address needs its `https://`",
            ),
            Target::Beside(_) => ("is in no skill, so it does not ship".into(), MOVE_IT),
            Target::Outside(_) => ("is outside the flat catalog that agents get".into(), MOVE_IT),
        };
        let Some(meant) = self.meant(dead) else {
            return (finding(&cause, otherwise.into()), false);
        };
        let way = dead.way_to(meant.owner, &meant.path);
        let help = format!("did you mean `{way}`?{}", accent_hint(written, &way));
        let text = file.text().unwrap_or_default();
        let in_code = || {
            text[reference.span.clone()]
                .find(written)
                .map(|at| reference.span.start + at)
                .map(|at| at..at + written.len())
        };
        let range = if reference.in_code { in_code() } else { reference.written.clone() };
        let fix = range.filter(|_| meant.is_certain).map(|range| {
            let is_bare = !reference.in_code && !text[..range.start].ends_with('<');
            let escaped = way.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
            let encoded = if is_bare {
                escaped.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
            } else {
                escaped
            };
            Fix::replace(range, if reference.in_code { way.clone() } else { encoded })
        });
        (finding(&cause, help).with_fix(fix), true)
    }
}

pub(super) const ADD_OR_MARK: &str = "add the file; if it is the reader's own, start the path with a placeholder such as `<project>/`";
const MOVE_IT: &str = "move the file into the skill, or link to its full `https://` address";

/// Two names can look the same where macOS has saved an accent apart from its letter.
fn accent_hint(written: &str, shipped: &str) -> &'static str {
    let is_mark = |c: char| matches!(c, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}');
    match written.contains(is_mark) == shipped.contains(is_mark) {
        true => "",
        false => " One of the two has its accents as separate characters (NFD): retype that one",
    }
}
