//! Files and skills that a revision had, that are gone, and that are still cited. No rule can know
//! that such a path or name was ever real.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};
use skills_compiler::__private::{Authored, Sighting, speaks_of_skill};
use skills_compiler::{Outcome, Rule};
use skills_core::link::{self, Route};

use super::pairs::Pairs;

struct Gone<'a> {
    /// By a skill's name at the revision.
    old: HashMap<&'a str, (Authored<'a>, Option<Authored<'a>>)>,
    /// The names that no skill has any longer, each with the new one.
    names: HashMap<&'a str, Option<&'a str>>,
}

/// Whether `old` had a file that `new` lacks.
fn lost_a_file(old: Authored, new: Option<Authored>) -> bool {
    old.files().any(|path| !new.is_some_and(|new| new.ships(path)))
}

pub(super) fn sightings<'a>(pairs: &Pairs<'a>, now: &'a Outcome) -> Vec<Sighting<'a>> {
    let current = HashSet::<_>::from_iter(now.skills().map(Authored::bare_name));
    let mut gone = Gone { old: HashMap::new(), names: HashMap::new() };
    let mut was = HashMap::new();
    let mut hurt = HashSet::new();
    for &(old, new) in &pairs.all {
        gone.old.insert(old.bare_name(), (old, new));
        was.extend(new.map(|new| (new.folder(), old)));
        if old.name() != old.bare_name() && new.is_none() {
            gone.names.insert(old.name(), None);
            hurt.insert(old.bare_name());
        }
        if !current.contains(old.bare_name()) {
            gone.names.insert(old.bare_name(), new.map(Authored::bare_name));
            hurt.insert(old.bare_name());
        } else if lost_a_file(old, new) {
            hurt.insert(old.bare_name());
        }
    }
    let mut found = Vec::new();
    for skill in now.skills().take_while(|_| !hurt.is_empty()) {
        let old = was.get(skill.folder()).copied();
        let has_lost = old.is_some_and(|old| lost_a_file(old, Some(skill)));
        for (path, text) in skill.documents() {
            // Only a file that may cite something that is gone is worth parsing.
            let names_one = || hurt.len() > 20 || hurt.iter().any(|name| text.contains(name));
            if has_lost || names_one() {
                gone.scan(&Document { skill, old, path, text }, &mut found);
            }
        }
    }
    found
}

/// A Markdown file of `skill`, which was `old`.
struct Document<'a> {
    skill: Authored<'a>,
    old: Option<Authored<'a>>,
    path: &'a str,
    text: &'a str,
}

impl<'a> Document<'a> {
    fn sighting(
        &self,
        rule: Rule,
        span: Range<usize>,
        message: String,
        help: String,
    ) -> Sighting<'a> {
        Sighting {
            rule,
            path: self.skill.in_tree(self.path),
            text: self.text,
            span,
            message,
            help,
            replacement: None,
        }
    }
}

/// The words of the code at `span` that have the shape of a path.
fn paths_in(text: &str, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || "/._-+${}~".contains(c);
    let mut at = span.start;
    text[span].split_inclusive(move |c| !is_part(c)).filter_map(move |piece| {
        let word = piece.trim_end_matches(|c| !is_part(c)).trim_end_matches('.');
        at += piece.len();
        word.contains(['/', '.']).then(|| at - piece.len()..at - piece.len() + word.len())
    })
}

impl<'a> Gone<'a> {
    fn scan(&self, document: &Document<'a>, found: &mut Vec<Sighting<'a>>) {
        let text = document.text;
        let mut reported = HashSet::new();
        for (event, span) in Parser::new(text).into_offset_iter() {
            let mut spans = Vec::new();
            match event {
                Event::Code(code) => {
                    let start = span.start + text[span.clone()].find(&*code).unwrap_or_default();
                    let whole = Some(start..start + code.len())
                        .filter(|whole| text.get(whole.clone()) == Some(&code));
                    found.extend(whole.clone().and_then(|whole| self.name(document, whole)));
                    // A file's name may hold a space, or have no ending.
                    let is_file =
                        || document.old.is_some_and(|old| old.files().any(|path| path == &*code));
                    spans.extend(whole.filter(|_| code.contains(['/', '.']) || is_file()));
                }
                Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) | Event::InlineHtml(_) => {}
                _ => continue,
            }
            spans.extend(paths_in(text, span));
            for span in spans {
                // As after `<skill-dir>`.
                let is_rooted =
                    text[span.start..].starts_with('/') && text[..span.start].ends_with('>');
                let span = span.start + usize::from(is_rooted)..span.end;
                let path = &text[span.clone()];
                if self.is_dead(document, path) && reported.insert(path) {
                    let message =
                        format!("`{path}` was there before this change, and no longer ships");
                    found.push(document.sighting(
                        Rule::DeadPath,
                        span,
                        message,
                        "bring it back, or correct the path".into(),
                    ));
                }
            }
        }
    }

    fn name(&self, document: &Document<'a>, span: Range<usize>) -> Option<Sighting<'a>> {
        let name = &document.text[span.clone()];
        let replacement = *self.names.get(name)?;
        if !name.contains(['-', ':']) && !speaks_of_skill(document.text, span.clone()) {
            return None;
        }
        let (message, help) = match replacement {
            Some(new) => {
                (format!("the skill `{name}` was renamed"), format!("did you mean `{new}`?"))
            }
            None => (
                format!("the skill `{name}` was removed"),
                "bring it back, or stop referring to it".into(),
            ),
        };
        Some(Sighting { replacement, ..document.sighting(Rule::UnknownSkill, span, message, help) })
    }

    /// Whether `written` led to a file before, and leads to none now, from the skill's folder or the document's.
    fn is_dead(&self, document: &Document<'a>, written: &str) -> bool {
        let (path, _) = link::strip_root(written);
        let path = path
            .split_once('/')
            .filter(|(first, _)| first.starts_with('$') && first.contains("SKILL"))
            .map_or(path, |(_, rest)| rest);
        if path.starts_with('/') {
            return false;
        }
        let own_folder = document.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let mut was_there = false;
        for base in ["", own_folder] {
            let (old, new, parts) = match link::follow(base, path) {
                Route::Within(parts)
                    if !parts.contains(&"skills")
                        || document.old.is_some_and(|old| old.ships(&parts.join("/"))) =>
                {
                    (document.old, Some(document.skill), parts)
                }
                Route::Within(parts) | Route::Beside(parts) | Route::Outside(parts) => {
                    let Some(at) = parts.iter().position(|part| self.old.contains_key(part)) else {
                        continue;
                    };
                    if at > 0 && !parts[..at].contains(&"skills") {
                        continue;
                    }
                    let (old, new) = self.old[parts[at]];
                    (
                        Some(old),
                        new.filter(|new| new.bare_name() == parts[at]),
                        parts[at + 1..].to_vec(),
                    )
                }
            };
            let path = parts.join("/");
            if new.is_some_and(|new| new.ships(&path)) {
                return false;
            }
            was_there |= old.is_some_and(|old| old.ships(&path));
        }
        was_there
    }
}
