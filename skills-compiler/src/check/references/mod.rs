//! Holds links, and paths in the skill's own folders, against the files that ship.

mod suggestion;

use std::collections::HashMap;

use skills_core::ENTRY;

use super::guesses;
use crate::finding::{Document, Finding, Place};
use crate::fix::Fix;
use crate::parse::File;
use crate::parse::markdown::Reference;
use crate::paths;
use crate::resolve::{Resolver, Skill, Target};
use crate::rule::Rule;

/// Each dead reference costs a search for the nearest file, so further ones in a file are counted.
const MAX_PER_FILE: usize = 100;

pub(super) struct References<'a> {
    resolver: &'a Resolver<'a>,
    /// By the name of its folder, where that is not the name that is served.
    renamed: HashMap<&'a str, &'a Skill>,
    /// Only fixes are wanted, and all of them at once.
    is_fixing: bool,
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
                format!("{}../{}/{path}", self.to_root(), owner.bare_name())
            }
            Some(below) => below.into(),
            None => self.to_root() + path,
        }
    }
}

impl<'a> References<'a> {
    pub fn new(resolver: &'a Resolver<'a>, is_fixing: bool) -> Self {
        let mut renamed = HashMap::<&str, &Skill>::new();
        for &skill in resolver.skills.values() {
            let folder = skill.folder.name.as_str();
            if folder != skill.name
                && renamed.get(folder).is_none_or(|other| skill.name < other.name)
            {
                renamed.insert(folder, skill);
            }
        }
        Self { resolver, is_fixing, renamed }
    }

    pub fn check(&self, skill: &'a Skill) -> Vec<Finding> {
        let mut findings = Vec::new();
        for file in skill.files.iter().filter(|file| !file.references.is_empty()) {
            let path = paths::join(&skill.folder.path, &file.path);
            let document = Document::new(&path, file.text().unwrap_or_default());
            let mut counts: HashMap<Rule, usize> = HashMap::new();
            let most = if self.is_fixing { usize::MAX } else { MAX_PER_FILE };
            for reference in &file.references {
                let Some(target) =
                    self.resolver.target(skill, file, reference).filter(|target| !target.ships())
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
                if *count <= most {
                    let dead = Dead { skill, file, reference, target };
                    findings.push(self.describe(&dead, rule, document.at(&reference.span)));
                }
            }
            for (rule, count) in counts.into_iter().filter(|(_, count)| *count > MAX_PER_FILE) {
                let more = count - MAX_PER_FILE;
                let message = format!("`{more}` more references in this file are dead");
                let finding = Finding::new(
                    rule,
                    Place::path(&path),
                    message,
                    "fix those shown, then check again",
                );
                findings.push(finding.sized(more));
            }
        }
        findings
    }

    fn describe(&self, dead: &Dead<'a>, rule: Rule, place: Place) -> Finding {
        let Dead { reference, target, file, .. } = dead;
        let written = if reference.in_code { reference.cited() } else { &reference.path };
        let finding = |cause: &str, help: String| {
            Finding::new(rule, place.clone(), format!("`{written}` {cause}"), help).about([written])
        };
        if let Target::In(owner, path) = target
            && owner.folder.left_out.iter().any(|left_out| paths::is_within(path, left_out))
        {
            let path = paths::join(&owner.folder.path, path);
            let help = match owner.folder.entry {
                Some(_) => format!("to ship it, add {path:?} to the macro's `files = [...]`"),
                None => format!("to ship it, add {path:?} to `include` in skills.toml"),
            };
            return finding("is left out of the skill", help).related_to([path]);
        }
        if let Target::Beside(parts) | Target::Outside(parts) = target
            && let Some(namesakes) =
                parts.iter().find_map(|name| self.resolver.namesakes.get(name.as_str()))
        {
            let names =
                Vec::from_iter(namesakes.iter().map(|skill| skill.name.as_str())).join("` or `");
            let help = "start the path with `../` and that name, which means the one in this skill's own group";
            return finding(&format!("could mean `{names}`"), help.into());
        }
        let finding = |help: String| match target {
            Target::In(owner, _) => finding(&format!("is not a file of `{}`", owner.name), help)
                .about([written, &owner.name]),
            Target::Beside(_) => finding("is in no skill, so it does not ship", help),
            Target::Outside(_) => finding("is in no skill, so the agent will not have it", help),
        };
        if !reference.in_code && is_web_address(written) && !dead.is_in_own_folder() {
            return finding(format!("a web address needs its scheme: write `https://{written}`"));
        }
        let is_example = reference.in_code
            && guesses::is_inline_example(dead.skill, written, reference.span.start);
        let Some(meant) = self.meant(dead).filter(|meant| meant.is_fixable() || !is_example) else {
            return finding(self.advice(dead)).example_if(is_example);
        };
        let way = dead.way_to(meant.owner, &meant.path);
        let help = format!("did you mean `{way}`?{}", accent_hint(written, &way));
        // People also read the skill where it lies, and a category can make the two ways differ.
        let base = if reference.from_root { "" } else { paths::parent(&file.path) };
        let works_in_source = || {
            dead.skill.folder.real_path(&paths::join(base, &way))
                == meant.owner.folder.real_path(&meant.path)
        };
        let text = file.text().unwrap_or_default();
        let in_code = || {
            text[reference.span.clone()]
                .find(written)
                .map(|at| reference.span.start + at)
                .map(|at| at..at + written.len())
        };
        let range = if reference.in_code { in_code() } else { reference.written.clone() };
        let fix = range.filter(|_| meant.is_fixable()).map(|range| {
            let is_bare = !reference.in_code && !text[..range.start].ends_with('<');
            let escaped = way.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
            let encoded = if is_bare {
                escaped.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
            } else {
                escaped
            };
            Fix::replace(range, if reference.in_code { way.clone() } else { encoded })
                .safe_if(meant.is_sure() && works_in_source())
        });
        finding(help).with_fix(fix).related_to([paths::join(&meant.owner.folder.path, &meant.path)])
    }

    /// The help for a reference that no shipped file is like.
    fn advice(&self, dead: &Dead) -> String {
        let parts = match &dead.target {
            Target::In(..) if dead.reference.in_code => return ADD_OR_MARK.into(),
            Target::In(..) => return "add the file, or correct the link".into(),
            Target::Beside(parts) | Target::Outside(parts) => parts,
        };
        let is_entry = parts.last().is_some_and(|last| last == ENTRY) && parts.len() > 1;
        let from_skill = if is_entry { &parts[parts.len() - 2..] } else { parts };
        match self.resolver.renamed_sibling(from_skill).filter(|_| !self.is_fixing) {
            Some(path) => format!("did you mean `{}../{path}`?", dead.to_root()),
            None if is_entry => {
                format!("no skill is called `{}`: add it, or correct the name", from_skill[0])
            }
            None => MOVE_IT.into(),
        }
    }
}

/// `docs.example.com/guide`, and not `v1.2/notes.md` or `notes.md`.
fn is_web_address(path: &str) -> bool {
    let (host, has_path) = path.split_once('/').map_or((path, false), |(host, _)| (host, true));
    let ending =
        host.rsplit_once('.').filter(|(name, _)| !name.is_empty()).map_or("", |(_, ending)| ending);
    let is_domain = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    host.starts_with("www.")
        || ["com", "org", "net", "io", "dev"].contains(&ending)
        || (has_path && is_domain)
}

pub(super) const ADD_OR_MARK: &str = "add the file; if it is the reader's own, start the path with a placeholder such as `<project>/`";
const MOVE_IT: &str = "move the file into the skill, put a symlink to it there, which ships as a copy, or link to its full `https://` address";

/// Two names can look the same where macOS has saved an accent apart from its letter.
fn accent_hint(written: &str, shipped: &str) -> &'static str {
    let is_mark = |c: char| matches!(c, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}');
    match written.contains(is_mark) == shipped.contains(is_mark) {
        true => "",
        false => " One of the two has its accents as separate characters (NFD): retype that one",
    }
}
