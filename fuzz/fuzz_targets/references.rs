//! Any Markdown leaves the frontmatter alone, each finding renders and points inside its file, and
//! fixes leave text.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use skills_compiler::{Rule, Source};
use tempfile::TempDir;

/// The rules that the text of a file can break.
const OF_CONTENTS: [Rule; 9] = [
    Rule::BrokenLink,
    Rule::MissingFile,
    Rule::Portability,
    Rule::DeadPath,
    Rule::OutsidePath,
    Rule::HiddenText,
    Rule::DamagedFile,
    Rule::BrokenScript,
    Rule::StrayFile,
];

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
        assert!(OF_CONTENTS.contains(&finding.rule()), "{finding}");
        let text = if finding.path() == "a/SKILL.md" { &entry } else { &markdown };
        assert!(finding.line().is_none_or(|line| line <= text.lines().count()));
        assert!(finding.to_string().contains("help"));
    }
    assert!(source.fixed_files().iter().all(|file| str::from_utf8(file.after()).is_ok()));
});
