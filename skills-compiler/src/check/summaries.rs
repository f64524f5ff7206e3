//! Each skill's routing line.

use std::collections::HashSet;

use skills_core::{Budget, Size};

use crate::finding::Place;
use crate::settings::{Located, Settings};
use crate::skill::Skill;
use crate::{Finding, Rule};
use skills_core::near::nearest;

/// Suggestions cost a pass over every name, so only the first stale entries get one.
const MAX_SUGGESTIONS: usize = 100;

/// Collapses white space.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn configured<'a>(skill: &Skill, settings: &'a Settings) -> Option<&'a Located> {
    let names = [Some(skill.name.as_str()), skill.declared_name(), Some(&skill.folder.name)];
    names.into_iter().flatten().find_map(|name| settings.summaries.get(name))
}

/// Where the text of a skill's routing line is written.
pub(super) fn place(skill: &Skill, settings: &Settings) -> Place {
    let own = skill
        .frontmatter
        .as_ref()
        .and_then(|read| read.summary.as_ref().or(read.description.as_ref()));
    match (configured(skill, settings), own) {
        (Some(entry), _) => settings.document().at(&entry.span),
        (_, Some(field)) => skill.entry().at(&field.span),
        _ => Place::path(&skill.entry_path),
    }
}

pub(super) fn settle(skills: &mut [Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let misspelt = stale_entries(skills, settings, findings);
    for skill in skills {
        let Some(frontmatter) = &skill.frontmatter else { continue };
        let written = configured(skill, settings).or(frontmatter.summary.as_ref());
        let fallback = frontmatter.description.as_ref().filter(|_| settings.summary_fallback);
        skill.summary = match (written, fallback) {
            (Some(summary), _) => one_line(&summary.text),
            (_, Some(description)) => {
                cut(&one_line(&description.text), settings.limit(Budget::Summary))
            }
            _ => String::new(),
        };
        let has_own_finding = frontmatter.routing_is_faulty
            || settings.summary_fallback
            || misspelt.contains(&skill.name);
        if skill.summary.is_empty() && frontmatter.routed && !has_own_finding {
            let message =
                format!("`{}` has no summary, so no agent would be told of it", skill.name);
            let help = "add `summary: <when to read it>` under `metadata:`, or set `summary_fallback = true` in skills.toml";
            findings.push(Finding::new(
                Rule::MissingSummary,
                skill.entry().at(&frontmatter.metadata_span),
                message,
                help,
            ));
        }
    }
}

/// Reports the entries that name no skill, and returns the skills that refused entries were meant for.
fn stale_entries(
    skills: &[Skill],
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let spellings =
        skills.iter().flat_map(|skill| [skill.declared_name(), Some(skill.folder.name.as_str())]);
    let names: HashSet<&str> = spellings.flatten().collect();
    let document = settings.document();
    let mut meant = Vec::new();
    for (count, (key, entry)) in
        settings.summaries.iter().filter(|(key, _)| !names.contains(key.as_str())).enumerate()
    {
        let near = if count < MAX_SUGGESTIONS { nearest(key, names.iter().copied()) } else { None };
        let help = near.map_or(
            "remove the entry; a top-level setting belongs above `[summaries]`".into(),
            |near| format!("did you mean `{near}`?"),
        );
        findings.push(Finding::new(
            Rule::StaleSummary,
            document.at(&entry.span),
            format!("no skill is named `{key}`"),
            help,
        ));
        meant.extend(near.filter(|_| settings.denies(Rule::StaleSummary)).map(str::to_owned));
    }
    meant
}

/// Cuts `text` to `limit` UTF-16 units: after a sentence, else after a word, else anywhere.
fn cut(text: &str, limit: usize) -> String {
    if Size::of(text).units <= limit {
        return text.to_owned();
    }
    let head = |limit: usize| {
        let mut units = 0;
        let is_over = |c: char| {
            units += c.len_utf16();
            units > limit
        };
        &text[..text.find(is_over).unwrap_or(text.len())]
    };
    let ends_sentence = |&end: &usize| {
        let is_abbreviation =
            ["e.g.", "i.e.", " vs."].iter().any(|short| text[..end].ends_with(short));
        !is_abbreviation
            && (text[end..].starts_with(' ') || !text[..end].ends_with(['.', '!', '?']))
    };
    let marks = head(limit).rmatch_indices(['.', '!', '?', '。', '！', '？']);
    if let Some(end) = marks.map(|(at, mark)| at + mark.len()).find(ends_sentence) {
        return text[..end].to_owned();
    }
    let head = head(limit - 1);
    // Scripts without spaces would lose most of the line to a cut at the last one.
    let words =
        head.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() > head.len() / 2);
    format!("{}…", words.unwrap_or(head).trim_end_matches([',', ';', ':', ' ']))
}
