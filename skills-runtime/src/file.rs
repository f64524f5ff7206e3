//! The files of a skill.

use core::fmt;

use skills_core::tables::{At, FileCell, SkillCell, TreeCell};
use skills_core::{FileKind, compare};

use crate::SkillRef;

/// A file of a [`Skill`](crate::Skill): a cheap handle to static tables.
///
/// It displays as `name/path`, which is how `read_skill` takes it.
pub type File = FileRef<'static>;

/// A [`File`] whose tables last for `'a`.
#[derive(Clone, Copy)]
pub struct FileRef<'a> {
    pub(crate) skill: SkillRef<'a>,
    pub(crate) row: usize,
}

impl<'a> FileRef<'a> {
    const fn at(&self, cell: FileCell) -> At {
        At::file(self.skill.tree.skills(), self.row, cell)
    }

    pub(crate) const fn cell(&self, cell: FileCell) -> &'a str {
        self.skill.tree.text(self.at(cell))
    }

    pub(crate) const fn is_entry(&self) -> bool {
        self.row == self.skill.entry().row
    }

    pub(crate) const fn is_text(&self) -> bool {
        self.skill.tree.flag(self.at(FileCell::IsText))
    }

    /// The skill that it belongs to.
    pub const fn skill(&self) -> SkillRef<'a> {
        self.skill
    }

    /// Its path within the skill, such as `references/rollback.md`.
    pub const fn path(&self) -> &'a str {
        self.cell(FileCell::Path)
    }

    /// Its percent-encoded URI.
    pub const fn uri(&self) -> &'a str {
        self.cell(FileCell::Uri)
    }

    /// Its media type.
    pub const fn media_type(&self) -> &'a str {
        self.cell(FileCell::MediaType)
    }

    /// The SHA-256 digest of its bytes, in lower-case hex.
    pub const fn sha256(&self) -> &'a str {
        self.cell(FileCell::Sha256)
    }

    /// Its bytes, exactly as they were on disk.
    pub const fn bytes(&self) -> &'a [u8] {
        self.skill.tree.contents(self.row)
    }

    /// Its bytes as text, if they are UTF-8 with no zero byte. A SKILL.md always is.
    pub const fn text(&self) -> Option<&'a str> {
        match str::from_utf8(self.bytes()) {
            Ok(text) if self.is_text() => Some(text),
            _ => None,
        }
    }

    /// What it is for.
    #[doc(hidden)]
    pub const fn kind(&self) -> FileKind {
        FileKind::ALL[self.skill.tree.count(self.at(FileCell::Kind))]
    }

    /// Whether its owner could execute it on disk.
    pub const fn is_executable(&self) -> bool {
        self.skill.tree.flag(self.at(FileCell::Executable))
    }
}

impl<'a> SkillRef<'a> {
    pub(crate) const fn file_count(&self) -> usize {
        self.number(SkillCell::Files) as usize
    }

    pub(crate) const fn file_at(&self, index: usize) -> FileRef<'a> {
        FileRef { skill: *self, row: self.number(SkillCell::FirstFile) as usize + index }
    }

    /// Its SKILL.md.
    pub const fn entry(&self) -> FileRef<'a> {
        self.file_at(0)
    }

    /// Its files: SKILL.md, then the others by path.
    pub fn files(
        &self,
    ) -> impl ExactSizeIterator<Item = FileRef<'a>> + DoubleEndedIterator + Clone + use<'a> {
        let skill = *self;
        (0..self.file_count()).map(move |index| skill.file_at(index))
    }

    /// The file at exactly this path within the skill.
    pub const fn file(&self, path: &str) -> Option<FileRef<'a>> {
        let mut index = 0;
        let count = self.file_count();
        while index < count {
            let file = self.file_at(index);
            if compare(file.path(), path).is_eq() {
                return Some(file);
            }
            index += 1;
        }
        None
    }

    /// The `shared` package of its tree: each file's path, bytes and executable bit.
    pub fn shared_files(&self) -> impl Iterator<Item = (&'a str, &'a [u8], bool)> + use<'a> {
        let tree = self.tree;
        (tree.count(At::tree(TreeCell::ServedFiles))..tree.files()).map(move |row| {
            let at = |cell| At::file(tree.skills(), row, cell);
            (tree.text(at(FileCell::Path)), tree.contents(row), tree.flag(at(FileCell::Executable)))
        })
    }
}

impl fmt::Display for FileRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.skill.name(), self.path())
    }
}

impl fmt::Debug for FileRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.uri()).finish()
    }
}
