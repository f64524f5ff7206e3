//! Where a skill comes from, for the installer's receipts.

use skills_core::tables::{At, Tree, TreeCell};

use crate::catalog::Parts;
use crate::{CatalogRef, SkillRef};

/// One tree of a catalog.
#[derive(Clone, Copy, Debug)]
pub struct Provenance<'a> {
    /// Its `name` setting.
    pub name: &'a str,
    /// Its crate and its folder there, if it is embedded.
    pub origin: Option<&'a str>,
    /// Its own version, or else its crate's.
    pub version: Option<&'a str>,
    /// It sets `version` or `stamp`.
    pub is_versioned: bool,
    /// `stamp` wrote that version into its skills.
    pub is_stamped: bool,
    /// `source` in index.json, if it is a pack.
    pub pack_source: Option<&'a str>,
    pack_groups: &'a str,
}

impl<'a> Provenance<'a> {
    fn new(tree: &'a Tree<'a>) -> Self {
        let own = Some(tree.text(At::tree(TreeCell::Version))).filter(|own| !own.is_empty());
        let (origin, of_crate) = match tree {
            Tree::Embedded { origin, version, .. } => (Some(*origin), Some(*version)),
            #[allow(unreachable_patterns, reason = "without an allocator every tree is embedded")]
            _ => (None, None),
        };
        let version = own.or(of_crate).filter(|version| !version.is_empty());
        Self {
            name: tree.wording().name,
            origin,
            version,
            is_versioned: own.is_some(),
            is_stamped: tree.flag(At::tree(TreeCell::IsStamped)),
            pack_source: Some(tree.text(At::tree(TreeCell::PackSource)))
                .filter(|source| !source.is_empty()),
            pack_groups: tree.text(At::tree(TreeCell::PackGroups)),
        }
    }

    /// The groups that were packed, if it is a pack of only some.
    pub fn pack_groups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.pack_groups.split_terminator('\n')
    }

    /// That of the tree whose settings hold.
    pub fn of_lead(catalog: &CatalogRef<'a>) -> Self {
        Self::new(catalog.lead())
    }

    /// That of the tree which has `skill`.
    pub fn of(skill: SkillRef<'a>) -> Self {
        Self::new(skill.tree)
    }

    /// That of each tree.
    pub fn all(catalog: &CatalogRef<'a>) -> impl Iterator<Item = Self> + use<'a> {
        catalog.trees().map(Self::new)
    }
}

/// The crate that merged the catalog, unless its first tree is that crate's own.
pub fn merged_by(catalog: &CatalogRef) -> Option<&'static str> {
    let Parts::Merged(merged) = catalog.0 else { return None };
    merged.by.filter(|by| catalog.origin().and_then(|origin| origin.split('/').next()) != Some(by))
}
