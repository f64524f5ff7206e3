//! `damaged-file`

use std::path::Path;

use skills_core::ENTRY;

use crate::finding::{Document, Finding, Place};
use crate::parse::{File, markdown};
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::vfs::Vfs;

pub(super) fn check(skill: &Skill, file: &File, findings: &mut Vec<Finding>) {
    let Some(text) = file.text() else { return };
    let path = || paths::join(&skill.folder.path, &file.path);
    if let all @ &[at, ..] = conflicts(skill, file, text).unwrap_or_default().as_slice() {
        let place = Document::new(&path(), text).at(&(at..at + 7));
        findings.push(
            Finding::new(
                Rule::DamagedFile,
                place,
                match all.len() {
                    1 => "a merge conflict starts here".into(),
                    count => format!("the first of {count} merge conflicts starts here"),
                },
                "keep one side, and delete the three marker lines",
            )
            .sized(all.len()),
        );
    }
    let leads_to_another_file = || {
        let target = skill.folder.real_path(&paths::join(paths::parent(&file.path), text));
        target.is_some() && target != skill.folder.real_path(&file.path)
    };
    if is_link_text(text) && file.path != ENTRY && leads_to_another_file() {
        findings.push(link_as_text(&path(), text));
    }
}

/// For a small file outside any skill, which may stand where a symlink to a skill should.
pub(super) fn skill_link_as_text(vfs: &Vfs, root: &Path, path: &str) -> Option<Finding> {
    let text = vfs.text(&root.join(path)).filter(|text| is_link_text(text))?;
    let entry = root.join(paths::parent(path)).join(&text).join(ENTRY);
    vfs.is_file(&entry).then(|| link_as_text(path, &text))
}

/// Git writes a symlink's target with no line end.
fn is_link_text(text: &str) -> bool {
    text.len() < 512
        && text.contains(['/', '.'])
        && text.contains(char::is_alphanumeric)
        && !text.contains('\n')
        && !text.starts_with('/')
}

fn link_as_text(path: &str, target: &str) -> Finding {
    let message =
        format!("this file holds only the path `{target}`: a symlink was checked out as text");
    Finding::new(
        Rule::DamagedFile,
        Place::path(path),
        message,
        "check out again with `core.symlinks=true`, or put a copy in its place",
    )
    .about([target])
}

/// Where each conflict outside code starts.
fn conflicts(skill: &Skill, file: &File, text: &str) -> Option<Vec<usize>> {
    // A search for one character is the only fast one in an unoptimised macro.
    let mut marks = text.match_indices('<');
    if !marks.any(|(at, _)| {
        matches!(text.as_bytes()[at..], [b'<', b'<', b'<', b'<', b'<', b'<', b'<', b' ', ..])
    }) || file.path.ends_with(".diff")
        || file.path.ends_with(".patch")
    {
        return None;
    }
    let blocks = if file.is_markdown() { markdown::code_blocks(text) } else { Vec::new() };
    let in_code = |at: usize| markdown::is_in_block(&blocks, at);
    // In the frontmatter it is bad YAML, which has its own finding.
    let body = match file.path == ENTRY {
        true => Some(skill.body).filter(|body| *body > 0)?,
        false => 0,
    };
    let last_divider = text[..text.rfind("\n>>>>>>> ")?].rfind("\n=======")?;
    let starts = text[..last_divider].match_indices("<<<<<<< ").map(|(at, _)| at);
    Some(
        starts
            .filter(|&at| at >= body && (at == 0 || text[..at].ends_with('\n')) && !in_code(at))
            .collect(),
    )
}
