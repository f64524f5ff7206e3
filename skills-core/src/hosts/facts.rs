//! What can be known of a host.

use crate::{Limits, Size};

/// A program, or an upload route, that takes skills.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    /// Its name in `hosts` and `--agent`.
    pub id: &'static str,
    /// Other names that `--agent` takes.
    pub aliases: &'static [&'static str],
    /// Its makers' name for it.
    pub title: &'static str,
    /// What it does to an MCP server, where that was measured.
    pub mcp: Option<Mcp>,
    /// Where it looks for installed skills.
    pub folders: Option<Folders>,
    /// How it lists installed skills to its model, where that was measured.
    pub listing: Option<Listing>,
    /// What it skips, refuses or rewrites in an installed or uploaded skill.
    pub limits: &'static [Limit],
}

/// What a host's model gets from an MCP server.
#[derive(Clone, Copy, Debug)]
pub struct Mcp {
    /// The version that was measured.
    pub version: &'static str,
    /// Its `clientInfo.name`.
    pub client: &'static str,
    /// How much of a tool's description is in the first request.
    pub description: Shown,
    /// How much of the server's instructions is in the first request.
    pub instructions: Shown,
    /// The largest tool result that reaches the model whole.
    pub result: Limits,
    /// What it does with a prompt.
    pub prompts: Prompts,
}

/// What a host does with a server's prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompts {
    /// Nothing is known to be lost or changed.
    AsSent,
    /// It drops what the user typed unless an argument is required. That argument may be empty.
    NeedsRequiredArgument,
    /// It replaces `$2` and the like in the text, and runs what follows `!` in backticks.
    Template,
}

/// How much of a text is in the model's first request. Lengths are in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// All of it.
    Whole,
    /// Its start.
    UpTo(usize),
    /// Its start, if the tool asks not to be deferred.
    IfAsked(usize),
    /// The start of its first line.
    FirstLine(usize),
    /// None of it.
    Never,
}

/// How a host shortens its list of installed skills, which it sorts by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// It describes every skill.
    Whole,
    /// It names every skill, then adds each description that still fits.
    FirstFit {
        /// The columns of a terminal that the list may take, beside the host's own skills.
        columns: usize,
        /// The characters that it keeps of `description` and `when_to_use` together.
        longest: usize,
    },
    /// It describes skills in XML until one does not fit, then names the rest while they fit.
    UntilFull {
        /// The UTF-16 units that described skills may take.
        units: usize,
        /// What the markup around each skill takes of them.
        markup: usize,
        /// The units that the other names may take.
        names: usize,
    },
    /// It gives a name and a path, never a description.
    NamesOnly {
        /// The tokens, of four bytes each, that the list may take.
        tokens: usize,
        /// The bytes of a line beside the name, which it has twice.
        markup: usize,
    },
}

/// The parents of a host's `skills` folders.
#[derive(Clone, Copy, Debug)]
pub struct Folders {
    /// In a project.
    pub project: &'static str,
    /// In the user's home.
    pub home: &'static str,
    /// A variable that moves `home`, and the folder below its value.
    pub variable: Option<(&'static str, &'static str)>,
    /// The folder in the user's home that shows that the host is in use, where `home` does not.
    pub sign: Option<&'static str>,
    /// A variable that moves `sign`, and the folder below its value.
    pub sign_variable: Option<(&'static str, &'static str)>,
    /// It also reads `skills` in `sign`, where programs have installed.
    pub reads_sign: bool,
}

impl Folders {
    /// Those of a host that no variable moves.
    pub const fn new(project: &'static str, home: &'static str) -> Self {
        Self { project, home, variable: None, sign: None, sign_variable: None, reads_sign: false }
    }

    pub(super) const fn moved_by(self, variable: &'static str, below: &'static str) -> Self {
        Self { variable: Some((variable, below)), ..self }
    }

    pub(super) const fn found_by(self, sign: &'static str) -> Self {
        Self { sign: Some(sign), ..self }
    }

    pub(super) const fn found_through(self, variable: &'static str, below: &'static str) -> Self {
        Self { sign_variable: Some((variable, below)), ..self }
    }

    pub(super) const fn which_it_reads(self) -> Self {
        Self { reads_sign: true, ..self }
    }
}

/// One thing that a host does not take as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// It skips a skill of this name.
    SkipsName(&'static str),
    /// It puts a skill's arguments in the place of `$2` and the like.
    ReplacesNumberedArguments,
    /// It lists a skill despite `disable-model-invocation`, unless this file of the skill says so.
    ListsManualSkills(Option<&'static str>),
    /// It refuses a name that holds this word.
    ReservedWord(&'static str),
    /// It refuses frontmatter keys beyond the specification's.
    SpecifiedKeysOnly,
    /// It refuses an XML tag in the description.
    NoTags,
    /// It refuses a second SKILL.md in a skill.
    OneEntry,
    /// It logs an error for a SKILL.md inside a skill that has no frontmatter.
    LoadsInnerSkills,
    /// The most bytes that it gives of a SKILL.md which the user invokes, if the plugin has an Agent Plugins manifest.
    InvokedInPortablePlugin(usize),
    /// The most skills.
    Skills(usize),
    /// The most files in a skill.
    Files(usize),
    /// The most bytes in a skill.
    SkillBytes(usize),
    /// The most bytes in SKILL.md.
    EntryBytes(usize),
    /// The most bytes in any other file.
    FileBytes(usize),
    /// The most of an installed SKILL.md that its own tool gives the model.
    EntryRead(Limits),
    /// The most of any other installed file that one call of its own tool gives the model.
    FileRead(Limits),
    /// The most characters that the same tool gives of one line.
    LineRead(usize),
}

/// How much of the instructions' first line the tightest host shows.
pub const FIRST_LINE: usize = 250;
/// The size of result that Claude Code is asked to take whole.
pub const LARGE_RESULT: usize = 200_000;

impl Limit {
    /// If the host would not give its model all of this installed file at once: how much it gives,
    /// how much there is, and of what.
    pub fn cut(self, path: &str, text: &str) -> Option<(usize, usize, &'static str)> {
        let is_entry = path == crate::ENTRY;
        // Scripts are run and assets are copied, so only these are read.
        let is_reference = !is_entry && (path.ends_with(".md") || path.starts_with("references/"));
        let over = |most: usize, has: usize, unit| (has > most).then_some((most, has, unit));
        let within = |limits: Limits| {
            over(limits.bytes, text.len(), "bytes").or_else(|| {
                let may_be_over = text.len() > limits.lines;
                over(limits.lines, if may_be_over { text.lines().count() } else { 0 }, "lines")
            })
        };
        match self {
            Self::EntryRead(limits) if is_entry => within(limits),
            Self::FileRead(limits) if is_reference => within(limits),
            Self::LineRead(most) if is_reference => {
                let long = text.lines().filter(|line| line.len() > most);
                over(most, long.map(|line| Size::of(line).units).max()?, "characters of a line")
            }
            _ => None,
        }
    }
}

impl Mcp {
    /// The size of a page: a twentieth under the limit, for what the host wraps around a result.
    pub fn page(&self) -> Limits {
        self.result.map(|limit| if limit == usize::MAX { limit } else { limit - limit / 20 })
    }
}
