//! Finds each skill's routing cases.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use skills_runtime::{Catalog, Skill};

use super::json::{self, Labelled};
use super::yaml;
use crate::{Context, Error, ErrorKind, Result};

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
    let (mut cases, mut skipped, beside) = (Vec::new(), Vec::new(), beside(root));
    for skill in catalog.skills() {
        let own = root.join(skill.folder()).join("evals");
        let ours = own.join("cases.yaml");
        let refuse =
            |why: &str| Error::new(ErrorKind::BadFile, format!("{}: {why}", ours.display()));
        if !ours.is_file() && ours.with_extension("yml").exists() {
            return Err(refuse("it is called cases.yml; rename it"));
        }
        for folder in
            beside.iter().map(|folder| folder.join(skill.name().replace(':', "/"))).chain([own])
        {
            for file in data_files(&folder)? {
                match parse(&file) {
                    Ok(found) => {
                        cases.extend(found.into_iter().map(|case| assign(catalog, skill, case)))
                    }
                    // This format is ours, so a fault in it is a slip and not another tool's dialect.
                    Err(why) if file == ours => return Err(refuse(&why)),
                    Err(why) => {
                        skipped.push(Skipped { file: file.display().to_string(), why });
                    }
                }
            }
        }
    }
    Ok(Cases { cases, skipped })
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
            let in_own_group =
                || owner.groups().find_map(|group| catalog.skill(&format!("{group}:{name}")));
            catalog.skill(&name).or_else(in_own_group).map_or((owner, false), |other| (other, true))
        }
        None => (owner, should_trigger),
    };
    Case { skill: skill.name(), phrase, should_trigger }
}
