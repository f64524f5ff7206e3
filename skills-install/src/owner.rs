//! Who installs a skill, and which release of it.

use semver::Version;
use serde::{Deserialize, Serialize};
use skills_runtime::__private::{Provenance, merged_by};
use skills_runtime::Catalog;

use crate::origin::{Origin, mark};

pub(crate) const DEFAULT_NAME: &str = "skills";

/// A program, or a tree on disk, that installs skills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub catalog: String,
    /// Only a catalog with the default name needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Only a program whose catalog has the name of a library that it merged needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// The origin under which it installed before it set a `name`. It is never recorded.
    #[serde(skip)]
    pub unnamed: Option<Origin>,
    /// A pack's `source`, under which it installed before packs had their catalog's name. It is never recorded.
    #[serde(skip)]
    pub pack_source: Option<String>,
}

impl Owner {
    pub fn new(catalog: &Catalog, origin: impl FnOnce() -> Option<Origin>) -> Self {
        Self {
            catalog: catalog.name().into(),
            origin: (catalog.name() == DEFAULT_NAME).then(origin).flatten(),
            program: merged_by(catalog).map(str::to_owned),
            unnamed: catalog.origin().map(Origin::of_crate),
            pack_source: Provenance::of_lead(catalog)
                .pack_source
                .filter(|source| *source != catalog.name())
                .map(str::to_owned),
        }
    }

    /// Whether both have one catalog. A record without an origin fits any of its name.
    pub fn has_catalog_of(&self, other: &Self) -> bool {
        let origins = self.origin.as_ref().zip(other.origin.as_ref());
        (self.catalog == other.catalog && origins.is_none_or(|(ours, theirs)| ours.is(theirs)))
            || self.pack_source.as_ref() == Some(&other.catalog)
            || (other.catalog == DEFAULT_NAME
                && self.unnamed.is_some()
                && self.unnamed == other.origin)
    }

    pub fn for_receipt(&self) -> Self {
        Self { unnamed: None, pack_source: None, ..self.clone() }
    }
}

/// The tree that a skill was installed from, and its version then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Release {
    /// The same in every program that embeds this tree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl Release {
    pub fn of(tree: Provenance) -> Self {
        // A tree with a name of its own may move within its crate from one release to the next.
        let home = tree.origin.and_then(|origin| match tree.name {
            DEFAULT_NAME => Some(origin),
            _ => origin.split('/').next(),
        });
        Self {
            tree: home.map(|home| mark("tree", home, tree.name)),
            version: tree.version.map(str::to_owned),
        }
    }

    pub fn has_tree_of(&self, other: &Self) -> bool {
        self.tree.is_some() && self.tree == other.tree
    }

    /// The versions of two different trees say nothing about each other.
    pub fn is_newer_than(&self, other: &Self) -> bool {
        let parse = |release: &Self| Version::parse(release.version.as_ref()?).ok();
        let trees = self.tree.as_ref().zip(other.tree.as_ref());
        trees.is_none_or(|(ours, theirs)| ours == theirs)
            && parse(self).zip(parse(other)).is_some_and(|(a, b)| a.cmp_precedence(&b).is_gt())
    }
}
