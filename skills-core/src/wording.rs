//! Our own words in what an agent reads. They count against users' budgets, so they may shrink
//! but never grow: docs/settings.md states the ceilings and a test holds them.

use crate::{Size, Text};

/// The name of the tool that reads.
pub const READ_TOOL: &str = "read_skill";
/// The one argument of [`READ_TOOL`].
pub const READ_ARGUMENT: &str = "skill_name";
/// The name of the tool that searches.
pub const SEARCH_TOOL: &str = "search_skills";
/// How many skills a search returns unless asked for more.
pub const DEFAULT_SEARCH_LIMIT: usize = 10;
/// The most skills that one search returns.
pub const MAX_SEARCH_LIMIT: usize = 100;

/// Opens the instructions, before any of the user's own.
pub const INSTRUCTIONS: &str =
    "Before you start a task, check whether the read_skill tool has a skill for it.";
/// Stands between the parts of an answer or of the instructions.
pub const BREAK: &str = "\n\n";
/// Opens the list of a skill's other files.
pub const FOOTER: &str = "To read a file of this skill, pass its path to read_skill:";

macro_rules! hints {
    () => {
        r#""annotations":{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}}"#
    };
}

/// The definition of [`SEARCH_TOOL`], as compact JSON.
pub const SEARCH_TOOL_JSON: &str = concat!(
    r#"{"name":"search_skills","title":"Search skills","#,
    r#""description":"Find the skills for a task. Returns names and summaries, best first; pass a name to read_skill.","#,
    r#""inputSchema":{"type":"object","properties":{"#,
    r#""query":{"type":"string","description":"A few words about the task. Empty lists every skill."},"#,
    r#""limit":{"type":"integer","minimum":1,"maximum":100,"default":10},"#,
    r#""offset":{"type":"integer","minimum":0,"description":"How many results to skip."}},"#,
    r#""required":["query"]},"#,
    hints!()
);

/// The settings that shape what a catalog shows in `tools/list`.
#[derive(Clone, Copy, Debug)]
pub struct Menu<'a> {
    /// The catalog's name.
    pub name: &'a str,
    /// The first sentence, or empty for ours.
    pub intro: &'a str,
    /// What every URI starts with. It holds nothing that JSON escapes.
    pub uri_prefix: &'a str,
    /// Whether agents search for skills instead of reading a list.
    pub searched: bool,
}

impl Menu<'_> {
    /// Writes the description up to the first routing line.
    pub const fn open(&self, text: &mut Text) {
        text.push(if self.intro.is_empty() {
            "Read a skill: instructions for one kind of task."
        } else {
            self.intro
        });
        if self.searched {
            text.push(" Before you start a task, call search_skills to look it up in the ");
            text.push(self.name).push(" catalog, then read the best match and follow it.");
        } else {
            text.push(" Before you start a task that matches a line below, read that skill and follow it.");
            text.push("\n\nCatalog ").push(self.name).push(":");
        }
    }

    /// Writes one routing line, if this menu lists any.
    pub const fn line(&self, text: &mut Text, name: &str, summary: &str) {
        if !self.searched {
            text.push("\n- ").push(name).push(": ").push(summary);
        }
    }

    /// Writes the description after the last routing line.
    pub const fn close(&self, text: &mut Text) {
        text.push("\n\nPass <name> for a skill, or <name>/<path> for a file that it lists.");
    }

    /// What one routing line adds to the description.
    pub const fn line_size(&self, name: &str, summary: &str) -> Size {
        let mut text = Text::new(&mut []);
        self.line(&mut text, name, summary);
        text.size()
    }

    /// Writes the definition of [`READ_TOOL`] as compact JSON, with an empty description.
    pub const fn read_tool_json(&self, text: &mut Text) {
        text.push(r#"{"name":"read_skill","title":"Read a skill","description":"","#);
        text.push(r#""inputSchema":{"type":"object","properties":{"skill_name":{"type":"string","#);
        text.push(r#""description":"A skill's name, <name>/<path>, or the URI "#)
            .push(self.uri_prefix);
        text.push(r#"<name>/<path>."}},"required":["skill_name"]},"#).push(hints!());
    }

    /// The bytes that these tools add to `tools/list`, each with the comma that joins it.
    pub const fn surface(&self, description: Size) -> usize {
        let mut read_tool = Text::new(&mut []);
        self.read_tool_json(&mut read_tool);
        let search_tool = if self.searched { SEARCH_TOOL_JSON.len() + 1 } else { 0 };
        read_tool.size().bytes + description.json_bytes + 1 + search_tool
    }
}
