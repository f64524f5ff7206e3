//! Finds each skill's routing cases.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use skills_core::SkillId;
use skills_runtime::{Catalog, Skill};

use super::json::{self, Labelled};
use super::yaml;
use crate::{Context, Error, ErrorKind, Result};

#[derive(PartialEq)]
pub(crate) struct Case {
    pub skill: &'static str,
    pub phrase: String,
    pub should_trigger: bool,
}

/// A file that was found and not understood.
#[derive(Serialize)]
pub(crate) struct Skipped {
    file: String,
    why: String,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "skipped {}: {}", self.file, self.why)
    }
}

/// A tree's routing cases, and the files that could not be read as such.
pub(crate) struct Cases {
    pub cases: Vec<Case>,
    pub skipped: Vec<Skipped>,
}

impl Cases {
    pub fn read(catalog: &Catalog, root: &Path) -> Result<Self> {
        read(catalog, root)
    }

    pub fn at_least_one(self, root: &Path) -> Result<Self> {
        if !self.cases.is_empty() {
            return Ok(self);
        }
        let help = "give a skill an evals/cases.yaml with a list of phrases at `triggering.should_trigger`, or an evals/evals.json";
        let message = format!("no skill in {} has routing cases: {help}", root.display());
        Err(Error::new(ErrorKind::BadFile, message))
    }
}

fn read(catalog: &Catalog, root: &Path) -> Result<Cases> {
    let mut all = Cases { cases: Vec::new(), skipped: Vec::new() };
    let beside = beside(root);
    let mut bare_names = HashSet::new();
    for skill in catalog.skills() {
        let name = skill.bare_name();
        let mut folders = Vec::new();
        if let Some(beside) = &beside {
            // A group that has several of this name says nothing of which is meant.
            let groups = skill
                .groups()
                .filter(|group| !skill.has_namesake() || skill.id().group == Some(group));
            folders.extend(
                groups.map(|group| {
                    beside.join(SkillId { name, group: Some(group) }.path().to_string())
                }),
            );
            if bare_names.insert(name) {
                for case in read_folder(&beside.join(name), &mut all.skipped)? {
                    let owner = likeliest_bearer(catalog, skill, &case.phrase);
                    all.cases.push(assign(catalog, owner, case));
                }
            }
        }
        for folder in folders {
            let found = read_folder(&folder, &mut all.skipped)?;
            all.cases.extend(found.into_iter().map(|case| assign(catalog, skill, case)));
        }
        // Identical copies may each have cases of their own, and one that several have counts once.
        let mut earlier = Vec::new();
        for folder in skill.folders() {
            let found = read_own(&root.join(folder).join("evals"), &mut all.skipped)?;
            let mut cases =
                Vec::from_iter(found.into_iter().map(|case| assign(catalog, skill, case)));
            cases.retain(|case| !earlier.contains(case));
            earlier.extend(cases);
        }
        all.cases.extend(earlier);
    }
    Ok(all)
}

/// Cases under a bare name do not say which namesake they mean, so any of them will do.
fn likeliest_bearer(catalog: &Catalog, skill: Skill, phrase: &str) -> Skill {
    if !skill.has_namesake() {
        return skill;
    }
    let mut found = catalog.search(phrase).into_iter().map(|hit| hit.skill());
    found.find(|other| other.bare_name() == skill.bare_name()).unwrap_or(skill)
}

/// The format of cases.yaml in a skill is ours, so a fault in it is a slip and not another tool's dialect.
fn read_own(folder: &Path, skipped: &mut Vec<Skipped>) -> Result<Vec<Labelled>> {
    let ours = folder.join("cases.yaml");
    let refuse = |why: &str| Error::new(ErrorKind::BadFile, format!("{}: {why}", ours.display()));
    if ours.is_file() {
        parse(&ours).map_err(|why| refuse(&why))?;
    } else if ours.with_extension("yml").exists() {
        return Err(refuse("it is called cases.yml; rename it"));
    }
    read_folder(folder, skipped)
}

fn read_folder(folder: &Path, skipped: &mut Vec<Skipped>) -> Result<Vec<Labelled>> {
    let mut cases = Vec::new();
    for file in data_files(folder)? {
        match parse(&file) {
            Ok(found) => cases.extend(found),
            Err(why) => skipped.push(Skipped { file: file.display().to_string(), why }),
        }
    }
    Ok(cases)
}

/// The nearest `evals/skills` in or beside the tree, or further up in its repository.
fn beside(root: &Path) -> Option<PathBuf> {
    let root = skills_disk::resolve(root).ok()?;
    let top = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(1);
    root.ancestors()
        .take(top + 1)
        .map(|folder| folder.join("evals/skills"))
        .find(|folder| folder.is_dir())
}

fn data_files(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.on("read", folder)?;
    let is_data = |file: &Path| {
        ["json", "jsonl", "yaml", "yml"].iter().any(|end| file.extension() == Some(end.as_ref()))
    };
    files.retain(|file| file.is_file() && is_data(file));
    files.sort();
    Ok(files)
}

fn parse(file: &Path) -> Result<Vec<Labelled>, String> {
    let text = fs::read_to_string(file).map_err(|error| format!("cannot read it: {error}"))?;
    let text = text.trim_start_matches('\u{feff}');
    match file.extension().and_then(|end| end.to_str()) {
        Some("json") => return json::parse(text),
        Some("jsonl") => return json::parse_lines(text),
        _ => {}
    }
    let phrases = yaml::triggering(text)?;
    if phrases.is_empty() && !file.ends_with("cases.yaml") {
        return Err("it has no phrases under `triggering`".into());
    }
    Ok(phrases
        .into_iter()
        .map(|(phrase, should_trigger)| Labelled { phrase, should_trigger, expected: None })
        .collect())
}

/// A request for a skill that this tree lacks must at least not reach the one whose file has it.
fn assign(
    catalog: &Catalog,
    owner: Skill,
    Labelled { phrase, should_trigger, expected }: Labelled,
) -> Case {
    let other = expected
        .filter(|name| should_trigger && name != owner.bare_name() && name != owner.folder_name());
    let (skill, should_trigger) = match other {
        Some(name) => {
            let in_own_group = || {
                owner.groups().find_map(|group| {
                    catalog.skill(&SkillId { name: &name, group: Some(group) }.to_string())
                })
            };
            catalog.skill(&name).or_else(in_own_group).map_or((owner, false), |other| (other, true))
        }
        None => (owner, should_trigger),
    };
    Case { skill: skill.name(), phrase, should_trigger }
}
