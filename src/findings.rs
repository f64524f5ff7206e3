//! Findings for people.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use skills_compiler::{Finding, Fix, Level, Outcome, Rule, Source};
use skills_core::Printable;
use skills_core::layout::count;

/// Past this, a rule's findings would scroll the others' away.
const SHOWN_PER_RULE: usize = 10;

/// The first findings of each rule, in colour.
pub(crate) fn excerpts<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
) -> impl Iterator<Item = String> {
    let mut seen = BTreeMap::<Rule, usize>::new();
    let is_shown = move |finding: &&Finding| {
        *seen.entry(finding.rule()).and_modify(|count| *count += 1).or_insert(1) <= SHOWN_PER_RULE
    };
    findings.into_iter().filter(is_shown).map(|finding| finding.colored() + "\n")
}

/// Each rule with its findings, the commonest first.
pub(crate) fn by_rule<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
) -> Vec<(Rule, Vec<&'a Finding>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        groups.entry(finding.rule()).or_default().push(finding);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, findings)| Reverse(findings.len()));
    groups
}

/// A line for each rule of which [`excerpts`] leaves some out, and one for what can be fixed.
pub(crate) fn summary<'a>(findings: impl IntoIterator<Item = &'a Finding> + Clone) -> String {
    let line = |(rule, findings): (Rule, Vec<&Finding>)| {
        let files = findings.chunk_by(|a, b| a.path() == b.path()).count();
        let id = rule.id();
        format!(
            "{id}: {} in {}; {SHOWN_PER_RULE} are shown, and `check --format json` has all\n",
            count(findings.len(), "finding"),
            count(files, "file")
        )
    };
    let lines: String = by_rule(findings.clone())
        .into_iter()
        .filter(|(_, findings)| findings.len() > SHOWN_PER_RULE)
        .map(line)
        .collect();
    let counted = |has: fn(&Finding) -> Option<&Fix>| {
        let fixable = findings.clone().into_iter().filter(|finding| has(finding).is_some()).count();
        (fixable > 0).then(|| count(fixable, "finding"))
    };
    let safe = counted(Finding::fix)
        .map(|some| format!("`check --fix` fixes {some}, and `check --diff` shows how\n"));
    let guessed = counted(Finding::unsafe_fix)
        .map(|some| format!("`check --diff --unsafe-fixes` shows a guess at {some}\n"));
    lines + &String::from_iter(safe.into_iter().chain(guessed))
}

pub(crate) fn tally(
    source: &Source,
    outcome: &Outcome,
    findings: &[Finding],
    known: usize,
) -> String {
    let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    let counts = [
        (outcome.skill_folders().len(), "skill"),
        (errors, "error"),
        (findings.len() - errors, "warning"),
    ];
    let known = match known {
        0 => String::new(),
        known => format!(", {known} in the baseline"),
    };
    format!(
        "{}: {}{known}",
        source.root().display(),
        counts.map(|(number, noun)| count(number, noun)).join(", ")
    )
}

/// What a command that needs the catalog says of its tree: the errors and what leaves its contents
/// in doubt, in colour, and one line about the warnings.
pub(crate) fn brief(source: &Source, outcome: &Outcome) -> String {
    let errors: Vec<_> =
        outcome.findings().iter().filter(|finding| finding.level() == Level::Error).collect();
    let mut text: String = excerpts(errors.iter().copied()).map(|text| text + "\n").collect();
    text += &summary(errors.iter().copied());
    let doubts = Vec::from_iter(
        [&outcome.doubts().git, &outcome.doubts().marketplace].into_iter().flatten(),
    );
    let is_same = |a: &Finding, b: &Finding| a.path() == b.path() && a.message() == b.message();
    for doubt in doubts.iter().filter(|doubt| !errors.iter().any(|error| is_same(error, doubt))) {
        text += &(doubt.colored() + "\n\n");
    }
    let is_untold = |finding: &&Finding| {
        finding.level() != Level::Error && !doubts.iter().any(|doubt| is_same(doubt, finding))
    };
    if let warnings @ 1.. = outcome.findings().iter().filter(is_untold).count() {
        let root = Printable(&source.root().to_string_lossy()).to_string();
        text +=
            &format!("warning: {root} has {}, which `check` shows\n", count(warnings, "warning"));
    }
    text
}
