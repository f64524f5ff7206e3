//! Trees as people write them, each with its right findings.
// Helpers that only the tests for Unix use.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

mod adoption;
mod field;
mod fixes;
mod frontmatter;
mod groups;
mod layout;
mod properties;
mod references;
mod registry;
mod routing;
mod settings;
mod stamp;
mod whole;

use std::fs;
use std::path::PathBuf;

use skills_compiler::{Finding, Source};

const ENTRY: &str = "demo/SKILL.md";

/// A SKILL.md whose line 4 starts `fields`.
fn entry(name: &str, fields: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Use for demos.\n{fields}metadata:\n  summary: Show it.\n---\n{body}"
    )
}

struct Tree(tempfile::TempDir);

impl Tree {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn demo() -> Self {
        Self::empty().skill("demo")
    }

    fn path(&self, path: &str) -> PathBuf {
        let path = self.0.path().join("tree").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn file(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    fn skill(self, folder: &str) -> Self {
        self.file(&format!("{folder}/SKILL.md"), entry(folder.rsplit('/').next().unwrap(), "", ""))
    }

    fn fields(self, fields: &str) -> Self {
        self.file(ENTRY, entry("demo", &format!("{fields}\n"), ""))
    }

    fn body(self, body: &str) -> Self {
        self.file(ENTRY, entry("demo", "", body))
    }

    fn edited(self, from: &str, to: &str) -> Self {
        self.file(ENTRY, entry("demo", "", "").replace(from, to))
    }

    fn settings(self, toml: &str) -> Self {
        self.file("skills.toml", toml)
    }

    #[cfg(unix)]
    fn link(self, path: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    fn sparse(self, path: &str, bytes: u64) -> Self {
        fs::File::create(self.path(path)).unwrap().set_len(bytes).unwrap();
        self
    }

    #[cfg(unix)]
    fn fifo(self, path: &str) -> Self {
        assert!(
            std::process::Command::new("mkfifo").arg(self.path(path)).status().unwrap().success()
        );
        self
    }

    fn source(&self) -> Source {
        Source::new(self.0.path().join("tree"))
    }

    fn findings(&self) -> Vec<Finding> {
        self.source().compile().findings().to_vec()
    }

    /// Holds the rules that fire, in order, and returns the findings as they are shown.
    #[track_caller]
    fn gives(&self, rules: &[&str]) -> String {
        let findings = self.findings();
        let shown: String = findings.iter().map(|finding| format!("{finding}\n")).collect();
        assert_eq!(
            findings.iter().map(|finding| finding.rule().id()).collect::<Vec<_>>(),
            rules,
            "{shown}"
        );
        shown
    }

    #[track_caller]
    fn says(&self, rule: &str, text: &str) {
        let shown = self.gives(&[rule]);
        assert!(shown.contains(text), "{shown}");
    }

    /// Every text of the tables.
    fn strings(&self) -> String {
        self.source().compile().into_tables().unwrap().strings
    }

    fn shipped(&self) -> Vec<String> {
        let files = self.source().compile().into_tables().unwrap().files;
        files
            .iter()
            .map(|(path, _)| {
                path.strip_prefix(self.source().root())
                    .unwrap()
                    .display()
                    .to_string()
                    .replace('\\', "/")
            })
            .collect()
    }
}
