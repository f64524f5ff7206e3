//! Tells a path that a tutorial shows as an example from one that the agent must read.

use crate::parse::markdown;
use crate::paths;
use crate::resolve::Skill;

const INTRODUCTIONS: [&str; 7] =
    ["e.g.", "for example", "for instance", "such as", "example:", "examples:", "hypothetical"];
/// What is said of a file that nobody has written.
const WISHES: [&str; 3] = ["would be helpful", "would be useful", "would help"];

/// A skill about writing skills names the files of skills that do not exist.
fn teaches_skills(skill: &Skill) -> bool {
    let has = |stems: &[&str]| {
        skill.bare_name().split('-').any(|word| stems.iter().any(|stem| word.starts_with(stem)))
    };
    has(&["skill"]) && has(&["creat", "develop", "writ", "author", "build"])
}

/// For `path` in inline code at `at` in SKILL.md.
pub(super) fn is_inline_example(skill: &Skill, path: &str, at: usize) -> bool {
    let text = skill.entry().text;
    let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let plain = |text: &str| text.to_lowercase().replace('*', "");
    let before = plain(&text[start..at]);
    let after = plain(text[at..].lines().next().unwrap_or_default());
    // "Examples: see `references/examples.md`" points at a real file.
    let is_pointer = ["see ", "read ", "load ", "run "].iter().any(|verb| before.contains(verb))
        || ["example", "sample"].iter().any(|word| paths::file_name(path).contains(word));
    let is_shown = INTRODUCTIONS.iter().any(|words| before.contains(words))
        || WISHES
            .iter()
            .any(|words| after.split(". ").next().is_some_and(|end| end.contains(words)));
    !is_pointer && (is_shown || teaches_skills(skill))
}

/// Whether `at` in SKILL.md lies in a code block that shows another file, such as JSON or Markdown.
pub(super) fn is_in_shown_file(skill: &Skill, at: usize) -> bool {
    markdown::block_at(&skill.outline.blocks, at).is_some_and(|block| {
        let fence = skill.entry().text[block.clone()].lines().next().unwrap_or_default().trim();
        let language = fence.trim_start_matches(['`', '~']);
        language.len() < fence.len() && !skills_core::shell::is_shell(language.trim())
    })
}
