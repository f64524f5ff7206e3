//! `broken-script`

use crate::finding::{Document, Finding};
use crate::fix::{Edit, Fix};
use crate::parse::File;
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;

pub(super) fn check(skill: &Skill, file: &File, findings: &mut Vec<Finding>) {
    // `#![` opens an attribute in Rust.
    let Some(text) = file.text().filter(|text| text.starts_with("#!") && !text.starts_with("#!["))
    else {
        return;
    };
    let path = paths::join(&skill.folder.path, &file.path);
    let shebang = text.split('\n').next().unwrap_or_default();
    let place = || Document::new(&path, text).at(&(0..shebang.len()));
    if shebang.ends_with('\r') && shebang.len() < text.len() {
        // Every line, so that the file is not left with two kinds of line end.
        let returns = text.match_indices("\r\n");
        let edits = returns
            .map(|(at, _)| Edit {
                range: text[..at].trim_end_matches('\r').len()..at + 1,
                text: String::new(),
            })
            .collect();
        let fix = Fix { edits, sets_executable: false, is_safe: true };
        let message = "the shebang line ends in CR, so the system looks for an interpreter with a CR in its name";
        let help = "save it with LF line ends; if git changed them (core.autocrlf), put `* -text` in a .gitattributes beside the skills and check them out again";
        findings.push(Finding::new(Rule::BrokenScript, place(), message, help).with_fix(Some(fix)));
    }
    let is_run = || skill.outline.runs.iter().any(|run| run.is_direct && run.path == file.path);
    // Other disks have no such bit to read.
    if cfg!(unix) && !file.executable && is_run() && !skill.entry().text.contains("chmod ") {
        let message =
            format!("SKILL.md runs `{}` directly, but it has no executable bit", file.path);
        let fix = Fix { edits: Vec::new(), sets_executable: true, is_safe: true };
        findings.push(
            Finding::new(
                Rule::BrokenScript,
                place(),
                message,
                "run `chmod +x` on it, or name its interpreter in the command",
            )
            .about([&file.path])
            .with_fix(Some(fix)),
        );
    }
}
