//! A pack's files and its index, as they are written.

use std::path::PathBuf;

use serde_json::Value;
use skills_runtime::Catalog;

use super::index::{INDEX, Index, Release};
use crate::Result;

pub(super) struct Draft {
    folder: PathBuf,
    index: Index,
}

impl Draft {
    /// A pack with no skills of its own.
    pub fn empty(folder: PathBuf, release: &Release) -> Self {
        Self { folder, index: Index::new([], release.clone()) }
    }

    pub fn with_skills(folder: PathBuf, catalog: &Catalog, release: &Release) -> Result<Self> {
        skills_disk::select::refuse_namesakes(catalog.skills())?;
        for skill in catalog.skills() {
            skills_disk::skill::write(&folder.join("skills").join(skill.name()), skill)?;
        }
        Ok(Self { folder, index: Index::new(catalog.skills(), release.clone()) })
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        self.index.add_other(path, bytes);
        skills_disk::write_new(&self.folder.join(path), bytes, false)
    }

    pub fn add_json(&mut self, path: &str, mut json: Value) -> Result<()> {
        // The order would otherwise depend on the features that serde_json was built with.
        json.sort_all_objects();
        self.add(path, skills_disk::to_json(&json)?.as_bytes())
    }

    /// Finishes a pack that lies at `path` within this one.
    pub fn add_pack(&mut self, path: &str, inner: Self) -> Result<()> {
        let (index, json) = inner.finish()?;
        self.index.add_all(path, &index);
        self.index.add_other(&format!("{path}/{INDEX}"), json.as_bytes());
        Ok(())
    }

    /// Writes the index, and returns it with its text.
    pub fn finish(mut self) -> Result<(Index, String)> {
        self.index.seal()?;
        let json = skills_disk::to_json(&self.index)?;
        skills_disk::write_new(&self.folder.join(INDEX), json.as_bytes(), false)?;
        Ok((self.index, json))
    }
}
