//! The folder that `npx skills add` installs, written from the tables.
//!
//! ```no_run
//! # fn publish(skills: &skills_runtime::Catalog) -> skillbake::Result<()> {
//! let digest = skillbake::pack::Pack::new(skills).version("1.4.0").write("dist/pack")?;
//! assert!(skillbake::pack::verify("dist/pack")?.is_empty());
//! # Ok(()) }
//! ```

mod draft;
pub(crate) mod ignored;
mod index;
mod installer;
pub(crate) mod left_behind;
mod mismatches;
mod pages;
pub(crate) mod plugin;
mod readme;
pub(crate) mod site;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};

use skills_compiler::__private::Plugin;
use skills_core::ENTRY;
pub use skills_install::{Difference, DifferenceKind};
use skills_runtime::__private::Provenance;
use skills_runtime::Catalog;

use self::draft::Draft;
pub(crate) use self::index::Index;
use self::index::{INDEX, Release};
#[doc(hidden)]
pub use self::mismatches::Mismatch as Surprise;
pub(crate) use self::mismatches::mismatches;
pub use self::mismatches::{Mismatch, verify_source};
use self::plugin::{MARKETPLACE, NO_VERSION, Part};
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
    plugin: bool,
    pages: bool,
    readme: Option<String>,
    /// The plugins that the skills come from.
    pub(crate) sources: Vec<Plugin>,
    /// The caller knows where the tree lies, and has held the target against it.
    pub(crate) is_outside_tree: bool,
}

impl Pack {
    /// A pack of every skill in `catalog`.
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            catalog: *catalog,
            release: Release {
                pack_version: catalog.version().unwrap_or(NO_VERSION).into(),
                source: catalog.name().into(),
                source_commit: None,
                catalog: Some(catalog.name().into()),
                groups: Provenance::of_lead(catalog).pack_groups().map(str::to_owned).collect(),
            },
            site: false,
            uploads: false,
            plugin: false,
            pages: false,
            readme: None,
            sources: Vec::new(),
            is_outside_tree: false,
        }
    }

    /// Sets `pack_version` in index.json, and the version of any plugin. The default is the `version`
    /// setting. Without either, index.json has `0.0.0`, and a plugin has that of its source or none.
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

    /// Records that the catalog is a view of these groups.
    pub(crate) fn of_groups(mut self, groups: Vec<String>) -> Self {
        self.release.groups.extend(groups);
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

    /// Whether to add the manifests that hosts' own plugin commands read. A catalog with groups
    /// becomes a marketplace, with a pack for each group in `plugins/<group>/`.
    pub fn plugin(self, plugin: bool) -> Self {
        Self { plugin, ..self }
    }

    /// Whether to add a catalog for people: `index.html`, and in `pages/` a page for each skill and file.
    pub fn pages(self, pages: bool) -> Self {
        Self { pages, ..self }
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
        let mut warnings = Vec::from_iter(self.catalog.skills().flat_map(of_skill).flatten());
        warnings.extend(site::left_out(&self.catalog).filter(|_| self.site));
        let version = &self.release.pack_version;
        let tree = Provenance::of_lead(&self.catalog);
        if let Some(stamped) = tree.version.filter(|stamped| tree.is_stamped && stamped != version)
        {
            warnings.push(format!(
                "the pack has version {version}, but `stamp` wrote {stamped} into its skills"
            ));
        }
        if self.plugin {
            let parts = self.parts();
            warnings.extend(plugin::objections(&self.catalog, &parts));
            let versions = std::collections::BTreeSet::from_iter(
                parts.iter().filter_map(|part| part.version(version)),
            );
            for version in versions {
                if version.is_empty()
                    || !version.chars().all(|c| c.is_ascii_alphanumeric() || ".+_-".contains(c))
                {
                    warnings.push(format!(
                        "Codex refuses the version {version:?}: use only letters, digits and `.+_-`"
                    ));
                }
            }
        }
        warnings
    }

    fn is_marketplace(&self) -> bool {
        self.plugin && self.catalog.groups().next().is_some()
    }

    fn parts(&self) -> Vec<Part> {
        match self.is_marketplace() {
            true => Part::of_groups(&self.catalog, &self.sources),
            false => Vec::from_iter(
                self.plugin.then(|| Part::whole(&self.catalog, self.sources.first())),
            ),
        }
    }

    /// The pack of `catalog` alone, which is the plugin `part` if there is one.
    fn flat(
        &self,
        folder: PathBuf,
        catalog: &Catalog,
        readme: Option<&str>,
        part: Option<&Part>,
    ) -> Result<Draft> {
        let mut release = self.release.clone();
        if let Some(part) = part.filter(|_| self.is_marketplace()) {
            release.groups = vec![part.name.clone()];
        }
        let mut draft = Draft::with_skills(folder, catalog, &release)?;
        draft.add(readme::README, readme.unwrap_or(&readme::render(catalog)).as_bytes())?;
        for skill in catalog.skills().filter(|_| self.uploads) {
            let archive = site::archive_in(&format!("{}/", skill.name()), skill)?;
            draft.add(&format!("uploads/{}", site::archive_name(skill)), &archive)?;
        }
        for (path, manifest) in
            part.iter().flat_map(|part| part.manifests(&self.release.pack_version))
        {
            draft.add_json(path, manifest)?;
        }
        Ok(draft)
    }

    fn marketplace(&self, folder: &Path, parts: &[Part]) -> Result<Draft> {
        let mut draft = Draft::empty(folder.into(), &self.release);
        let readme =
            self.readme.clone().unwrap_or_else(|| readme::render_marketplace(&self.catalog, parts));
        draft.add(readme::README, readme.as_bytes())?;
        for part in parts {
            let path = format!("plugins/{}", part.name);
            let why = format!(
                "the group `{}` has both, or refers to them, so it cannot be a plugin",
                part.name
            );
            let inner = self.flat(folder.join(&path), &part.catalog, None, Some(part));
            draft.add_pack(
                &path,
                inner.map_err(|error| error.advise(ErrorKind::NameClash, &why))?,
            )?;
        }
        Ok(draft)
    }

    /// Writes every file into the new `folder`.
    fn write_into(&self, folder: &Path) -> Result<Index> {
        let parts = self.parts();
        let (mut draft, source): (_, fn(&Part) -> String) = match self.is_marketplace() {
            true => (self.marketplace(folder, &parts)?, |part| format!("./plugins/{}", part.name)),
            false => (
                self.flat(folder.into(), &self.catalog, self.readme.as_deref(), parts.first())?,
                |_| "./".into(),
            ),
        };
        if self.plugin {
            draft.add_json(
                MARKETPLACE,
                plugin::marketplace(&self.catalog, &parts, &self.release.pack_version, source),
            )?;
        }
        if self.site {
            let index = site::index(&self.catalog, |skill, archive, _| {
                draft.add(&site::path(&site::archive_name(skill)), archive)
            })?;
            draft.add(&site::path(INDEX), index.as_bytes())?;
        }
        if self.pages {
            self.add_pages(&mut draft, &parts)?;
        }
        Ok(draft.finish()?.0)
    }

    /// Writes the pack at `out`, in place of an earlier one, and returns its `content_digest`.
    ///
    /// # Errors
    ///
    /// If `out` holds anything but an unedited pack, lies in the skills' own tree, or cannot be
    /// written, or if one flat pack would hold two skills of one name. It is then left as it was.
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
        let index = self.write_into(&draft)?;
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
