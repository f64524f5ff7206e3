//! The index that orchestrators load: skills_manifest.json.

use serde::Serialize;
use serde_json::Value;
use skills_runtime::__private::{is_stop_word, words};
use skills_runtime::{Catalog, Skill};

use crate::error::Doing;
use crate::{Result, terminal};

#[derive(Serialize)]
struct Manifest {
    version: &'static str,
    skills: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    id: &'static str,
    name: &'static str,
    version: &'static str,
    description: &'static str,
    tags: Vec<String>,
    runtime_requirements: Vec<&'static str>,
    estimated_tokens: u64,
    requires_venv: bool,
    parameters: Value,
}

/// The manifest of `catalog` as JSON. The same catalog always gives the same bytes.
///
/// # Errors
///
/// If it cannot be written as JSON.
pub fn render(catalog: &Catalog) -> Result<String> {
    let mut skills = catalog.skills().map(entry).collect::<Result<Vec<_>>>()?;
    skills.sort_by_key(|entry| entry.id);
    terminal::to_json(&Manifest { version: "1.0.0", skills })
}

fn entry(skill: Skill) -> Result<Entry> {
    let mut parameters: Value =
        serde_json::from_str(skill.parameters_json().unwrap_or("{}")).doing("read `parameters`")?;
    // The order would otherwise depend on the features that serde_json was built with.
    parameters.sort_all_objects();
    Ok(Entry {
        id: skill.folder_name(),
        name: skill.name(),
        version: skill.version().unwrap_or("1.0.0"),
        description: skill.description(),
        tags: tags(skill),
        runtime_requirements: skill.runtime_requirements().collect(),
        estimated_tokens: skill.estimated_tokens(),
        requires_venv: skill.requires_venv(),
        parameters,
    })
}

/// Each keyword once, those of the name first.
fn tags(skill: Skill) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    for text in [skill.name(), skill.description()] {
        words(text, |word| {
            let is_keyword = word.len() > 1
                && !word.bytes().all(|byte| byte.is_ascii_digit())
                && !is_stop_word(word);
            if is_keyword && !tags.iter().any(|tag| tag == word) {
                tags.push(word.to_owned());
            }
        });
    }
    tags
}
