//! What the command line may know of a skill, even in a tree that does not compile.

use crate::resolve::Skill;

/// A skill as it lies in its tree.
#[derive(Clone, Copy)]
pub struct Authored<'a>(pub(crate) &'a Skill);

impl<'a> Authored<'a> {
    /// The name under which it is served.
    #[inline]
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// Its name without any group.
    #[inline]
    pub fn bare_name(self) -> &'a str {
        self.0.bare_name()
    }

    /// Its folder in the tree.
    #[inline]
    pub fn folder(self) -> &'a str {
        &self.0.folder.path
    }

    /// That, and the folders of its identical copies.
    #[inline]
    pub fn folders(self) -> impl Iterator<Item = &'a str> {
        self.0.folders()
    }

    /// The groups that it is in.
    #[inline]
    pub fn groups(self) -> &'a [String] {
        &self.0.groups
    }

    /// The path of each file that ships, from its folder.
    #[inline]
    pub fn files(self) -> impl Iterator<Item = &'a str> {
        self.0.folder.files.iter().map(|file| file.path.as_str())
    }

    /// The same for each file or folder that does not.
    #[inline]
    pub fn left_out(self) -> &'a [String] {
        &self.0.folder.left_out
    }

    /// Whether `path` is a file or a folder that ships.
    #[inline]
    pub fn ships(self, path: &str) -> bool {
        self.0.ships(path)
    }

    /// The path and the text of each Markdown file, SKILL.md first.
    #[inline]
    pub fn documents(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let markdown = self.0.files.iter().filter(|file| file.is_markdown());
        markdown.filter_map(|file| Some((file.path.as_str(), file.text()?)))
    }

    /// The path in the tree of its file at `path`.
    #[inline]
    pub fn in_tree(self, path: &str) -> String {
        crate::paths::join(self.folder(), path)
    }
}
