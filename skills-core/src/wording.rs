//! Our own words in what an agent reads. They count against users' budgets, so they may shrink
//! but never grow: docs/settings.md states the ceilings and a test holds them.

use core::fmt;

use crate::routing::Step;
use crate::{Size, Text};

/// The name of the tool that reads, without any prefix.
pub const READ_TOOL: &str = "read_skill";
/// The one argument of [`READ_TOOL`].
pub const READ_ARGUMENT: &str = "skill_name";
/// The name of the tool that searches, without any prefix.
pub const SEARCH_TOOL: &str = "search_skills";
/// How many skills a search returns unless asked for more.
pub const DEFAULT_SEARCH_LIMIT: usize = 10;
/// The most skills that one search returns.
pub const MAX_SEARCH_LIMIT: usize = 100;

/// Stands between the parts of an answer or of the instructions.
pub const BREAK: &str = "\n\n";
/// Comes before the offset in a request for a further page.
pub const FROM: &str = "#from=";
/// Comes before that, and before the version of a file that may change between two pages.
pub const VERSION: &str = "#v=";
/// The least that a page must hold beside its header and its last line.
pub const LEAST_PAGE_TEXT: usize = 16;

/// What the footer of a skill with scripts adds, unless they were unpacked.
pub const SCRIPT_HINT: &str = "\n(Its scripts are not on your disk. To run one, read it and the files that it uses, and save them first.)";

/// After a skill's name and a slash, this asks for the list of all of its files.
pub const ALL_FILES: &str = "*";

/// The annotations of both tools, as JSON.
pub const HINTS: &str =
    r#"{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}"#;

/// One of our tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// [`READ_TOOL`].
    Read,
    /// [`SEARCH_TOOL`].
    Search,
}

impl Tool {
    /// Its name for people.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Read => "Read a skill",
            Self::Search => "Search skills",
        }
    }

    /// Its name without any prefix.
    pub const fn stem(self) -> &'static str {
        match self {
            Self::Read => READ_TOOL,
            Self::Search => SEARCH_TOOL,
        }
    }
}

/// What the first line of an answer says of its file.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    /// The skill's name.
    pub skill: &'a str,
    /// The file's path within it.
    pub path: &'a str,
    /// The file's size.
    pub bytes: usize,
    /// The file's URI.
    pub uri: &'a str,
}

/// Writes the text that agents read, from the settings that it depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wording<'a> {
    /// The catalog's name.
    pub name: &'a str,
    /// The first sentence, or empty for ours.
    pub intro: &'a str,
    /// What every URI starts with. It holds nothing that JSON escapes.
    pub uri_prefix: &'a str,
    /// What the tools' names start with. It holds nothing that JSON escapes.
    pub tool_prefix: &'a str,
    /// How much the description says of each skill.
    pub step: Step,
}

impl Wording<'_> {
    /// Whether agents search for skills, since the description has no summaries.
    pub const fn is_searched(&self) -> bool {
        !matches!(self.step, Step::Lines)
    }

    /// The tools on offer.
    pub const fn tools(&self) -> &'static [Tool] {
        if self.is_searched() { &[Tool::Read, Tool::Search] } else { &[Tool::Read] }
    }

    /// Writes a tool's full name.
    pub const fn tool_name(&self, text: &mut Text, tool: Tool) {
        text.push(self.tool_prefix).push(tool.stem());
    }

    /// Writes what opens the instructions, before any of the user's own.
    pub const fn open_instructions(&self, text: &mut Text) {
        self.tool_name(text.push("Before you start a task, check whether the "), Tool::Read);
        text.push(" tool has a skill for it.");
    }

    /// Writes the first line of an answer.
    pub fn header(
        &self,
        f: &mut dyn fmt::Write,
        Header { skill, path, bytes, uri }: Header,
    ) -> fmt::Result {
        write!(f, "[{}{READ_TOOL}: {skill} path={path} bytes={bytes} uri={uri}]", self.tool_prefix)
    }

    /// Writes what follows the header on a page that starts at `from`, in a file of so many `bytes`.
    pub fn page_notice(&self, f: &mut dyn fmt::Write, from: usize, bytes: usize) -> fmt::Result {
        match from {
            0 => write!(f, " [in pages: read on through all {bytes} bytes before you act]"),
            _ if from < bytes => write!(f, " [from byte {from}]"),
            _ => f.write_str(" [after its end]"),
        }
    }

    /// Writes what ends each page but the last.
    pub fn more(
        &self,
        f: &mut dyn fmt::Write,
        request: impl fmt::Display,
        from: usize,
    ) -> fmt::Result {
        write!(f, "{BREAK}[more: pass {request}{FROM}{from} to {}{READ_TOOL}]", self.tool_prefix)
    }

    /// Writes what opens the list of a skill's other files.
    pub fn open_footer(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        write!(
            f,
            "{BREAK}To read a file of this skill, pass its path to {}{READ_TOOL}:",
            self.tool_prefix
        )
    }

    /// Writes the description up to its list of so many `skills`.
    pub const fn open(&self, text: &mut Text, skills: usize) {
        let intro = if self.intro.is_empty() {
            "Read a skill: instructions for one kind of task."
        } else {
            self.intro
        };
        match self.step {
            Step::Lines => {
                text.push(intro).push(" Before you start a task that matches a line below, read that skill and follow it.");
                text.push("\n\nCatalog ").push(self.name).push(":");
            }
            Step::Search => {
                self.tool_name(
                    text.push(intro).push(" Before you start a task, call "),
                    Tool::Search,
                );
                text.push(" to look it up in the ");
                text.push(self.name).push(" catalog, then read the best match and follow it.");
            }
            // How to search comes first, where no host cuts it.
            Step::Names | Step::Families | Step::Count => {
                self.tool_name(text.push("Before you start a task, call "), Tool::Search);
                text.push(" to find a skill for it, then read that skill here and follow it.");
                text.push(if self.intro.is_empty() { "" } else { " " }).push(self.intro);
                text.push("\n\nCatalog ").push(self.name).push(" has ").number(skills);
                text.push(if skills == 1 { " skill" } else { " skills" });
            }
        }
    }

    /// Writes the description after its list.
    pub const fn close(&self, text: &mut Text) {
        text.push("\n\nPass <name> for a skill, or <name>/<path> for a file that it lists.");
    }

    /// Writes the description of [`SEARCH_TOOL`], which holds nothing that JSON escapes.
    pub const fn search_description(&self, text: &mut Text) {
        text.push(
            "Find the skills for a task. Returns names and summaries, best first; pass a name to ",
        );
        self.tool_name(text, Tool::Read);
        text.push(".");
    }

    /// Writes the JSON Schema of a tool's arguments.
    pub const fn input_schema(&self, text: &mut Text, tool: Tool) {
        text.push(r#"{"type":"object","properties":{"#);
        match tool {
            Tool::Read => text
                .push(r#""skill_name":{"type":"string","description":"A skill's name, <name>/<path>, or the URI "#)
                .push(self.uri_prefix)
                .push(r#"<name>/<path>."}},"required":["skill_name"]}"#),
            Tool::Search => text
                .push(r#""query":{"type":"string","description":"A few words about the task. Empty lists every skill."},"#)
                .push(r#""limit":{"type":"integer","minimum":1,"maximum":100,"default":10},"#)
                .push(r#""offset":{"type":"integer","minimum":0,"description":"How many results to skip."}},"#)
                .push(r#""required":["query"]}"#),
        };
    }

    /// The bytes that the tools add to `tools/list`, each with the comma that joins it. `_meta`
    /// reaches no model, and is not counted.
    pub const fn surface(&self, description: Size) -> usize {
        let mut text = Text::new(&mut []);
        let mut tools = self.tools();
        while let [tool, rest @ ..] = tools {
            self.tool_name(
                text.push(
                    r#",{"name":"","title":"","description":"","inputSchema":,"annotations":}"#,
                ),
                *tool,
            );
            self.input_schema(text.push(tool.title()).push(HINTS), *tool);
            tools = rest;
        }
        if self.is_searched() {
            self.search_description(&mut text);
        }
        text.size().bytes + description.json_bytes
    }
}
