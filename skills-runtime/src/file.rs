//! One file of a skill.

use core::fmt;

use skills_core::tables::{At, FileCell};

use crate::Skill;

/// A file of a [`Skill`]: a cheap handle to static tables.
///
/// It displays as `name/path`, which is how `read_skill` takes it.
#[derive(Clone, Copy)]
pub struct File {
    pub(crate) skill: Skill,
    pub(crate) row: usize,
}

impl File {
    const fn at(&self, cell: FileCell) -> At {
        At::file(self.skill.tree.skills(), self.row, cell)
    }

    pub(crate) const fn cell(&self, cell: FileCell) -> &'static str {
        self.skill.tree.text(self.at(cell))
    }

    pub(crate) const fn is_entry(&self) -> bool {
        self.row == self.skill.entry().row
    }

    /// The skill that it belongs to.
    pub const fn skill(&self) -> Skill {
        self.skill
    }

    /// Its path within the skill, such as `references/rollback.md`.
    pub const fn path(&self) -> &'static str {
        self.cell(FileCell::Path)
    }

    /// Its percent-encoded URI.
    pub const fn uri(&self) -> &'static str {
        self.cell(FileCell::Uri)
    }

    /// Its media type.
    pub const fn media_type(&self) -> &'static str {
        self.cell(FileCell::MediaType)
    }

    /// The SHA-256 digest of its bytes, in lower-case hex.
    pub const fn sha256(&self) -> &'static str {
        self.cell(FileCell::Sha256)
    }

    /// Its bytes, exactly as they were on disk.
    pub const fn bytes(&self) -> &'static [u8] {
        self.skill.tree.contents[self.row]
    }

    /// Its bytes as text, if they are UTF-8 with no zero byte. A SKILL.md always is.
    pub const fn text(&self) -> Option<&'static str> {
        match str::from_utf8(self.bytes()) {
            Ok(text) if self.skill.tree.flag(self.at(FileCell::IsText)) => Some(text),
            _ => None,
        }
    }

    /// Whether its owner could execute it on disk.
    pub const fn is_executable(&self) -> bool {
        self.skill.tree.flag(self.at(FileCell::Executable))
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.skill.name(), self.path())
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.uri()).finish()
    }
}
