//! The catalog, and exact lookups in it.

use core::cmp::Ordering;
use core::fmt;

use skills_core::routing::Step;
use skills_core::tables::{At, Tree, TreeCell};
use skills_core::wording::Wording;
use skills_core::{SkillId, Text, compare};

use crate::{FileRef, SkillRef};

/// The skills of one or more trees, made by [`include_skills!`](crate::include_skills) or
/// [`merge_catalogs!`](crate::merge_catalogs). It is a cheap handle to static tables, and
/// [`CatalogRef`] has its methods.
///
/// Two catalogs are equal when their settings, skills and digests are.
pub type Catalog = CatalogRef<'static>;

/// A [`Catalog`] whose tables last for `'a`, as those of a tree that was loaded at run time do.
#[derive(Clone, Copy)]
pub struct CatalogRef<'a>(pub(crate) &'a Parts<'a>);

/// What a catalog points at.
pub enum Parts<'a> {
    /// One tree, which is sorted already.
    Single(Tree<'a>),
    /// Several trees.
    Merged(Merged),
    /// One tree that was compiled at run time, and what is derived from it.
    #[cfg(feature = "disk")]
    Loaded(Tree<'a>, Box<Derived>),
}

/// What is worked out from a loaded tree when it is first needed, and freed with it.
#[cfg(feature = "disk")]
#[derive(Default)]
pub struct Derived {
    #[cfg(feature = "search")]
    pub(crate) index: std::sync::OnceLock<crate::ranking::Index>,
}

/// The parts of a merged catalog.
#[derive(Clone, Copy)]
pub struct Merged {
    /// Never empty. The first one's settings hold.
    pub(crate) trees: &'static [&'static Tree<'static>],
    /// The skills by name.
    pub(crate) order: &'static [Slot],
    pub(crate) step: Step,
    pub(crate) description: &'static str,
    pub(crate) instructions: &'static str,
    /// The crate that merged them.
    pub(crate) by: Option<&'static str>,
}

/// A skill of a merged catalog.
#[derive(Clone, Copy)]
pub struct Slot {
    pub(crate) tree: u32,
    pub(crate) row: u32,
}

impl Slot {
    pub(crate) const fn skill(self, trees: &[&'static Tree<'static>]) -> SkillRef<'static> {
        SkillRef { tree: trees[self.tree as usize], row: self.row as usize }
    }
}

impl Merged {
    pub(crate) const fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) const fn at(&self, index: usize) -> SkillRef<'static> {
        self.order[index].skill(self.trees)
    }
}

impl Parts<'_> {
    /// The handle to these parts.
    pub const fn catalog(&self) -> CatalogRef<'_> {
        CatalogRef(self)
    }

    pub(crate) const fn tree_count(&self) -> usize {
        if let Self::Merged(merged) = self { merged.trees.len() } else { 1 }
    }

    pub(crate) const fn tree(&self, index: usize) -> &Tree<'_> {
        match self {
            Self::Single(tree) => tree,
            Self::Merged(merged) => merged.trees[index],
            #[cfg(feature = "disk")]
            Self::Loaded(tree, _) => tree,
        }
    }

    pub(crate) const fn len(&self) -> usize {
        if let Self::Merged(merged) = self { merged.len() } else { self.tree(0).skills() }
    }

    pub(crate) const fn at(&self, index: usize) -> SkillRef<'_> {
        match self {
            Self::Merged(merged) => merged.at(index),
            _ => SkillRef { tree: self.tree(0), row: index },
        }
    }

    /// Where the skill called `name` is, or else where it would be.
    pub(crate) const fn position(&self, name: &str) -> Result<usize, usize> {
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            match compare(self.at(middle).name(), name) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Ok(middle),
            }
        }
        Err(low)
    }
}

impl<'a> CatalogRef<'a> {
    /// The tree whose settings hold.
    pub(crate) const fn lead(&self) -> &'a Tree<'a> {
        self.0.tree(0)
    }

    pub(crate) const fn wording(&self) -> Wording<'a> {
        match self.0 {
            Parts::Merged(merged) => Wording { step: merged.step, ..self.lead().wording() },
            _ => self.lead().wording(),
        }
    }

    pub(crate) fn trees(&self) -> impl Iterator<Item = &'a Tree<'a>> + use<'a> {
        let parts = self.0;
        (0..parts.tree_count()).map(|index| parts.tree(index))
    }

    /// The `name` setting.
    pub const fn name(&self) -> &'a str {
        self.wording().name
    }

    /// The crate that embeds it and its folder there, as `acme/skills`. `None` if it was loaded from disk.
    pub const fn origin(&self) -> Option<&'a str> {
        #[allow(irrefutable_let_patterns, reason = "without an allocator every tree is embedded")]
        if let Tree::Embedded { origin, .. } = self.lead() { Some(origin) } else { None }
    }

    /// The version of the crate that embeds it. `None` if it was loaded from disk.
    pub const fn crate_version(&self) -> Option<&'a str> {
        #[allow(irrefutable_let_patterns, reason = "without an allocator every tree is embedded")]
        if let Tree::Embedded { version, .. } = self.lead() { Some(version) } else { None }
    }

    /// The `version` setting or, under `stamp`, the version that was stamped.
    pub const fn version(&self) -> Option<&'a str> {
        let version = self.lead().text(At::tree(TreeCell::Version));
        if version.is_empty() { None } else { Some(version) }
    }

    /// What stands before each tool's name: the `tool_prefix` setting.
    pub const fn tool_prefix(&self) -> &'a str {
        self.wording().tool_prefix
    }

    /// Whether agents search for its skills instead of reading a line for each: under
    /// `routing = "search"`, and under `"auto"` when the lines do not fit.
    pub const fn is_searched(&self) -> bool {
        self.wording().is_searched()
    }

    /// The description of the `read_skill` tool.
    pub const fn tool_description(&self) -> &'a str {
        match self.0 {
            Parts::Merged(merged) => merged.description,
            _ => self.lead().text(At::tree(TreeCell::Description)),
        }
    }

    /// What the catalog adds to a server's instructions, beside the skills' names on the first line.
    pub const fn instructions(&self) -> &'a str {
        match self.0 {
            Parts::Merged(merged) => merged.instructions,
            _ => self.lead().text(At::tree(TreeCell::Instructions)),
        }
    }

    /// Every skill, sorted by name.
    pub fn skills(
        &self,
    ) -> impl ExactSizeIterator<Item = SkillRef<'a>> + DoubleEndedIterator + Clone + use<'a> {
        let parts = self.0;
        (0..parts.len()).map(move |index| parts.at(index))
    }

    /// The skill with exactly this name. Any skill of a group also answers to `group:name`.
    pub const fn skill(&self, name: &str) -> Option<SkillRef<'a>> {
        if let Ok(index) = self.0.position(name) {
            return Some(self.0.at(index));
        }
        match SkillId::parse(name) {
            SkillId { name, group: Some(group) } => self.skill_in(group, name),
            _ => None,
        }
    }

    /// The file at exactly `name/path`, or the SKILL.md of `name`.
    pub const fn file(&self, path: &str) -> Option<FileRef<'a>> {
        let (name, within) = split_name(path);
        match (self.skill(name), within) {
            (Some(skill), Some(within)) => skill.file(within),
            (Some(skill), None) => Some(skill.entry()),
            (None, _) => None,
        }
    }
}

impl PartialEq for CatalogRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.0, other.0)
            || (self.trees().map(Tree::tables).eq(other.trees().map(Tree::tables))
                && self
                    .skills()
                    .map(|skill| skill.name())
                    .eq(other.skills().map(|skill| skill.name())))
    }
}

impl Eq for CatalogRef<'_> {}

impl fmt::Debug for CatalogRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog")
            .field("name", &self.name())
            .field("skills", &self.0.len())
            .finish()
    }
}

/// Names two catalogs in a message. Many have the default name, so equal ones get their origins.
pub(crate) const fn write_titles(first: &Tree, second: &Tree, text: &mut Text) {
    write_title(first, second, text);
    write_title(second, first, text.push(" and "));
}

const fn write_title(tree: &Tree, other: &Tree, text: &mut Text) {
    text.push("`").push(tree.wording().name).push("`");
    #[allow(irrefutable_let_patterns, reason = "without an allocator every tree is embedded")]
    if let Tree::Embedded { origin, .. } = tree
        && compare(tree.wording().name, other.wording().name).is_eq()
    {
        text.push(" (from ").push(origin).push(")");
    }
}

/// Splits at the first slash.
pub(crate) const fn split_name(text: &str) -> (&str, Option<&str>) {
    skills_core::split_once(text, b'/')
}
