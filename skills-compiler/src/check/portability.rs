//! Files that work here, but not on another disk or through another tool.

use std::collections::HashMap;

use skills_core::sort;

use crate::finding::Place;
use crate::parse::File;
use crate::walk::Folder;
use crate::{Finding, Rule, paths};

pub(super) fn check(folder: &Folder, files: &[File], findings: &mut Vec<Finding>) {
    let mut report = |path: &str, subjects: &[&str], message: &str, help: &str| {
        findings.push(
            Finding::new(
                Rule::Portability,
                Place::path(&paths::join(&folder.path, path)),
                message,
                help,
            )
            .about(subjects),
        );
    };
    let entries =
        sort::distinct(folder.files.iter().flat_map(|file| paths::prefixes(&file.path)).collect());
    let mut by_lower_case = HashMap::new();
    for path in entries {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        if let Some(other) = by_lower_case.insert((parent, name.to_lowercase()), name) {
            report(
                path,
                &[name, other],
                &format!("`{name}` and `{other}` are one name on macOS and Windows"),
                "rename one of them",
            );
        }
        if windows_refuses(name) {
            report(path, &[name], &format!("Windows refuses the name `{name}`"), WINDOWS_HELP);
        }
        match name {
            "Cargo.toml" if parent.is_empty() => report(
                path,
                &["cargo package"],
                "SKILL.md lies beside a Cargo.toml, so the whole program would ship as this skill",
                "embed just the skill with `include_skill!`, or name the program's files in `exclude`",
            ),
            "Cargo.toml" => report(
                path,
                &["cargo package"],
                "`cargo package` drops any folder that holds a Cargo.toml",
                "rename it, such as to `Cargo.toml.txt`",
            ),
            "metadata.json" => report(
                path,
                &["npx skills add"],
                "`npx skills add` drops any file called metadata.json",
                "rename it",
            ),
            _ => {}
        }
    }
    if is_device(&folder.name) {
        report(
            skills_core::ENTRY,
            &[&folder.name],
            &format!("Windows refuses the folder name `{}`", folder.name),
            WINDOWS_HELP,
        );
    }
    for file in files
        .iter()
        .filter(|file| file.bytes().starts_with(b"version https://git-lfs.github.com/spec/"))
    {
        report(
            &file.path,
            &[],
            "this is a Git LFS pointer, not the file itself",
            "run `git lfs pull`, or keep the file out of LFS",
        );
    }
}

const WINDOWS_HELP: &str =
    r#"avoid <>:"|?*, a final dot or space, and device names such as `con` and `aux`"#;

fn windows_refuses(name: &str) -> bool {
    name.contains(['<', '>', ':', '"', '|', '?', '*'])
        || name.ends_with(['.', ' '])
        || is_device(name)
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}
