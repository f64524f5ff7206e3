//! The edits that fix a finding.

use std::ops::Range;

/// What fixes a [`Finding`](crate::Finding), in the file that it points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub(crate) edits: Vec<Edit>,
    pub(crate) sets_executable: bool,
    /// It is the one right answer, and hosts act on the skill as its author meant.
    pub(crate) is_safe: bool,
}

/// A text to put in the place of some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Fix {
    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            edits: vec![Edit { range, text: text.into() }],
            sets_executable: false,
            is_safe: true,
        }
    }

    pub(crate) fn safe_if(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }

    /// Its edits, in order and apart from each other.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Whether the file gets an executable bit.
    pub fn sets_executable(&self) -> bool {
        self.sets_executable
    }
}

impl Edit {
    /// The bytes to replace.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// What takes their place.
    pub fn text(&self) -> &str {
        &self.text
    }
}
