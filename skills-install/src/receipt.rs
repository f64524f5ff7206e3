//! The record of what was installed into a folder. Every later release must read what this one writes.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skills_core::{RECEIPT, SkillId, name_fault};
use skills_disk::listing::Listing;
use skills_disk::{self as disk, Context, Staging};
use skills_runtime::{Catalog, Skill};

use crate::owner::{DEFAULT_NAME, Owner, Release};
use crate::wanted::Wanted;
use crate::{Error, ErrorKind, Result};

const VERSION: u64 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    version: u64,
    pub skills: BTreeMap<String, Installed>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Installed {
    #[serde(flatten)]
    pub owner: Owner,
    /// The other programs that merge the same library and have installed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Owner>,
    #[serde(flatten)]
    pub release: Release,
    /// The skill's home group, which tells it from any namesake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its folder in its tree, which does so if a new namesake changes that group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Its tree had another skill of its name, which must not pass for it once it is gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_namesake: bool,
    #[serde(flatten)]
    pub wanted: Wanted,
    /// Its files were there before, and we have not written them since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    pub siblings: Vec<String>,
    pub files: Listing,
    /// What the folder held before an update that may not have finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Listing>,
}

impl Installed {
    /// The record of `skill`, with the owners and the release of the `old` one.
    pub fn new(skill: Skill, files: Listing, owner: &Owner, old: Option<&Self>) -> Self {
        let group = skill.id().group;
        Self {
            owner: old.map_or(owner, |old| &old.owner).for_receipt(),
            also: old.map(|old| old.also.clone()).unwrap_or_default(),
            release: old.map(|old| old.release.clone()).unwrap_or_default(),
            group: group.map(str::to_owned),
            folder: Some(skill.folder())
                .filter(|folder| *folder != skill.bare_name())
                .map(str::to_owned),
            wanted: old.map(|old| old.wanted.clone()).unwrap_or_default(),
            adopted: false,
            has_namesake: skill.has_namesake(),
            siblings: skill.siblings().map(|name| SkillId::parse(name).name.into()).collect(),
            files,
            previous: None,
        }
    }

    /// Which skill this record, which is called `name`, is of.
    pub fn id<'a>(&'a self, name: &'a str) -> SkillId<'a> {
        SkillId { name, group: self.group.as_deref() }
    }

    /// That skill in `catalog`.
    pub fn skill(&self, name: &str, catalog: &Catalog) -> Option<Skill> {
        catalog
            .identify(self.id(name), Some(self.folder.as_deref().unwrap_or(name)))
            .filter(|skill| !self.is_survivor(*skill))
    }

    /// Whether `skill` is the namesake that is left now that this one is gone.
    fn is_survivor(&self, skill: Skill) -> bool {
        let is_in_group =
            |group: &str| skill.id().group == Some(group) || skill.groups().any(|own| own == group);
        self.has_namesake
            && !self.group.as_deref().is_none_or(is_in_group)
            && !skill.folders().any(|folder| Some(folder) == self.folder.as_deref())
    }

    /// Whether it is of another skill with the name of `skill`.
    pub fn is_namesake_of(&self, skill: Skill) -> bool {
        let name = skill.bare_name();
        self.group.is_some()
            && (!skill.is(self.id(name), Some(self.folder.as_deref().unwrap_or(name)))
                || self.is_survivor(skill))
    }

    fn owners(&self) -> impl Iterator<Item = &Owner> {
        [&self.owner].into_iter().chain(&self.also)
    }

    /// A record that names no tree is older than the field `program`.
    fn is(&self, recorded: &Owner, owner: &Owner) -> bool {
        owner.has_catalog_of(recorded)
            && (self.release.tree.is_none() || owner.program == recorded.program)
    }

    pub fn may_belong_to(&self, owner: &Owner) -> bool {
        self.owners().any(|recorded| self.is(recorded, owner))
    }

    pub fn surely_belongs_to(&self, owner: &Owner) -> bool {
        let is_known = |recorded: &Owner| {
            owner.catalog != DEFAULT_NAME || (owner.origin.is_some() && recorded.origin.is_some())
        };
        self.owners().any(|recorded| self.is(recorded, owner) && is_known(recorded))
    }

    pub fn owners_but(&self, owner: &Owner) -> Vec<Owner> {
        self.owners().filter(|recorded| !self.is(recorded, owner)).cloned().collect()
    }

    /// Makes `owner` one of its owners, in its old place if it has one.
    pub fn join(&mut self, owner: &Owner) {
        let place = self.owners().position(|recorded| self.is(recorded, owner));
        match place {
            Some(0) => self.owner = owner.for_receipt(),
            Some(place) => self.also[place - 1] = owner.for_receipt(),
            None => self.also.push(owner.for_receipt()),
        }
    }

    /// Takes `owner` off, unless it is the last.
    pub fn leave(&mut self, owner: &Owner) -> bool {
        let mut others = self.owners_but(owner);
        let can_leave = !others.is_empty() && self.may_belong_to(owner);
        if can_leave {
            (self.owner, self.also) = (others.remove(0), others);
        }
        can_leave
    }
}

impl Receipt {
    pub fn read(dir: &Path) -> Result<Self> {
        let file = dir.join(RECEIPT);
        let damaged = |why: &dyn std::fmt::Display| {
            Error::new(
                ErrorKind::Damaged,
                format!(
                    "the receipt {} is damaged ({why}): restore it, or delete it and install by force",
                    file.display()
                ),
            )
        };
        let bytes = match fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { version: VERSION, skills: BTreeMap::new() });
            }
            bytes => bytes.on("read", &file)?,
        };
        let read = serde_json::from_slice::<Self>(&bytes);
        let version = match &read {
            Ok(receipt) => Some(receipt.version),
            Err(_) => {
                serde_json::from_slice::<Value>(&bytes).unwrap_or_default()["version"].as_u64()
            }
        };
        if let Some(version) = version.filter(|version| *version > VERSION) {
            let message = format!(
                "the receipt {} has version {version}: upgrade this program",
                file.display()
            );
            return Err(Error::new(ErrorKind::NewerFormat, message));
        }
        let receipt = read.map_err(|error| damaged(&error).caused_by(error))?;
        // A name is joined to the folder and may be removed, so it must be no path.
        match receipt.skills.keys().find(|name| name_fault(name).is_some()) {
            Some(name) => Err(damaged(&format!("`{name}` is no skill's name"))),
            None => Ok(receipt),
        }
    }

    /// Replaces the receipt in one step, or removes an empty one.
    pub fn write(&self, staging: &Staging) -> Result<()> {
        if self.skills.is_empty() {
            return staging.remove(RECEIPT, &Listing::new());
        }
        disk::write_new(&staging.draft(RECEIPT), disk::to_json(self)?.as_bytes(), false)?;
        staging.replace(RECEIPT, &Listing::new())
    }
}
