//! Any Markdown leaves the frontmatter alone, each finding renders and points inside its file, and
//! fixes leave text.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use skills_compiler::Source;
use tempfile::TempDir;

static TREE: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a scratch folder"));

libfuzzer_sys::fuzz_target!(|markdown: &str| {
    let markdown = markdown.replace('\0', " ");
    let skill = TREE.path().join("a");
    let entry = format!("---\nname: a\ndescription: d\nmetadata: {{summary: s}}\n---\n{markdown}");
    fs::create_dir_all(skill.join("r")).expect("a folder");
    fs::write(skill.join("SKILL.md"), &entry).expect("a file");
    fs::write(skill.join("r/b.md"), &markdown).expect("a file");
    let source = Source::new(TREE.path());
    for finding in source.compile().findings() {
        assert!(finding.can_be_lowered(), "{finding}");
        let text = if finding.path() == "a/SKILL.md" { &entry } else { &markdown };
        assert!(finding.line().is_none_or(|line| line <= text.lines().count()));
        assert!(finding.to_string().contains("help"));
    }
    assert!(source.mend().iter().all(|file| str::from_utf8(file.after()).is_ok()));
});
