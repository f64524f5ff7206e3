//! Any Markdown leaves the frontmatter alone, each finding renders and points inside its file, and
//! fixes leave text.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use skills_compiler::Source;
use tempfile::TempDir;

const FRONTMATTER: &str = "---\nname: a\ndescription: d\nmetadata: {summary: s}\n---\n";

static TREE: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a scratch folder"));

libfuzzer_sys::fuzz_target!(|markdown: &str| {
    let markdown = markdown.replace('\0', " ");
    let skill = TREE.path().join("a");
    let entry = format!("{FRONTMATTER}{markdown}");
    fs::create_dir_all(skill.join("r")).expect("a folder");
    fs::write(skill.join("SKILL.md"), &entry).expect("a file");
    fs::write(skill.join("r/b.md"), &markdown).expect("a file");
    let source = Source::new(TREE.path());
    for finding in source.compile().findings() {
        let is_entry = finding.path() == "a/SKILL.md";
        let before = if is_entry { FRONTMATTER.lines().count() } else { 0 };
        let body = before + 1..=before + markdown.lines().count();
        assert!(finding.line().is_none_or(|line| body.contains(&line)), "{finding}");
        assert!(finding.to_string().contains("help"));
    }
    assert!(source.fixed_files().iter().all(|file| str::from_utf8(file.after()).is_ok()));
});
