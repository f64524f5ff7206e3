//! The record of what was installed into a folder. Every later release must read what this one writes.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_core::{RECEIPT, name_fault};
use skills_disk::listing::Listing;
use skills_disk::{self as disk, Context, Staging};

use crate::origin::Origin;
use crate::{Error, ErrorKind, Result};

const VERSION: u64 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    version: u64,
    pub skills: BTreeMap<String, Installed>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Installed {
    pub catalog: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    pub siblings: Vec<String>,
    pub files: Listing,
    /// What the folder held before an update that may not have finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Listing>,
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
        let json: serde_json::Value = match fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { version: VERSION, skills: BTreeMap::new() });
            }
            bytes => serde_json::from_slice(&bytes.on("read", &file)?)
                .map_err(|error| damaged(&error).caused_by(error))?,
        };
        if let Some(version) = json["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(Error::new(
                ErrorKind::NewerFormat,
                format!("the receipt {} has version {version}: upgrade skillbake", file.display()),
            ));
        }
        let receipt: Self =
            serde_json::from_value(json).map_err(|error| damaged(&error).caused_by(error))?;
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
