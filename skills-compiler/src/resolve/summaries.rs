//! Each skill's routing line.

use std::collections::HashSet;
use std::ops::Range;

use skills_core::description::Routing;
use skills_core::near::nearest;
use skills_core::routing::{CUT_MARK, SHORTEST_SUMMARY, without_opening};
use skills_core::{Budget, Size, SkillId, first_units, sort};

use super::groups::Member;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::settings::Settings;
use crate::text::one_line;

/// Suggestions cost a pass over every name, so only the first stale entries get one.
const MAX_SUGGESTIONS: usize = 100;

/// A routing line, and where its text is written.
#[derive(Default)]
pub(crate) struct Summary {
    pub text: String,
    pub span: Range<usize>,
    /// Otherwise it is in SKILL.md.
    pub is_in_settings: bool,
    /// It was cut from the description.
    pub is_fallback: bool,
}

/// The keys of `[summaries]` that mean this skill, the most exact first.
fn keys(Member { skill, name, groups, .. }: &Member) -> Vec<String> {
    let bare = SkillId::parse(&name.text).name;
    let mut keys = Vec::new();
    for group in groups {
        keys.push(SkillId { name: bare, group: Some(group) }.to_string());
    }
    keys.push(bare.to_owned());
    if let Some(declared) = skill.declared_name() {
        keys.push(declared.to_owned());
    }
    keys.push(skill.folder.name.clone());
    keys
}

/// The skill's summary. Refused entries of the settings were `meant` for some.
pub(super) fn choose(
    member: &Member,
    meant: &[String],
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Summary {
    let skill = &member.skill;
    let name = member.name.text.as_str();
    let Some(frontmatter) = &skill.frontmatter else { return Summary::default() };
    let configured = keys(member).iter().find_map(|key| settings.summaries.get(key));
    let fallback = frontmatter.description.as_ref().filter(|_| settings.summary_fallback);
    let written = configured.or(frontmatter.summary.as_ref());
    let (shortest, mark) =
        if settings.routing == Routing::Auto { (SHORTEST_SUMMARY, CUT_MARK) } else { (0, "…") };
    let (text, span) = match (written, fallback) {
        (Some(summary), _) => (one_line(&summary.text), summary.span.clone()),
        (_, Some(description)) => (
            cut(&one_line(&description.text), settings.limit(Budget::Summary), shortest, mark),
            description.span.clone(),
        ),
        _ => Default::default(),
    };
    let has_own_finding = frontmatter.routing_is_faulty
        || settings.summary_fallback
        || meant.iter().any(|other| other == name);
    if text.is_empty() && frontmatter.routed && !has_own_finding {
        let message = format!("`{name}` has no summary, so no agent would be told of it");
        let help = if settings.is_for_macro() {
            "pass `summary_fallback = true` to the macro to use the start of the description, or add the line `  summary: When to read it.` under `metadata:`"
        } else {
            "add `summary: <when to read it>` under `metadata:`, or run `skillbake init`, which sets `summary_fallback = true` in skills.toml"
        };
        findings.push(
            Finding::new(
                Rule::MissingSummary,
                skill.entry().at(&frontmatter.metadata_span),
                message,
                help,
            )
            .about([name]),
        );
    }
    Summary { text, span, is_in_settings: configured.is_some(), is_fallback: written.is_none() }
}

/// Reports the entries that name no skill, and returns the skills that refused entries were meant for.
pub(super) fn stale_entries(
    skills: &[Member],
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let mut names = HashSet::new();
    for skill in skills {
        for key in keys(skill) {
            names.insert(key);
        }
    }
    let mut stale = Vec::new();
    for (key, entry) in &settings.summaries {
        if !names.contains(key) {
            stale.push((key, entry));
        }
    }
    sort::by(&mut stale, |a, b| a.0.cmp(b.0));
    let document = settings.document();
    let mut meant = Vec::new();
    for (count, (key, entry)) in stale.into_iter().enumerate() {
        let near = if count < MAX_SUGGESTIONS {
            nearest(key, names.iter().map(String::as_str))
        } else {
            None
        };
        let help = near.map_or(
            "remove the entry; a top-level setting belongs above `[summaries]`".into(),
            |near| format!("did you mean `{near}`?"),
        );
        findings.push(
            Finding::new(
                Rule::StaleSummary,
                document.at(&entry.span),
                format!("no skill is named `{key}`"),
                help,
            )
            .about([key]),
        );
        meant.extend(near.filter(|_| settings.denies(Rule::StaleSummary)).map(str::to_owned));
    }
    meant
}

/// Cuts `text` to `limit` UTF-16 units: after a sentence, else after a word, else anywhere. A sentence
/// that ends within the `shortest` characters says too little.
fn cut(text: &str, limit: usize, shortest: usize, mark: &str) -> String {
    let fits = |text: &str| Size::of(text).units <= limit;
    let text = if fits(text) { text } else { without_opening(text) };
    if fits(text) {
        return text.to_owned();
    }
    let ends_sentence = |&end: &usize| {
        let is_abbreviation =
            ["e.g.", "i.e.", " vs."].iter().any(|short| text[..end].ends_with(short));
        !is_abbreviation
            && text[..end].chars().count() >= shortest
            && (text[end..].starts_with(' ') || !text[..end].ends_with(['.', '!', '?']))
    };
    let marks = first_units(text, limit).rmatch_indices(['.', '!', '?', '。', '！', '？']);
    if let Some(end) = marks.map(|(at, mark)| at + mark.len()).find(ends_sentence) {
        return text[..end].to_owned();
    }
    let head = first_units(text, limit.saturating_sub(Size::of(mark).units));
    // Scripts without spaces would lose most of the line to a cut at the last one.
    let words =
        head.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() > head.len() / 2);
    format!("{}{mark}", words.unwrap_or(head).trim_end_matches([',', ';', ':', ' ']))
}
