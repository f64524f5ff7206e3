//! What `index` keeps in a Markdown file: routing lines for an agent, or a table of links for people.

pub(crate) mod block;

use std::path::Path;

use skills_core::routing::{self, Entry, Space, Step};
use skills_core::wording::{READ_TOOL, SEARCH_TOOL};
use skills_core::{ENTRY, Limits};
use skills_runtime::__private::routing_entries;
use skills_runtime::{Catalog, Skill};

use crate::Result;

/// Codex reads no more than this of a project's AGENTS.md.
pub(crate) const CODEX_READS: usize = 32 << 10;
/// Half of that, which leaves the rest to the project's own instructions.
pub(crate) const DEFAULT_BYTES: usize = CODEX_READS / 2;

/// Claude Code and Gemini CLI take `@path` in these files for a file to import.
fn as_text(text: &str) -> String {
    crate::markdown::as_text(text).replace('@', r"\@")
}

/// As much about each skill as fits in `most` bytes, after a paragraph on how to read one. Also the
/// fewest bytes that hold a line for each skill.
pub(crate) fn routing_lines(catalog: &Catalog, most: usize) -> (Step, String, usize) {
    // A model reads these unrendered, and after a skill's name `#` is no markup.
    let summaries: Vec<_> =
        routing_entries(catalog).map(|entry| as_text(entry.summary).replace(r"\#", "#")).collect();
    let entries: Vec<_> = routing_entries(catalog)
        .zip(&summaries)
        .map(|(entry, summary)| Entry { summary, ..entry })
        .collect();
    let prefix = catalog.tool_prefix();
    let how = format!(
        "To read a skill, pass its name to the `{prefix}{READ_TOOL}` tool. If you have no such tool, \
         the skills are installed: load it as you do your other skills, or open `<name>/{ENTRY}` in \
         your skills folder."
    );
    let listed = format!(
        "Before you start a task that matches a line below, read that skill and follow it. {how}\n"
    );
    let find = match catalog.is_searched() {
        true => format!("call `{prefix}{SEARCH_TOOL}`, or look through your skills folder"),
        false => {
            format!("look through the description of `{prefix}{READ_TOOL}`, or your skills folder")
        }
    };
    let named = format!(
        "Before you start a task, read and follow the skill for it. To find one, {find}. {how}\n\n\
         Catalog {} has {}",
        as_text(catalog.name()),
        skills_core::layout::count(entries.len(), "skill")
    );
    let limits = Limits { bytes: most, ..Limits::NONE };
    let space = Space { lines: limits.after(&listed), names: most.saturating_sub(named.len()) };
    let shortest = entries.iter().map(|entry| entry.line_size(routing::SHORTEST_SUMMARY).bytes);
    let for_lines = listed.len() + shortest.sum::<usize>();
    match routing::list(&entries, space) {
        (Step::Lines, list) => (Step::Lines, listed + &list, for_lines),
        (step, list) => (step, named + &list, for_lines),
    }
}

/// A row for each skill of the tree at `root`, with a link that works from `file`.
pub(crate) fn table(catalog: &Catalog, root: &Path, file: &Path) -> Result<String> {
    let folder = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned()));
    let from = skills_disk::resolve(&folder.unwrap_or(".".into()))?;
    let root = skills_disk::resolve(root)?;
    let shared = from.iter().zip(&root).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(shared).map(|_| "..".into());
    let way: Vec<_> =
        up.chain(root.iter().skip(shared).map(|part| part.to_string_lossy())).collect();
    let row = |skill: Skill| {
        let parts = way.iter().map(AsRef::as_ref).chain(skill.folder().split('/')).chain([ENTRY]);
        let link = parts.filter(|part| !part.is_empty()).map(crate::address::encode_path);
        let summary =
            if skill.summary().is_empty() { skill.description() } else { skill.summary() };
        format!(
            "\n| [{}]({}) | {} |",
            skill.name(),
            Vec::from_iter(link).join("/"),
            as_text(summary)
        )
    };
    Ok("| Skill | Summary |\n| --- | --- |".to_owned()
        + &String::from_iter(catalog.skills().map(row)))
}
