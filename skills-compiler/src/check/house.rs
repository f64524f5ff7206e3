//! The rules that a team states for itself.

use skills_core::ENTRY;

use crate::finding::{Document, Finding};
use crate::paths;
use crate::resolve::{Resolver, Skill, Target};
use crate::rule::Rule;
use crate::settings::Settings;

const MAX_PER_FILE: usize = 100;

pub(super) fn check<'a>(
    skill: &'a Skill,
    resolver: &Resolver<'a>,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    findings.extend(settings.lines.and_then(|most| too_many_lines(skill, most)));
    if !settings.forbid.is_empty() {
        forbidden_texts(skill, settings, findings);
    }
    if !skill.siblings.is_empty() {
        sibling_references(skill, resolver, findings);
    }
    if skill.groups.is_empty() && (!settings.groups.is_empty() || settings.marketplace.is_some()) {
        let help = "move it into a group's folder, or add it to `[groups]` or to a plugin";
        let message = format!("`{}` is in no group", skill.name);
        findings.push(
            Finding::new(Rule::NoGroup, skill.entry().at(&skill.name_span), message, help)
                .about([skill.bare_name()]),
        );
    }
}

fn too_many_lines(skill: &Skill, most: usize) -> Option<Finding> {
    let entry = skill.entry();
    let lines = entry.text.lines().count();
    let over: usize = entry.text.split_inclusive('\n').take(most).map(str::len).sum();
    let message = format!("SKILL.md has {lines} lines, and `budgets.lines` is {most}");
    let help = "move what is not always needed into files under references/";
    (lines > most).then(|| {
        Finding::new(Rule::TooManyLines, entry.at(&(over..entry.text.len())), message, help)
            .sized(lines)
    })
}

fn forbidden_texts(skill: &Skill, settings: &Settings, findings: &mut Vec<Finding>) {
    for file in skill.files.iter() {
        let path = paths::join(&skill.folder.path, &file.path);
        let document = Document::new(&path, file.text().unwrap_or_default());
        for (text, reason) in &settings.forbid {
            let saved = if text.contains('\n') && document.text.contains("\r\n") {
                text.replace('\n', "\r\n")
            } else {
                text.clone()
            };
            for (at, found) in document.text.match_indices(&saved).take(MAX_PER_FILE) {
                let place = document.at(&(at..at + found.len()));
                findings.push(
                    Finding::new(
                        Rule::ForbiddenText,
                        place,
                        format!("`{text}` is forbidden"),
                        reason,
                    )
                    .about([text]),
                );
            }
        }
    }
}

fn sibling_references<'a>(skill: &'a Skill, resolver: &Resolver<'a>, findings: &mut Vec<Finding>) {
    for file in skill.files.iter() {
        let mut targets = Vec::new();
        for reference in file.references.iter().filter(|reference| reference.path.contains("..")) {
            targets.extend(
                resolver.target(skill, file, reference).map(|target| (&reference.span, target)),
            );
        }
        for run in skill.outline.runs.iter().filter(|_| file.path == ENTRY) {
            if !targets.iter().any(|(span, _)| span.contains(&run.span.start)) {
                targets.push((&run.span, resolver.resolve(skill, "", &run.path)));
            }
        }
        let path = paths::join(&skill.folder.path, &file.path);
        let document = Document::new(&path, file.text().unwrap_or_default());
        for (span, target) in targets {
            if let Target::In(owner, within) = &target
                && owner.name != skill.name
                && target.ships()
            {
                let message = format!("this leads into the skill `{}`", owner.name);
                let help = "put a symlink to the file in this skill, which ships as a copy";
                findings.push(
                    Finding::new(Rule::SiblingReference, document.at(span), message, help)
                        .about([within, owner.bare_name()]),
                );
            }
        }
    }
}
