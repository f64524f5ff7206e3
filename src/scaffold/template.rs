//! The files of a new skill: ours, or a team's own with placeholders filled.

use std::fs;
use std::path::Path;

use skills_compiler::__private::Settings;
use skills_core::{ENTRY, Litter};
use walkdir::WalkDir;

use super::entry;
use super::placeholders::{Placeholders, replace};
use crate::Context;
use crate::{Error, ErrorKind, Result};

pub(super) const SCRIPT: &str = "scripts/main.py";
/// A template that is only a script.
const SCRIPT_TEMPLATE: &str = "main.py.template";
const OUR_ENTRY: &str = "---\nname: x\n---\n\n# {{name}}\n\nWrite the steps of this task here, for an agent that has not seen it before.\n";
const ON_SCRIPT: &str = "\nRun `scripts/main.py` with one JSON object of arguments on stdin. It prints one JSON object.\n";

pub(super) struct NewFile {
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

pub(super) fn files(
    template: Option<&Path>,
    wants_script: bool,
    placeholders: &Placeholders,
    settings: &Settings,
) -> Result<Vec<NewFile>> {
    let our_entry = |has_script: bool| {
        let text = [OUR_ENTRY, if has_script { ON_SCRIPT } else { "" }].concat();
        NewFile { path: ENTRY.into(), bytes: text.into(), executable: false }
    };
    let mut files = match template.map(|template| (template, template.join(SCRIPT_TEMPLATE))) {
        Some((template, script)) if script.is_file() && !template.join(ENTRY).exists() => {
            let bytes = fs::read(&script).on("read", &script)?;
            vec![our_entry(true), NewFile { path: SCRIPT.into(), bytes, executable: true }]
        }
        Some((template, _)) => read(template)?,
        None => vec![our_entry(wants_script)],
    };
    for file in &mut files {
        file.path = file.path.replace("{{name}}", &placeholders.name);
        match str::from_utf8(&file.bytes) {
            Ok(text) if file.path == ENTRY => {
                file.bytes = entry::render(text, placeholders, settings)?.into()
            }
            Ok(text) if file.path.ends_with(".md") => {
                file.bytes = placeholders.fill(text, "{{", "}}").into()
            }
            // Free text could break out of a string in code, so it goes in as the inside of one.
            Ok(text) => {
                file.bytes =
                    replace(text, "{{", "}}", |key| escaped(&placeholders.value(key))).into()
            }
            Err(_) => {}
        }
    }
    if wants_script && files.iter().all(|file| file.path != SCRIPT) {
        files.push(NewFile {
            path: SCRIPT.into(),
            bytes: include_bytes!("main.py").into(),
            executable: true,
        });
    }
    Ok(files)
}

/// Escapes that JSON, YAML, TOML, Python and JavaScript all read alike.
fn escaped(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json[1..json.len() - 1].replace('\'', "\\u0027")
}

fn read(template: &Path) -> Result<Vec<NewFile>> {
    if !template.join(ENTRY).is_file() {
        return Err(Error::new(
            ErrorKind::BadFile,
            format!(
                "the template {} has no {ENTRY}: name a folder that is laid out as a skill, or that holds a {SCRIPT_TEMPLATE}",
                template.display()
            ),
        ));
    }
    let is_litter = |entry: &walkdir::DirEntry| {
        let litter = entry.file_name().to_str().and_then(Litter::of);
        matches!(litter, Some(Litter::Repository | Litter::Bytecode | Litter::System))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(template)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_litter(entry))
    {
        let entry = entry.on("read", template)?;
        if entry.file_type().is_file() {
            files.push(NewFile {
                path: skills_disk::slashed(
                    entry.path().strip_prefix(template).unwrap_or(entry.path()),
                ),
                bytes: fs::read(entry.path()).on("read", entry.path())?,
                executable: skills_core::disk::is_executable(
                    &entry.metadata().on("read", entry.path())?,
                ),
            });
        }
    }
    Ok(files)
}
