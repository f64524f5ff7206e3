//! Which skill and file a reference leads to.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use skills_core::link::{self, Route};
use skills_core::near::nearest;
use skills_core::sort;

use super::skill::Skill;
use crate::parse::File;
use crate::parse::markdown::Reference;
use crate::paths;

/// Each search for a renamed skill passes over every name, so a large tree gets only so many.
const MAX_COMPARISONS: usize = 200_000;

pub(crate) struct Resolver<'a> {
    comparisons: AtomicUsize,
    /// The searches so far, since many skills share one dead link.
    renamed: Mutex<HashMap<String, Option<String>>>,
    /// Those with a bare name.
    pub skills: HashMap<&'a str, &'a Skill>,
    /// The others, by their bare name.
    pub namesakes: HashMap<&'a str, Vec<&'a Skill>>,
}

pub(crate) enum Target<'a> {
    /// A path in a skill, which may or may not ship.
    In(&'a Skill, String),
    /// The parts after `../`, of which the first names no skill.
    Beside(Vec<String>),
    Outside(Vec<String>),
}

impl Target<'_> {
    pub fn ships(&self) -> bool {
        matches!(self, Self::In(owner, path) if owner.ships(path))
    }
}

impl<'a> Resolver<'a> {
    pub fn new(all: &'a [Skill]) -> Self {
        let mut skills = HashMap::new();
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        for skill in all {
            if skill.is_qualified() {
                namesakes.entry(skill.bare_name()).or_default().push(skill);
            } else if !skill.declared_name.is_empty() {
                // A name that is in dispute has its own finding, so both spellings resolve.
                skills.insert(skill.declared_name.as_str(), skill);
            }
        }
        for skill in all {
            if !skill.is_qualified() {
                skills.insert(skill.name.as_str(), skill);
            }
        }
        Self { comparisons: AtomicUsize::new(0), renamed: Mutex::default(), skills, namesakes }
    }

    /// The skill that `from` means by `name`: of namesakes, the one in its own group or else its own folder.
    pub fn sibling(&self, from: &Skill, name: &str) -> Option<&'a Skill> {
        let Some(namesakes) = self.namesakes.get(name) else {
            return self.skills.get(name).copied();
        };
        let nearness = |other: &Skill| {
            let shares_group = other.groups.iter().any(|group| from.groups.contains(group));
            (
                other.name == from.name,
                shares_group,
                paths::parent(&other.folder.path) == paths::parent(&from.folder.path),
            )
        };
        let best = namesakes.iter().map(|other| nearness(other)).max()?;
        let mut nearest = namesakes.iter().copied().filter(|other| nearness(other) == best);
        nearest.next().filter(|_| nearest.next().is_none()).or(self.skills.get(name).copied())
    }

    /// The other skills whose files `skill` refers to.
    pub fn siblings(&self, skill: &'a Skill) -> Vec<String> {
        let mut owners = Vec::new();
        let mut add = |target: Target| {
            if let Target::In(owner, path) = target
                && owner.name != skill.name
                && owner.ships(&path)
            {
                owners.push(owner.name.clone());
            }
        };
        for file in skill.files.iter() {
            for reference in &file.references {
                if reference.path.contains("..")
                    && let Some(target) = self.target(skill, file, reference)
                {
                    add(target);
                }
            }
        }
        for run in &skill.outline.runs {
            if run.path.contains("..") {
                add(self.resolve(skill, "", &run.path));
            }
        }
        sort::distinct(owners)
    }

    /// The path that `parts` would be if their first, which names no skill, were the nearest skill's name.
    pub fn renamed_sibling(&self, parts: &[String]) -> Option<String> {
        let mut known = self.renamed.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(parts.join("/")).or_insert_with(|| self.search_renamed(parts)).clone()
    }

    fn search_renamed(&self, parts: &[String]) -> Option<String> {
        let [old, rest @ ..] = parts else { return None };
        if self.comparisons.fetch_add(self.skills.len(), Ordering::Relaxed) > MAX_COMPARISONS {
            return None;
        }
        let rest = rest.join("/");
        let mut names = Vec::new();
        for (name, skill) in &self.skills {
            if skill.ships(&rest) {
                names.push(*name);
            }
        }
        let name = nearest(old, names.clone()).or_else(|| with_most_words(old, &names))?;
        Some(format!("{name}/{rest}"))
    }

    /// Where a reference leads, unless it is inline code that need not mean a shipped file.
    pub fn target(
        &self,
        skill: &'a Skill,
        file: &File,
        reference: &Reference,
    ) -> Option<Target<'a>> {
        let base = if reference.from_root { "" } else { paths::parent(&file.path) };
        let whole = self.resolve(skill, base, &reference.path);
        // Inline code may be a whole file name with spaces in it, or a command line.
        if !reference.in_code || whole.ships() {
            return Some(whole);
        }
        let word = reference.cited();
        let mut parts = word.trim_start_matches("./").split('/');
        let is_ours = match parts.next()? {
            ".." => parts.next().is_some_and(|name| {
                self.skills.contains_key(name) || self.namesakes.contains_key(name)
            }),
            first => skill
                .folder
                .files
                .iter()
                .any(|file| file.path != first && paths::is_within(&file.path, first)),
        };
        is_ours.then(|| self.resolve(skill, "", word))
    }

    /// Where `path` leads from the folder `base` of `skill`.
    pub fn resolve(&self, skill: &'a Skill, base: &str, path: &str) -> Target<'a> {
        let owned = |parts: Vec<&str>| parts.into_iter().map(str::to_owned).collect();
        match link::follow(base, path) {
            Route::Within(parts) => Target::In(skill, parts.join("/")),
            Route::Beside(parts) => {
                match parts.first().and_then(|name| self.sibling(skill, name)) {
                    Some(sibling) => Target::In(sibling, parts[1..].join("/")),
                    None => Target::Beside(owned(parts)),
                }
            }
            Route::Outside(parts) => Target::Outside(owned(parts)),
        }
    }
}

/// The name that shares the most words with `old`. A rename often adds, drops or changes a word,
/// but at least half of them must stay.
fn with_most_words<'n>(old: &str, names: &[&'n str]) -> Option<&'n str> {
    let old_words: Vec<_> = old.split('-').collect();
    let mut best = None;
    for &name in names {
        let mut all = old_words.len();
        let mut shared = 0;
        for word in name.split('-') {
            all += 1;
            shared += usize::from(old_words.contains(&word));
        }
        if 2 * shared >= all.div_ceil(2) {
            best = best.max(Some((200 * shared / all, Reverse(name))));
        }
    }
    let (_, Reverse(name)) = best?;
    Some(name)
}
