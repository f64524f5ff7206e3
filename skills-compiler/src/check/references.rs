//! Holds references against the files that ship.

use std::collections::HashMap;

use skills_core::ENTRY;
use skills_core::near::nearest;

use crate::finding::{Document, Place};
use crate::parse::File;
use crate::parse::markdown::Reference;
use crate::resolve::{Flat, Skill, Target};
use crate::{Finding, Rule, paths};

/// Each dead reference costs a search for the nearest file, so further ones in a file are counted.
const MAX_PER_FILE: usize = 100;

/// Each search for a misspelt name passes over every skill, so only the first ones are made.
const MAX_SEARCHES: usize = 100;

pub(super) struct Checker<'a> {
    pub flat: Flat<'a>,
    pub searches: std::cell::Cell<usize>,
}

impl<'a> Checker<'a> {
    pub fn check_skill(&self, skill: &'a Skill, findings: &mut Vec<Finding>) {
        for file in skill.files.iter().filter(|file| !file.references.is_empty()) {
            let path = paths::join(&skill.folder.path, &file.path);
            let document = Document::new(&path, file.text().unwrap_or_default());
            let mut dead: HashMap<Rule, usize> = HashMap::new();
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
                let count = dead.entry(rule).or_default();
                *count += 1;
                if *count <= MAX_PER_FILE {
                    let (cause, help) = self.explain(skill, file, reference, &target);
                    let message = format!(
                        "`{}` {cause}",
                        if reference.in_code { reference.cited() } else { &reference.path }
                    );
                    findings.push(Finding::new(rule, document.at(&reference.span), message, help));
                }
            }
            for (rule, count) in dead.into_iter().filter(|(_, count)| *count > MAX_PER_FILE) {
                let message =
                    format!("{} more references in this file are dead", count - MAX_PER_FILE);
                findings.push(Finding::new(
                    rule,
                    Place::path(&path),
                    message,
                    "mend those shown, then check again",
                ));
            }
        }
    }

    fn explain(
        &self,
        skill: &Skill,
        file: &File,
        reference: &Reference,
        target: &Target,
    ) -> (String, String) {
        let to_root = if reference.from_root {
            String::new()
        } else {
            "../".repeat(file.path.matches('/').count())
        };
        let suggest = |owner: &Skill, path: &str| {
            let to_owner = if owner.name == skill.name {
                String::new()
            } else {
                format!("../{}/", owner.name)
            };
            format!("did you mean `{to_root}{to_owner}{path}`?")
        };
        match target {
            Target::In(owner, path)
                if owner
                    .folder
                    .left_out
                    .iter()
                    .any(|left_out| paths::is_within(path, left_out)) =>
            {
                let glob = paths::join(&owner.folder.path, path);
                (
                    "is left out of the skill".into(),
                    format!("to ship it, add {glob:?} to `include` in skills.toml"),
                )
            }
            Target::In(owner, path) => {
                let shipped = || owner.folder.files.iter().map(|file| file.path.as_str());
                let forward = path.replace('\\', "/");
                let moved = || {
                    shipped().find(|other| paths::file_name(other) == paths::file_name(&forward))
                };
                let otherwise = match reference.in_code {
                    true => {
                        "add the file; if it is the reader's own, start the path with a placeholder such as `<project>/`"
                    }
                    false => {
                        "add the file, or correct the link; a web address needs its `https://`"
                    }
                };
                let help =
                    nearest(&forward, shipped()).or_else(moved).map_or(otherwise.into(), |near| {
                        suggest(owner, near) + accent_hint(path, near)
                    });
                (format!("is not a file of `{}`", owner.name), help)
            }
            Target::Beside(parts) | Target::Outside(parts) => {
                let named = parts
                    .iter()
                    .enumerate()
                    .find_map(|(at, part)| Some((at, *self.flat.skills.get(part.as_str())?)));
                let misspelt = || {
                    let first = parts.first().filter(|_| {
                        self.searches.replace(self.searches.get() + 1) < MAX_SEARCHES
                    })?;
                    let renamed = self
                        .flat
                        .skills
                        .values()
                        .filter(|skill| skill.folder.name == *first)
                        .min_by_key(|skill| &skill.name);
                    Some((
                        0,
                        *renamed.or_else(|| {
                            self.flat.skills.get(nearest(first, self.flat.skills.keys().copied())?)
                        })?,
                    ))
                };
                let help = match named.or_else(misspelt) {
                    Some((at, owner)) => suggest(owner, &parts[at + 1..].join("/")),
                    None => "move the file into the skill, or link to its full `https://` address"
                        .into(),
                };
                let cause = if matches!(target, Target::Beside(_)) {
                    "is in no skill, so it does not ship"
                } else {
                    "is outside the flat catalog that agents get"
                };
                (cause.into(), help)
            }
        }
    }
}

/// Two names can look the same where macOS has saved an accent apart from its letter.
fn accent_hint(written: &str, shipped: &str) -> &'static str {
    let is_mark = |c: char| matches!(c, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}');
    match written.contains(is_mark) == shipped.contains(is_mark) {
        true => "",
        false => " One of the two has its accents as separate characters (NFD): retype that one",
    }
}
