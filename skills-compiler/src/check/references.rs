//! Resolves references against the files that ship.
//!
//! Agents and packs see a flat catalog, so `../<name>/` means that skill whatever its category.

use std::collections::{BTreeSet, HashMap};

use skills_core::ENTRY;

use crate::finding::{Document, Place};
use crate::markdown::Reference;
use crate::skill::{File, Skill};
use crate::{Finding, Rule, paths};
use skills_core::near::nearest;

/// Each dead reference costs a search for the nearest file, so further ones in a file are counted.
const MAX_PER_FILE: usize = 100;

/// Each search for a misspelt name passes over every skill, so only the first ones are made.
const MAX_SEARCHES: usize = 100;

pub(super) fn settle(skills: &mut [Skill], findings: &mut Vec<Finding>) {
    // A name that is in dispute has its own finding, so both spellings resolve.
    let declared = skills.iter().filter_map(|skill| Some((skill.declared_name()?, skill)));
    let catalog = Flat {
        searches: Default::default(),
        skills: declared.chain(skills.iter().map(|skill| (skill.name.as_str(), skill))).collect(),
    };
    let siblings: Vec<_> =
        skills.iter().map(|skill| catalog.check_skill(skill, findings)).collect();
    for (skill, siblings) in skills.iter_mut().zip(siblings) {
        skill.siblings = siblings;
    }
}

struct Flat<'a> {
    searches: std::cell::Cell<usize>,
    skills: HashMap<&'a str, &'a Skill>,
}

enum Target<'a> {
    /// A path in a skill, which may or may not ship.
    In(&'a Skill, String),
    /// The parts after `../`, of which the first names no skill.
    Beside(Vec<String>),
    Outside(Vec<String>),
}

impl<'a> Flat<'a> {
    fn check_skill(&self, skill: &'a Skill, findings: &mut Vec<Finding>) -> Vec<String> {
        let mut siblings = BTreeSet::new();
        for file in skill.files.iter().filter(|file| !file.references.is_empty()) {
            let path = paths::join(&skill.folder.path, &file.path);
            let document = Document::new(&path, file.text().unwrap_or_default());
            let mut dead: HashMap<Rule, usize> = HashMap::new();
            for reference in &file.references {
                let Some(target) = self.target(skill, file, reference) else { continue };
                if let Target::In(owner, path) = &target
                    && ships(owner, path)
                {
                    siblings.extend((owner.name != skill.name).then(|| owner.name.clone()));
                    continue;
                }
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
                        if reference.in_code { cited(reference) } else { &reference.path }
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
        siblings.into_iter().collect()
    }

    /// Where a reference leads, unless it is inline code that need not mean a shipped file.
    fn target(&self, skill: &'a Skill, file: &File, reference: &Reference) -> Option<Target<'a>> {
        let base = if reference.from_root {
            ""
        } else {
            file.path.rsplit_once('/').map_or("", |(folder, _)| folder)
        };
        let whole = self.resolve(skill, base, &reference.path);
        // Inline code may be a whole file name with spaces in it, or a command line.
        if !reference.in_code || matches!(&whole, Target::In(owner, path) if ships(owner, path)) {
            return Some(whole);
        }
        let word = cited(reference);
        let mut parts = word.trim_start_matches("./").split('/');
        let is_ours = match parts.next()? {
            ".." => self.skills.contains_key(parts.next()?),
            first => skill
                .folder
                .files
                .iter()
                .any(|file| file.path != first && paths::is_within(&file.path, first)),
        };
        is_ours.then(|| self.resolve(skill, "", word))
    }

    fn resolve(&self, skill: &'a Skill, base: &str, path: &str) -> Target<'a> {
        let (mut parts, mut above) = (Vec::new(), 0);
        for part in base.split('/').chain(path.split('/')) {
            match part {
                "" | "." => {}
                ".." => above += usize::from(parts.pop().is_none()),
                part => parts.push(part.to_owned()),
            }
        }
        match (above, parts.first().and_then(|name| self.skills.get(name.as_str()))) {
            (0, _) => Target::In(skill, parts.join("/")),
            (1, Some(sibling)) => Target::In(sibling, parts[1..].join("/")),
            (1, None) => Target::Beside(parts),
            _ => Target::Outside(parts),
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
                    .find_map(|(at, part)| Some((at, *self.skills.get(part.as_str())?)));
                let misspelt = || {
                    let first = parts.first().filter(|_| {
                        self.searches.replace(self.searches.get() + 1) < MAX_SEARCHES
                    })?;
                    let renamed = self
                        .skills
                        .values()
                        .filter(|skill| skill.folder.name == *first)
                        .min_by_key(|skill| &skill.name);
                    Some((
                        0,
                        *renamed.or_else(|| {
                            self.skills.get(nearest(first, self.skills.keys().copied())?)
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

/// The path in inline code: its first word, without a fragment, a line number or punctuation.
fn cited(reference: &Reference) -> &str {
    let word = reference
        .path
        .split(|c: char| c.is_whitespace() || "#:,;()".contains(c))
        .next()
        .unwrap_or_default();
    word.strip_suffix('.').filter(|rest| !rest.ends_with(['.', '/'])).unwrap_or(word)
}

/// Whether `path` is a shipped file or folder, or has a finding of its own.
fn ships(skill: &Skill, path: &str) -> bool {
    let files = &skill.folder.files;
    let others =
        if files.first().is_some_and(|file| file.path == ENTRY) { &files[1..] } else { files };
    let first_from =
        |path: &str| others.get(others.partition_point(|file| file.path.as_str() < path));
    let folder = format!("{path}/");
    matches!(path, "" | ENTRY)
        || first_from(path).is_some_and(|file| file.path == path)
        || first_from(&folder).is_some_and(|file| file.path.starts_with(&folder))
        || skill
            .folder
            .faulty
            .iter()
            .any(|faulty| paths::is_within(path, faulty) || paths::is_within(faulty, path))
}
