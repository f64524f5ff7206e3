//! A pack's index.json. Every later release must read what this one writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_compiler::__private::{Home, Packed};
use skills_core::sha256_hex;
use skills_runtime::Skill;

use super::plugin::{MANIFEST, MARKETPLACE, NO_VERSION};
use super::readme::{self, README};
use crate::listing::{self, Difference, Listing, Stamp};
use crate::{Error, ErrorKind, Result};

pub(crate) const INDEX: &str = "index.json";
const SCHEMA_VERSION: u64 = 1;
const DEFAULT_NAME: &str = "skills";

#[derive(Serialize, Deserialize)]
pub(crate) struct Index {
    schema_version: u64,
    #[serde(flatten)]
    release: Release,
    pub content_digest: String,
    skills: Vec<SkillEntry>,
    /// These two let `verify` name the file that broke `content_digest`.
    executables: BTreeSet<String>,
    other_files: Vec<FileEntry>,
    /// Covers all the other fields. The first release did not write it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    index_digest: Option<String>,
    /// Keys that somebody else added.
    #[serde(skip)]
    has_more: bool,
}

/// Where a pack comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Release {
    pub pack_version: String,
    pub source: String,
    pub source_commit: Option<String>,
    /// The catalog's name. Released packs without it go by `source`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<String>,
    /// The groups that were packed, if it has only some.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SkillEntry {
    name: String,
    description: String,
    /// Its home group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_namesake: bool,
    files: Vec<FileEntry>,
}

#[derive(Serialize, Deserialize)]
struct FileEntry {
    path: String,
    sha256: String,
}

impl Index {
    pub(super) fn new(all: impl IntoIterator<Item = Skill> + Clone, release: Release) -> Self {
        let skills = all.clone().into_iter().map(|skill| SkillEntry {
            name: skill.name().into(),
            description: skill.description().into(),
            group: skill.id().group.map(str::to_owned),
            has_namesake: skill.has_namesake(),
            files: skill
                .files()
                .map(|file| FileEntry { path: file.path().into(), sha256: file.sha256().into() })
                .collect(),
        });
        let files = all.into_iter().flat_map(|skill| skill.files());
        Self {
            schema_version: SCHEMA_VERSION,
            release,
            content_digest: String::new(),
            skills: skills.collect(),
            executables: files
                .filter(|file| file.is_executable())
                .map(|file| format!("skills/{file}"))
                .collect(),
            other_files: Vec::new(),
            index_digest: None,
            has_more: false,
        }
    }

    pub fn read(pack: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            schema_version: u64,
        }
        let no_pack = |why: &dyn std::fmt::Display| {
            Error::new(
                ErrorKind::Damaged,
                format!("{} is not a pack: {INDEX}: {why}", pack.display()),
            )
        };
        if !pack.join(INDEX).is_file() {
            return Err(no_pack(&"there is no such file"));
        }
        let text = fs::read_to_string(pack.join(INDEX)).map_err(|error| no_pack(&error))?;
        match serde_json::from_str::<Versioned>(&text)
            .map_err(|error| no_pack(&error))?
            .schema_version
        {
            SCHEMA_VERSION => {
                let index: Self = serde_json::from_str(&text)
                    .map_err(|error| no_pack(&error).caused_by(error))?;
                let has_more =
                    serde_json::from_str(&text).ok() != serde_json::to_value(&index).ok();
                Ok(Self { has_more, ..index })
            }
            other => Err(Error::new(
                ErrorKind::NewerFormat,
                format!(
                    "the pack at {} has schema_version {other}: upgrade skillbake",
                    pack.display()
                ),
            )),
        }
    }

    /// What the compiler needs to read the pack at `dir` as a tree.
    pub fn describe(&self, dir: &Path) -> Packed {
        let Release { pack_version, source, catalog, groups, .. } = &self.release;
        let source = source.replace(char::is_control, " ");
        let source = if source.trim().is_empty() { DEFAULT_NAME.into() } else { source };
        let is_versioned =
            pack_version != NO_VERSION && semver::Version::parse(pack_version).is_ok();
        let home = |skill: &SkillEntry| Home {
            group: skill.group.clone(),
            has_namesake: skill.has_namesake,
        };
        Packed {
            // Many catalogs have the default name, so the source then tells more.
            name: catalog
                .as_ref()
                .filter(|name| *name != DEFAULT_NAME)
                .map_or(source.clone(), |name| name.replace(char::is_control, " ")),
            version: is_versioned.then(|| pack_version.clone()),
            source,
            groups: if catalog.is_some() {
                groups.clone()
            } else {
                Vec::from_iter(self.plugin_name(dir))
            },
            marketplace: self.has_plugins().then(|| MARKETPLACE.into()),
            files: self.skill_files(),
            homes: self.skills.iter().map(|skill| (skill.name.clone(), home(skill))).collect(),
        }
    }

    /// For a pack without `groups`: its name, if it is one plugin of a marketplace.
    fn plugin_name(&self, dir: &Path) -> Option<String> {
        if self.other_files.iter().any(|file| file.path == MARKETPLACE) {
            return None;
        }
        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(dir.join(MANIFEST)).ok()?).ok()?;
        Some(skills_core::slug(manifest["name"].as_str()?))
    }

    /// Whether it is a marketplace, whose skills are in a pack for each group.
    fn has_plugins(&self) -> bool {
        self.other_files.iter().any(|file| file.path.starts_with("plugins/"))
    }

    /// The path of each file of each skill, from `skills` or else from the marketplace's root.
    fn skill_files(&self) -> Vec<String> {
        let within = |path: String| match path.split('/').collect::<Vec<_>>()[..] {
            ["skills", ..] => Some(path["skills/".len()..].to_owned()),
            ["plugins", _, "skills", ..] => Some(path),
            _ => None,
        };
        self.listing().into_keys().filter_map(within).collect()
    }

    /// Adds all that the pack in `folder` records.
    pub(super) fn add_all(&mut self, folder: &str, inner: &Self) {
        for (path, Stamp { sha256, executable }) in inner.listing() {
            let path = format!("{folder}/{path}");
            self.executables.extend(executable.then(|| path.clone()));
            self.other_files.push(FileEntry { path, sha256 });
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
    fn compute_digest(&self) -> String {
        let line = |(path, stamp): (String, Stamp)| {
            format!("{} {} {path}\n", stamp.sha256, if stamp.executable { 755 } else { 644 })
        };
        let covered = self.listing().into_iter().filter(|(path, _)| {
            matches!(
                path.split('/').collect::<Vec<_>>()[..],
                [README] | ["skills", ..] | ["plugins", _, "skills", ..]
            )
        });
        sha256_hex(covered.map(line).collect::<String>().as_bytes())
    }

    /// Fills in the digests, once every file is added.
    pub fn seal(&mut self) -> Result<()> {
        (self.content_digest, self.index_digest) = (self.compute_digest(), None);
        self.index_digest = Some(sha256_hex(skills_disk::to_json(self)?.as_bytes()));
        Ok(())
    }

    /// How the pack at `pack`, which holds `found`, differs from this index.
    pub fn differences(mut self, pack: &Path, found: &Listing) -> Result<Vec<Difference>> {
        let mut differences = listing::differences_in(pack, found, &self.listing());
        differences.retain(|difference| difference.path() != INDEX);
        let content_digest = self.content_digest.clone();
        let index_digest = self.index_digest.clone();
        self.seal()?;
        let is_unedited = match index_digest {
            Some(_) => index_digest == self.index_digest,
            // Without a digest of its own, the README still vouches for its descriptions.
            None if differences.iter().any(|difference| difference.path() == README) => true,
            None => {
                let text = fs::read_to_string(pack.join(README)).unwrap_or_default();
                let rows: BTreeSet<_> = text.split_inclusive('\n').collect();
                self.skills.iter().all(|skill| {
                    rows.contains(readme::row(&skill.name, &skill.description).as_str())
                })
            }
        };
        if self.has_more || !is_unedited || content_digest != self.content_digest {
            differences.push(listing::changed(INDEX));
        }
        Ok(differences)
    }
}
