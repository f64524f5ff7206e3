//! The folder that `npx skills add` installs, written from the tables.
//!
//! ```no_run
//! # fn publish(skills: &skills_runtime::Catalog) -> skillbake::Result<()> {
//! let digest = skillbake::pack::Pack::new(skills).version("1.4.0").write("dist/pack")?;
//! assert!(skillbake::pack::verify("dist/pack")?.is_empty());
//! # Ok(()) }
//! ```

pub(crate) mod ignored;
mod index;
mod installer;
mod readme;
pub(crate) mod site;
mod surprises;
mod verify;

use std::fs;
use std::path::Path;

use skills_core::ENTRY;
pub use skills_install::{Difference, DifferenceKind};
use skills_runtime::Catalog;

pub(crate) use self::index::Index;
use self::index::{INDEX, Release};
pub(crate) use self::surprises::surprises;
pub use self::surprises::{Surprise, verify_source};
use self::verify::refuse_unless_replaceable;
pub use self::verify::verify;
use crate::Staging;
use crate::{Error, ErrorKind, Result, listing};

/// A pack to be written. The same catalog and options always give the same bytes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Pack {
    catalog: Catalog,
    release: Release,
    site: bool,
    uploads: bool,
    readme: Option<String>,
    /// The caller knows where the tree lies, and has held the target against it.
    pub(crate) is_outside_tree: bool,
}

impl Pack {
    /// A pack of every skill in `catalog`.
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            catalog: *catalog,
            release: Release {
                pack_version: "0.0.0".into(),
                source: catalog.name().into(),
                source_commit: None,
            },
            site: false,
            uploads: false,
            readme: None,
            is_outside_tree: false,
        }
    }

    /// Sets `pack_version` in index.json. The default is `0.0.0`.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.release.pack_version = version.into();
        self
    }

    /// Sets `source` in index.json. The default is the catalog's name.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.release.source = source.into();
        self
    }

    /// Sets `source_commit` in index.json. The default is null.
    pub fn source_commit(mut self, commit: impl Into<String>) -> Self {
        self.release.source_commit = Some(commit.into());
        self
    }

    /// Whether to add `.well-known/agent-skills/`, for a static host.
    pub fn site(self, site: bool) -> Self {
        Self { site, ..self }
    }

    /// Whether to add `uploads/<name>.zip` for each skill, with its folder on top as claude.ai and
    /// OpenAI want it. `hosts` in skills.toml holds a tree against their limits.
    pub fn uploads(self, uploads: bool) -> Self {
        Self { uploads, ..self }
    }

    /// Sets the text of README.md. The default lists the skills.
    pub fn readme(self, text: impl Into<String>) -> Self {
        Self { readme: Some(text.into()), ..self }
    }

    /// What would be skipped, changed or missing once this pack is installed, one sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let of_skill = |skill| {
            [
                installer::objection(skill),
                site::objection(skill).filter(|_| self.site),
                skills_disk::skill::lacks_shared(skill),
            ]
        };
        self.catalog.skills().flat_map(of_skill).flatten().collect()
    }

    /// Writes the pack at `out`, in place of an earlier one, and returns its `content_digest`.
    ///
    /// # Errors
    ///
    /// If `out` holds anything but an unedited pack, lies in the skills' own tree, or cannot be
    /// written. It is then left as it was.
    pub fn write(&self, out: impl AsRef<Path>) -> Result<String> {
        let out = skills_disk::resolve(out.as_ref())?;
        let (Some(parent), Some(name)) = (out.parent(), out.file_name()) else {
            return Err(Error::new(
                ErrorKind::WouldLoseWork,
                "a pack cannot replace the root folder: name a new folder",
            ));
        };
        self.refuse_inside_tree(&out)?;
        let staging = Staging::open(parent, &name.to_string_lossy())?;
        let found = refuse_unless_replaceable(&out)?;

        let draft = staging.draft(name);
        let mut index = Index::new(&self.catalog, self.release.clone());
        for skill in self.catalog.skills() {
            skills_disk::skill::write(&draft.join("skills").join(skill.name()), skill)?;
        }
        let mut add = |path: &str, bytes: &[u8]| {
            index.add_other(path, bytes);
            skills_disk::write_new(&draft.join(path), bytes, false)
        };
        add(
            readme::README,
            self.readme.clone().unwrap_or_else(|| readme::render(&self.catalog)).as_bytes(),
        )?;
        for skill in self.catalog.skills().filter(|_| self.uploads) {
            add(
                &format!("uploads/{}", site::archive_name(skill)),
                &site::archive_in(&format!("{}/", skill.name()), skill)?,
            )?;
        }
        if self.site {
            let index = site::index(&self.catalog, |skill, archive, _| {
                add(&site::path(&site::archive_name(skill)), archive)
            })?;
            add(&site::path(INDEX), index.as_bytes())?;
        }
        index.seal()?;
        skills_disk::write_new(
            &draft.join(INDEX),
            skills_disk::to_json(&index)?.as_bytes(),
            false,
        )?;

        let faults = verify(&draft)?;
        if !faults.is_empty() {
            return Err(Error::new(
                ErrorKind::Io,
                format!(
                    "the disk did not keep the pack as it was written ({})",
                    listing::summarize(&faults)
                ),
            ));
        }
        staging.replace(name, &found)?;
        staging.finish().map(|()| index.content_digest)
    }

    /// The tables hold no path of the tree, so it is recognised by a SKILL.md of ours in its place.
    fn refuse_inside_tree(&self, out: &Path) -> Result<()> {
        let holds_our_skill = |tree: &Path| {
            self.catalog.skills().any(|skill| {
                let entry = tree.join(skill.folder()).join(ENTRY);
                !self.is_outside_tree
                    && entry.is_file()
                    && fs::read(entry).is_ok_and(|bytes| bytes == skill.entry().bytes())
            })
        };
        match out.ancestors().skip(1).find(|above| holds_our_skill(above)) {
            Some(tree) => Err(Error::new(
                ErrorKind::WouldLoseWork,
                format!(
                    "{} lies inside the skills at {}: name a folder outside them",
                    out.display(),
                    tree.display()
                ),
            )),
            None => Ok(()),
        }
    }
}
