//! `unclosed-fence`, `command-in-example` and `unknown-skill`: Markdown that does not say what it means.

use std::collections::{HashMap, HashSet};

use skills_core::ENTRY;
use skills_core::near::did_you_mean;

use crate::finding::{Document, Finding};
use crate::parse::{File, markdown};
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;

/// So many skills must start alike before another name that does is taken for one of them.
const SMALLEST_FAMILY: usize = 3;
const MAX_PER_FILE: usize = 100;

/// What a tree calls its skills.
pub(super) struct Names<'a> {
    /// Those of groups and of skills inside skills too.
    known: HashSet<&'a str>,
    /// By what stands before the first hyphen.
    families: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Names<'a> {
    pub fn new(skills: &'a [Skill]) -> Self {
        let mut names = Self { known: HashSet::new(), families: HashMap::new() };
        for skill in skills {
            let name = skill.bare_name();
            if let Some((family, _)) = name.split_once('-') {
                names.families.entry(family).or_default().push(name);
            }
            names.known.extend([name, &skill.folder.name]);
            names.known.extend(skill.groups.iter().map(String::as_str));
            for file in &skill.folder.files {
                names.known.extend(file.path.strip_suffix("/SKILL.md").map(paths::file_name));
            }
        }
        names
    }

    /// The skills that `name` looks like one of, if it is none.
    fn family_of_unknown(&self, name: &str) -> Option<&[&'a str]> {
        let family = self.families.get(name.split_once('-')?.0)?;
        (family.len() >= SMALLEST_FAMILY && !self.known.contains(name)).then_some(family)
    }
}

pub(super) fn check(skill: &Skill, file: &File, names: &Names, findings: &mut Vec<Finding>) {
    let Some(text) = file.text().filter(|_| file.is_markdown()) else { return };
    let path = paths::join(&skill.folder.path, &file.path);
    let document = Document::new(&path, text);
    if let Some(fence) = &file.marks.open_fence {
        let message = "this code fence is never closed, so all that follows is code";
        let help = "close it; around a block that has fences of its own, use four backticks";
        findings.push(
            Finding::new(Rule::UnclosedFence, document.at(fence), message, help).about(["fence"]),
        );
    }
    for span in file.marks.skill_names.iter().take(MAX_PER_FILE) {
        let name = &text[span.clone()];
        if let Some(family) = names.family_of_unknown(name) {
            let help = did_you_mean(
                name,
                family.iter().copied(),
                "add that skill, correct the name, or say where to get it",
            );
            findings.push(
                Finding::new(
                    Rule::UnknownSkill,
                    document.at(span),
                    format!("no skill is called `{name}`"),
                    help,
                )
                .about([name]),
            );
        }
    }
    if file.path == ENTRY {
        commands_in_examples(skill, &document, findings);
    }
}

fn commands_in_examples(skill: &Skill, document: &Document, findings: &mut Vec<Finding>) {
    let text = document.text;
    for (at, _) in text.match_indices('!') {
        let Some(rest) = text[at..].strip_prefix("!`") else { continue };
        let Some((command, _)) = rest.split_once('`') else { return };
        let is_command = text[..at].ends_with(char::is_whitespace)
            && !command.trim().is_empty()
            && !command.contains('\n');
        if is_command && markdown::is_in_block(&skill.outline.blocks, at) {
            let message = format!(
                "Claude Code runs `{command}` when it loads the skill, even in a code block"
            );
            let help = "move the example into another file, or put a space after the `!`";
            let span = at..at + "!``".len() + command.len();
            findings.push(
                Finding::new(Rule::CommandInExample, document.at(&span), message, help)
                    .about([command]),
            );
        }
    }
}
