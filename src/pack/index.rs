//! A pack's index.json. Every later release must read what this one writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_compiler::__private::sha256_hex;

use super::Pack;
use super::readme::README;
use crate::folder::{self, Difference, DifferenceKind, Listing, Stamp};
use crate::{Error, Result};

pub(crate) const INDEX: &str = "index.json";
const SCHEMA_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    schema_version: u64,
    pack_version: String,
    source: String,
    source_commit: Option<String>,
    pub content_digest: String,
    skills: Vec<SkillEntry>,
    /// These two let `verify` name the file that broke `content_digest`.
    executables: BTreeSet<String>,
    other_files: Vec<FileEntry>,
}

#[derive(Serialize, Deserialize)]
struct SkillEntry {
    name: String,
    description: String,
    files: Vec<FileEntry>,
}

#[derive(Serialize, Deserialize)]
struct FileEntry {
    path: String,
    sha256: String,
}

impl Index {
    pub fn new(pack: &Pack) -> Self {
        let skills = pack.catalog.skills().map(|skill| SkillEntry {
            name: skill.name().into(),
            description: skill.description().into(),
            files: skill
                .files()
                .map(|file| FileEntry { path: file.path().into(), sha256: file.sha256().into() })
                .collect(),
        });
        let files = pack.catalog.skills().flat_map(|skill| skill.files());
        Self {
            schema_version: SCHEMA_VERSION,
            pack_version: pack.version.clone(),
            source: pack.source.clone(),
            source_commit: pack.source_commit.clone(),
            content_digest: String::new(),
            skills: skills.collect(),
            executables: files
                .filter(|file| file.is_executable())
                .map(|file| format!("skills/{file}"))
                .collect(),
            other_files: Vec::new(),
        }
    }

    pub fn read(pack: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            schema_version: u64,
        }
        let no_pack = |why: &dyn std::fmt::Display| {
            Error::new(format!("{} is not a pack: {INDEX}: {why}", pack.display()))
        };
        if !pack.join(INDEX).is_file() {
            return Err(no_pack(&"there is no such file"));
        }
        let text = fs::read_to_string(pack.join(INDEX)).map_err(|error| no_pack(&error))?;
        match serde_json::from_str::<Versioned>(&text)
            .map_err(|error| no_pack(&error))?
            .schema_version
        {
            SCHEMA_VERSION => serde_json::from_str(&text).map_err(|error| no_pack(&error)),
            other => Err(Error::new(format!(
                "the pack at {} has schema_version {other}: upgrade skillbake",
                pack.display()
            ))),
        }
    }

    pub fn add_other(&mut self, path: &str, bytes: &[u8]) {
        self.other_files.push(FileEntry { path: path.into(), sha256: sha256_hex(bytes) });
    }

    fn listing(&self) -> Listing {
        let of_skills = self.skills.iter().flat_map(|skill| {
            skill
                .files
                .iter()
                .map(move |file| (format!("skills/{}/{}", skill.name, file.path), file))
        });
        let others = self.other_files.iter().map(|file| (file.path.clone(), file));
        let stamp = |path: &String, file: &FileEntry| Stamp {
            sha256: file.sha256.clone(),
            executable: self.executables.contains(path),
        };
        of_skills.chain(others).map(|(path, file)| (path.clone(), stamp(&path, file))).collect()
    }

    /// The digest of one `<sha256> <mode> <path>` line for README.md and each skill's file, by path.
    pub fn compute_digest(&self) -> String {
        let line = |(path, stamp): (String, Stamp)| {
            format!("{} {} {path}\n", stamp.sha256, if stamp.executable { 755 } else { 644 })
        };
        let covered = self
            .listing()
            .into_iter()
            .filter(|(path, _)| path == README || path.starts_with("skills/"));
        sha256_hex(covered.map(line).collect::<String>().as_bytes())
    }

    pub fn differences(&self, pack: &Path) -> Result<Vec<Difference>> {
        let mut differences = folder::differences(pack, &self.listing())?;
        differences.retain(|difference| difference.path != INDEX);
        if self.content_digest != self.compute_digest() {
            differences.push(Difference { path: INDEX.into(), kind: DifferenceKind::Changed });
        }
        Ok(differences)
    }
}
