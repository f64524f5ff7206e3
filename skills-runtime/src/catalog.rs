//! The catalog, and exact lookups in it.

use core::cmp::Ordering;
use core::fmt;

use skills_core::tables::{At, Tree, TreeCell};
use skills_core::{Text, compare};

use crate::request::{Request, split_name};
use crate::{Answer, File, ReadError, Skill};

/// The skills of one or more trees, made by [`include_skills!`](crate::include_skills) or
/// [`merge_catalogs!`](crate::merge_catalogs). It is a cheap handle to static tables.
///
/// Two catalogs are equal when their settings, skills and digests are.
#[derive(Clone, Copy)]
pub struct Catalog(pub(crate) &'static Parts);

/// What a catalog points at.
pub struct Parts {
    /// Never empty. The first one's settings hold.
    pub(crate) trees: &'static [&'static Tree],
    /// The skills by name. A single tree is already sorted and leaves this empty.
    pub(crate) order: &'static [Slot],
    pub(crate) description: &'static str,
    pub(crate) instructions: &'static str,
}

/// A skill of a merged catalog.
#[derive(Clone, Copy)]
pub struct Slot {
    pub(crate) tree: u32,
    pub(crate) row: u32,
}

impl Slot {
    pub(crate) const fn skill(self, trees: &[&'static Tree]) -> Skill {
        Skill { tree: trees[self.tree as usize], row: self.row as usize }
    }
}

impl Parts {
    /// The parts of one tree.
    pub const fn single(trees: &'static [&'static Tree; 1]) -> Self {
        let tree = trees[0];
        let (description, instructions) = (
            tree.text(At::tree(TreeCell::Description)),
            tree.text(At::tree(TreeCell::Instructions)),
        );
        Self { trees, order: &[], description, instructions }
    }

    /// The handle to these parts.
    pub const fn catalog(&'static self) -> Catalog {
        Catalog(self)
    }

    pub(crate) const fn len(&self) -> usize {
        if self.order.is_empty() { self.trees[0].skills() } else { self.order.len() }
    }

    pub(crate) const fn at(&self, index: usize) -> Skill {
        if self.order.is_empty() {
            Skill { tree: self.trees[0], row: index }
        } else {
            self.order[index].skill(self.trees)
        }
    }

    /// Where the skill called `name` is, or else where it would be.
    pub(crate) const fn position(&self, name: &str) -> Result<usize, usize> {
        let (mut low, mut high) = (0, self.len());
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

impl Catalog {
    /// The `name` setting.
    pub const fn name(&self) -> &'static str {
        self.0.trees[0].text(At::tree(TreeCell::Name))
    }

    /// The description of the `read_skill` tool.
    pub const fn tool_description(&self) -> &'static str {
        self.0.description
    }

    /// What the catalog adds to a server's instructions.
    pub const fn instructions(&self) -> &'static str {
        self.0.instructions
    }

    /// Every skill, sorted by name.
    pub fn skills(
        &self,
    ) -> impl ExactSizeIterator<Item = Skill> + DoubleEndedIterator + Clone + use<> {
        let parts = self.0;
        (0..parts.len()).map(move |index| parts.at(index))
    }

    /// The skill with exactly this name.
    pub const fn skill(&self, name: &str) -> Option<Skill> {
        match self.0.position(name) {
            Ok(index) => Some(self.0.at(index)),
            Err(_) => None,
        }
    }

    /// The file at exactly `name/path`, or the SKILL.md of `name`.
    pub const fn file(&self, path: &str) -> Option<File> {
        let (name, within) = split_name(path);
        match (self.skill(name), within) {
            (Some(skill), Some(within)) => skill.file(within),
            (Some(skill), None) => Some(skill.entry()),
            (None, _) => None,
        }
    }

    /// Answers as the `read_skill` tool does.
    ///
    /// `request` is a name, `name/path` or a URI. Also tolerated are `../name/path`, a path without
    /// its `references/` or its `.md`, and white space or slashes around it. It is only ever looked
    /// up in the tables.
    ///
    /// # Errors
    ///
    /// When there is no such skill or document. The error lists what there is.
    pub fn read(&self, request: &str) -> Result<Answer, ReadError> {
        // A file's name may itself end in white space, so the untidied request goes first.
        let exact = Request::parse(self, request);
        if let Some(file) = exact.exact_file() {
            return Ok(Answer { file, form: exact.form });
        }
        let text = Request::tidy(request);
        let tidied = Request::parse(self, text);
        match tidied.exact_file().or_else(|| tidied.tolerated_file()) {
            Some(file) => Ok(Answer { file, form: tidied.form }),
            None => Err(ReadError::new(*self, &tidied, text)),
        }
    }
}

/// Why `skill!` cannot resolve `path`.
pub const fn unknown_citation<'a>(catalog: &Catalog, path: &str, buffer: &'a mut [u8]) -> &'a str {
    let mut text = Text::new(buffer);
    let name = split_name(path).0;
    match catalog.0.position(name) {
        Ok(index) => {
            let skill = catalog.0.at(index);
            text.push("`").push(path).push("` is not a file of `").push(name).push("`, which has:");
            let mut file = 0;
            while file < skill.file_count() {
                text.push(" `").push(skill.file_at(file).path()).push("`");
                file += 1;
            }
        }
        Err(place) => {
            text.push("the catalog has no skill `").push(name).push("`; the closest names are:");
            let mut index = place.saturating_sub(3);
            while index < catalog.0.len() && index < place + 3 {
                text.push(" `").push(catalog.0.at(index).name()).push("`");
                index += 1;
            }
        }
    }
    text.finish()
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        let tables = |catalog: &Self| catalog.0.trees.iter().map(|tree| (tree.strings, tree.cells));
        core::ptr::eq(self.0, other.0) || tables(self).eq(tables(other))
    }
}

impl Eq for Catalog {}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog")
            .field("name", &self.name())
            .field("skills", &self.0.len())
            .finish()
    }
}
