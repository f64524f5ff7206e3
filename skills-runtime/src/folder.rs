//! A folder that a folded footer names, and that `read_skill` lists.

use core::fmt;

use skills_core::tables::{At, TreeCell};
use skills_core::wording::ALL_FILES;

use crate::{FileRef, SkillRef};

/// A folder of a skill, as the start of the path of its first file.
#[derive(Clone, Copy)]
pub(crate) struct Folder<'a> {
    first: FileRef<'a>,
    /// With the closing slash. The skill's own folder has none.
    length: usize,
}

impl<'a> Folder<'a> {
    /// The folder at `path`, in a tree that folds its footers.
    pub fn find(skill: SkillRef<'a>, path: &str) -> Option<Self> {
        if !skill.tree.flag(At::tree(TreeCell::FooterLimit)) {
            return None;
        }
        let at = |path: &str| {
            if path == ALL_FILES {
                return Some(Self { first: skill.entry(), length: 0 });
            }
            let path = path.strip_suffix("/*").unwrap_or(path).trim_end_matches('/');
            let is_inside = |file: &FileRef| {
                file.path().strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
            };
            skill.files().find(is_inside).map(|first| Self { first, length: path.len() + 1 })
        };
        // A model may pass the footer's whole line, with its count.
        at(path).or_else(|| at(path.rsplit_once(" (")?.0))
    }

    /// In the few bytes that an error can spare.
    pub fn pack(self) -> (u32, u16) {
        (self.first.row as u32, self.length as u16)
    }

    pub fn unpack(skill: SkillRef<'a>, (row, length): (u32, u16)) -> Self {
        Self { first: FileRef { skill, row: row as usize }, length: length.into() }
    }

    /// Writes what comes before the list of its files.
    pub fn write_opening(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        write!(f, "The files in {self} are:")
    }

    fn path(&self) -> &'a str {
        &self.first.path()[..self.length]
    }

    /// Its files, at any depth.
    pub fn files(self) -> impl Iterator<Item = FileRef<'a>> {
        self.first.skill().files().skip(1).filter(move |file| file.path().starts_with(self.path()))
    }
}

impl fmt::Display for Folder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.length == 0 { ALL_FILES } else { self.path() };
        write!(f, "{}/{path}", self.first.skill().name())
    }
}
