//! The format of a compiled tree.
//!
//! `cells` is a run of 8-byte cells: the [`TreeCell`]s, a row of [`SkillCell`]s for each skill, and
//! a row of [`FileCell`]s for each file. A cell is a start and an end in `strings`, or a little-endian
//! number; in each row the first kind comes first. Offsets need no relocation when the program loads, and reach rustc as one token.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};

use crate::description::{Description, Routing};
use crate::routing::{Entry, Step};
use crate::wording::Wording;
use crate::{Budget, Size};

/// A cell that a tree has once.
#[derive(Clone, Copy, Debug)]
pub enum TreeCell {
    /// Text: the catalog's name.
    Name,
    /// Text: the version that the tree sets or stamps, or empty.
    Version,
    /// Text: the `intro` setting.
    Intro,
    /// Text: the `uri_prefix` setting.
    UriPrefix,
    /// List: the groups that have skills.
    Groups,
    /// Text: the description of `read_skill`.
    Description,
    /// Text: our instructions followed by the user's.
    Instructions,
    /// Text: the `instructions` setting.
    OwnInstructions,
    /// Text: what the tools' names start with, its `_` included.
    ToolPrefix,
    /// List: the commonest words in the skills' names.
    Topics,
    /// Text: `source` in index.json if the tree is a pack, or else empty.
    PackSource,
    /// List: the groups that were packed, if the tree is a pack of only some.
    PackGroups,
    /// Number: the [`Routing`].
    Routing,
    /// Number: the [`Step`] of the description.
    Step,
    /// Number: `budgets.footer`, or 0.
    FooterLimit,
    /// Number: `page_bytes`, or 0.
    PageBytes,
    /// Flag: `stamp` wrote the version into the skills.
    IsStamped,
    /// Flag: `always_load`.
    AlwaysLoad,
    /// Number: how long caches may keep a result.
    TtlMs,
    /// Flag: `scope = "public"`.
    PublicCache,
    /// Number: the skill rows.
    Skills,
    /// Number: the file rows that belong to skills. The rest are the shared Python package.
    ServedFiles,
    /// Number: a bit for each [`Budget`] whose rule is denied.
    DeniedBudgets,
    /// Number: the first of the limits, one for each [`Budget`].
    Limits,
}

/// A cell of a skill's row. A list is its items, each followed by a line break.
#[derive(Clone, Copy, Debug)]
pub enum SkillCell {
    /// Text: the name that is served, which is `group:name` for a namesake.
    Name,
    /// Text: its home group, or empty.
    Home,
    /// List: the folders of the identical copies that it stands for.
    Copies,
    /// List: its groups.
    Groups,
    /// Text: the routing line.
    Summary,
    /// List: the paths in its footer if that is folded, else empty.
    Footer,
    /// Text: the frontmatter description.
    Description,
    /// Text: the frontmatter as JSON.
    Frontmatter,
    /// Text: the folder, relative to the tree.
    Folder,
    /// Text: the folder's own name.
    FolderName,
    /// List: the headings of SKILL.md.
    Headings,
    /// Text: `when_to_use`, or empty.
    WhenToUse,
    /// List: the skills that it refers to.
    Siblings,
    /// List: `runtime_requirements`.
    Requirements,
    /// Text: `version`, or empty.
    Version,
    /// Text: `parameters` as JSON, or empty.
    Parameters,
    /// Flag: `summary_fallback` made that line.
    IsFallback,
    /// Flag: its whole tree has another skill of its bare name, whether or not this view has.
    HasNamesake,
    /// Flag: it is an MCP prompt.
    Prompted,
    /// Flag: the model may pick it.
    Routed,
    /// Number: the row of its SKILL.md.
    FirstFile,
    /// Number: its file rows.
    Files,
    /// Flag: `requires_venv`.
    RequiresVenv,
    /// Number: `execution_timeout` in milliseconds, or 0.
    TimeoutMs,
    /// Number: `estimated_tokens`, given or computed.
    EstimatedTokens,
}

/// A cell of a file's row.
#[derive(Clone, Copy, Debug)]
pub enum FileCell {
    /// Text: the path within its skill.
    Path,
    /// Text: the encoded URI.
    Uri,
    /// Text: the media type.
    MediaType,
    /// Text: the SHA-256 digest in hex.
    Sha256,
    /// Flag: it is UTF-8 text.
    IsText,
    /// Number: its [`FileKind`](crate::FileKind).
    Kind,
    /// Flag: it has an executable bit.
    Executable,
}

pub(crate) const TREE_CELLS: usize = TreeCell::Limits as usize + Budget::ALL.len();
pub(crate) const SKILL_CELLS: usize = SkillCell::EstimatedTokens as usize + 1;
pub(crate) const FILE_CELLS: usize = FileCell::Executable as usize + 1;

/// The position of a cell.
#[derive(Clone, Copy, Debug)]
pub struct At(pub usize);

impl At {
    /// A cell of the tree.
    pub const fn tree(cell: TreeCell) -> Self {
        Self(cell as usize)
    }

    /// The limit of a budget.
    pub const fn limit(budget: Budget) -> Self {
        Self(TreeCell::Limits as usize + budget as usize)
    }

    /// A cell of skill `row`.
    pub const fn skill(row: usize, cell: SkillCell) -> Self {
        Self(TREE_CELLS + row * SKILL_CELLS + cell as usize)
    }

    /// A cell of file `row`, in a tree of so many `skills`.
    pub const fn file(skills: usize, row: usize, cell: FileCell) -> Self {
        Self(TREE_CELLS + skills * SKILL_CELLS + row * FILE_CELLS + cell as usize)
    }
}

/// One compiled tree.
pub enum Tree<'a> {
    /// Built into the program.
    Embedded {
        /// All text but the files' own.
        strings: &'static str,
        /// The cells.
        cells: &'static [u8],
        /// The bytes of each file row.
        contents: &'a [&'a [u8]],
        /// The crate that embeds it, and its folder there.
        origin: &'static str,
        /// The version of that crate.
        version: &'static str,
    },
    /// Compiled at run time, and freed when dropped.
    #[cfg(feature = "alloc")]
    Owned {
        /// All text but the files' own.
        strings: String,
        /// The cells.
        cells: Vec<u8>,
        /// The bytes of each file row, which other trees may share.
        contents: Vec<&'a [u8]>,
    },
}

impl Tree<'_> {
    /// The strings and the cells, which together identify the tree.
    pub const fn tables(&self) -> (&str, &[u8]) {
        match self {
            Self::Embedded { strings, cells, .. } => (strings, cells),
            #[cfg(feature = "alloc")]
            Self::Owned { strings, cells, .. } => (strings.as_str(), cells.as_slice()),
        }
    }

    /// Whether both have the same settings, skills and digests.
    pub const fn is(&self, other: &Tree) -> bool {
        let ((strings, mut cells), (other_strings, mut other_cells)) =
            (self.tables(), other.tables());
        if strings.len() != other_strings.len() || cells.len() != other_cells.len() {
            return false;
        }
        while let ([a, rest @ ..], [b, other_rest @ ..]) = (cells, other_cells)
            && *a == *b
        {
            (cells, other_cells) = (rest, other_rest);
        }
        cells.is_empty() && crate::compare(strings, other_strings).is_eq()
    }

    /// The bytes of a file row.
    pub const fn contents(&self, row: usize) -> &[u8] {
        match self {
            Self::Embedded { contents, .. } => contents[row],
            #[cfg(feature = "alloc")]
            Self::Owned { contents, .. } => contents.as_slice()[row],
        }
    }

    /// How many file rows it has.
    pub const fn files(&self) -> usize {
        (self.tables().1.len() / 8 - At::file(self.skills(), 0, FileCell::Path).0) / FILE_CELLS
    }

    /// The settings that shape its tools.
    pub const fn wording(&self) -> Wording<'_> {
        Wording {
            name: self.text(At::tree(TreeCell::Name)),
            intro: self.text(At::tree(TreeCell::Intro)),
            uri_prefix: self.text(At::tree(TreeCell::UriPrefix)),
            tool_prefix: self.text(At::tree(TreeCell::ToolPrefix)),
            step: Step::ALL[self.count(At::tree(TreeCell::Step))],
        }
    }

    /// Its `routing` setting.
    pub const fn routing(&self) -> Routing {
        Routing::ALL[self.count(At::tree(TreeCell::Routing))]
    }

    /// The description that its settings give to these skills.
    pub const fn description<'a>(&'a self, entries: &'a [Entry<'a>]) -> Description<'a> {
        let limits = Size {
            bytes: self.count(At::limit(Budget::DescriptionBytes)),
            units: self.count(At::limit(Budget::Description)),
            json_bytes: self.count(At::limit(Budget::Surface)),
        };
        Description { wording: self.wording(), routing: self.routing(), limits, entries }
    }

    /// The number in a cell.
    pub const fn number(&self, at: At) -> u64 {
        match self.tables().1.split_at(at.0 * 8).1.first_chunk() {
            Some(cell) => u64::from_le_bytes(*cell),
            None => 0,
        }
    }

    /// The count or row in a cell.
    pub const fn count(&self, at: At) -> usize {
        self.number(at) as usize
    }

    /// The flag in a cell.
    pub const fn flag(&self, at: At) -> bool {
        self.number(at) != 0
    }

    /// The text that a cell points at.
    pub const fn text(&self, at: At) -> &str {
        let span = self.number(at);
        self.tables().0.split_at(span as u32 as usize).0.split_at((span >> 32) as usize).1
    }

    /// The cell that points at `strings[start..end]`.
    pub const fn span(start: u32, end: u32) -> u64 {
        (start as u64) << 32 | end as u64
    }

    /// How many skills it has.
    pub const fn skills(&self) -> usize {
        self.count(At::tree(TreeCell::Skills))
    }
}
