//! The well-known index (discovery schema 0.2.0) and its archives.

use std::io::{Cursor, Write};

use serde::Serialize;
use skills_core::first_units;
use skills_core::sha256_hex;
use skills_runtime::{CatalogRef, SkillRef};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

pub(crate) use super::index::INDEX;
use crate::Context;
use crate::Result;

/// The installer silently skips an entry with a longer one, and shows SKILL.md's own text anyway.
const MAX_DESCRIPTION: usize = 1024;

#[derive(Serialize)]
struct Discovery<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    skills: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    r#type: &'static str,
    description: &'a str,
    url: String,
    digest: String,
}

/// Where a file of the site lies, from the site's root.
pub(crate) fn path(name: &str) -> String {
    format!(".well-known/agent-skills/{name}")
}

pub(crate) fn archive_name(skill: SkillRef) -> String {
    format!("{}.zip", skill.name())
}

pub(crate) fn archive(skill: SkillRef) -> Result<Vec<u8>> {
    archive_in("", skill)
}

/// With each path after `folder`. Zip, because the installer's tar reader cuts long paths. Stored, because deflate's output may
/// change with its library's version, and the digest with it.
pub(super) fn archive_in(folder: &str, skill: SkillRef) -> Result<Vec<u8>> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let options = options.last_modified_time(DateTime::default()).system(System::Unix);
        for file in skill.files() {
            zip.start_file(
                [folder, file.path()].concat(),
                options.unix_permissions(if file.is_executable() { 0o755 } else { 0o644 }),
            )?;
            zip.write_all(file.bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().context("write an archive")
}

/// The index as JSON. `visit` gets each skill with its archive and that archive's digest.
pub(crate) fn index(
    catalog: &CatalogRef,
    mut visit: impl FnMut(SkillRef, &[u8], &str) -> Result<()>,
) -> Result<String> {
    let mut skills = Vec::new();
    for skill in catalog.skills().filter(|skill| skill.name() == skill.bare_name()) {
        let archive = archive(skill)?;
        let digest = sha256_hex(&archive);
        visit(skill, &archive, &digest)?;
        skills.push(Entry {
            name: skill.name(),
            r#type: "archive",
            description: first_units(skill.description(), MAX_DESCRIPTION),
            url: archive_name(skill),
            digest: format!("sha256:{digest}"),
        });
    }
    skills_disk::to_json(&Discovery {
        schema: "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
        skills,
    })
}

/// Says so if the index leaves out namesakes.
pub(crate) fn left_out(catalog: &CatalogRef) -> Option<String> {
    let namesakes = catalog.skills().filter(|skill| skill.name() != skill.bare_name());
    let names = Vec::from_iter(namesakes.map(|skill| skill.name())).join(", ");
    let why = "/.well-known/ cannot hold two skills of one name, so it leaves out";
    (!names.is_empty()).then(|| format!("{why} {names}; --group picks one group"))
}

/// Why the installer would not get this skill whole from the index.
pub(crate) fn objection(skill: SkillRef) -> Option<String> {
    let why = if skill.files().len() > 1000
        || skill.files().map(|file| file.bytes().len()).sum::<usize>() > 50 << 20
    {
        "skips an archive of over 1,000 files or 50 MiB"
    } else if skill.entry().bytes().starts_with("\u{feff}".as_bytes()) {
        "drops the byte order mark of SKILL.md"
    } else {
        return None;
    };
    Some(format!("{}: from the well-known index, `npx skills add` {why}", skill.name()))
}
