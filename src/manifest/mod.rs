//! The index that orchestrators load: skills_manifest.json.

mod tags;

use serde::Serialize;
use serde_json::Value;
use skills_runtime::{Catalog, Skill};

use crate::Context;
use crate::Result;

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
/// If skills of two groups have one name.
pub fn render(catalog: &Catalog) -> Result<String> {
    skills_disk::select::refuse_namesakes(catalog.skills())?;
    let mut skills = catalog.skills().map(entry).collect::<Result<Vec<_>>>()?;
    skills.sort_by_key(|entry| entry.id);
    skills_disk::to_json(&Manifest { version: "1.0.0", skills })
}

fn entry(skill: Skill) -> Result<Entry> {
    let mut parameters: Value = serde_json::from_str(skill.parameters_json().unwrap_or("{}"))
        .context("read `parameters`")?;
    // The order would otherwise depend on the features that serde_json was built with.
    parameters.sort_all_objects();
    Ok(Entry {
        id: skill.folder_name(),
        name: skill.name(),
        version: skill.version().unwrap_or("1.0.0"),
        description: skill.description(),
        tags: tags::of(skill),
        runtime_requirements: skill.runtime_requirements().collect(),
        estimated_tokens: skill.estimated_tokens(),
        requires_venv: skill.requires_venv(),
        parameters,
    })
}

/// Whether `json` has the shape of a manifest and nothing more, so that replacing it loses nothing.
pub(crate) fn is_manifest(json: &Value) -> bool {
    const FIELDS: [&str; 9] = [
        "id",
        "name",
        "version",
        "description",
        "tags",
        "runtime_requirements",
        "estimated_tokens",
        "requires_venv",
        "parameters",
    ];
    let has_only = |value: &Value, keys: &[&str]| {
        value
            .as_object()
            .is_some_and(|fields| fields.keys().all(|key| keys.contains(&key.as_str())))
    };
    let is_entry = |entry: &Value| {
        has_only(entry, &FIELDS) && entry["id"].is_string() && entry["tags"].is_array()
    };
    has_only(json, &["version", "skills"])
        && json["version"] == "1.0.0"
        && json["skills"].as_array().is_some_and(|skills| skills.iter().all(is_entry))
}
