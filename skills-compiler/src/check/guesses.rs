//! Every guess, from the words around a path, that a skill need not ship it. Each can hide a real
//! fault, so it reads only the words next to the path.

use std::ops::Range;

use crate::parse::markdown;
use crate::paths;
use crate::resolve::Skill;

const INTRODUCTIONS: [&str; 7] =
    ["e.g", "for example", "for instance", "such as", "example:", "examples:", "hypothetical"];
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
    let sentence = before.replace("e.g.", "e.g").rsplit(". ").next().unwrap_or_default().to_owned();
    let is_shown = INTRODUCTIONS.iter().any(|words| sentence.contains(words))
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

/// A name that stands for any file, such as `foo.py`, `my_tool.py` or `script_name.py`.
pub(super) fn is_placeholder(path: &str) -> bool {
    const STARTS: [&str; 6] = ["foo", "xxx", "xx", "my", "your", "some"];
    const EMPTY_WORDS: [&str; 7] = ["bar", "example", "name", "file", "filename", "script", "path"];
    let name = paths::file_name(path).to_lowercase();
    let mut words = name.split('.').next().unwrap_or_default().split(['-', '_']);
    words.clone().next().is_some_and(|word| STARTS.contains(&word))
        || words.all(|word| EMPTY_WORDS.contains(&word))
        || name.contains("yyyy")
}

/// The end of the line before `at`, in lower case and without the marks that open a path.
fn words_before(text: &str, at: usize) -> String {
    let start = skills_core::floor_boundary(text.as_bytes(), at.saturating_sub(60));
    let line = text[start..at].rsplit('\n').next().unwrap_or_default();
    line.trim_end_matches("./").trim_end_matches(['`', '"', '\'', '*', ' ']).to_lowercase()
}

/// Whether the text only looks whether the file at `span` is there.
pub(super) fn is_tentative(text: &str, span: &Range<usize>) -> bool {
    const TESTS: [&str; 6] = ["-f", "-e", "-d", "-x", "ls", "contains"];
    const CONDITIONS: [&str; 6] =
        ["exists", "does not exist", "doesn't exist", "is present", "(if present)", "if it exists"];
    let before = words_before(text, span.start);
    let mut words = before.rsplit([' ', '`', '(']);
    let is_tested = words.next().is_some_and(|word| {
        TESTS.contains(&word)
            && (!word.starts_with('-')
                || words.next().is_some_and(|test| ["test", "[", "[[", "!"].contains(&test)))
    });
    let after = text[span.end..].trim_start_matches(['`', '"', '*', ',', ' ']);
    is_tested || CONDITIONS.iter().any(|words| after.starts_with(words))
}

/// Whether the skill has the reader make this file, so that it need not ship.
pub(super) fn is_made_here(skill: &Skill, path: &str) -> bool {
    const VERBS: [&str; 15] = [
        "create",
        "creates",
        "generate",
        "generates",
        "write",
        "writes",
        "save",
        "saves",
        "saved",
        "add",
        "touch",
        "tee",
        ">",
        ">>",
        "-o",
    ];
    const FILLERS: [&str; 15] = [
        "a", "an", "the", "new", "file", "script", "it", "this", "as", "to", "at", "in", "into",
        "called", "named",
    ];
    const CHINESE_VERBS: [&str; 7] = ["生成", "创建", "保存到", "保存为", "保存至", "保存", "写入"];
    let text = skill.entry().text;
    let is_making = |(at, _): (usize, &str)| {
        let before = words_before(text, at);
        let last = before
            .rsplit([' ', '*', '`', ':'])
            .find(|word| !word.is_empty() && !FILLERS.contains(word));
        let is_quote = before.trim_start() == ">";
        // A comment that opens a listing names the file that is shown.
        let ends_line =
            text[at + path.len()..].lines().next().is_none_or(|rest| rest.trim().is_empty());
        let is_title = ["#", "//"].contains(&before.trim_start())
            && ends_line
            && markdown::is_in_block(&skill.outline.blocks, at);
        is_title
            || (!is_quote && last.is_some_and(|word| VERBS.contains(&word)))
            || CHINESE_VERBS.iter().any(|verb| before.ends_with(verb))
    };
    text.match_indices(path).take(20).any(is_making)
        || (path.starts_with("scripts/") && text.contains("opy scripts into the project"))
}

/// Whether a command such as `ID={id} python scripts/deploy.py` only shows how to set a variable: it
/// has no arguments, and its script is named nowhere else.
pub(super) fn shows_a_form(text: &str, span: &Range<usize>) -> bool {
    let before = words_before(text, span.start);
    let has_arguments = !text[span.end..].lines().next().unwrap_or_default().trim().is_empty();
    (before.contains("={") || before.contains("=<"))
        && !has_arguments
        && text.matches(&text[span.clone()]).count() == 1
}
