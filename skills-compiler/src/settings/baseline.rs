//! skills.baseline: findings that are known, and do not fail the tree unless they grow.
//! Every later release must read what this one writes.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use skills_core::Printable;

use crate::finding::{Document, Finding};
use crate::fix::Fix;
use crate::rule::Rule;
use crate::text::one_line;

/// The name of the baseline, which lies beside the settings.
pub const BASELINE: &str = "skills.baseline";
const VERSION: u32 = 2;
const OPENING: &str = "# Known findings, one a line: rule | path | subject, then any count and size.\n\
    # Any other finding is reported, and so is one that grows.\n\
    # `skillbake check --write-baseline` writes this file.\n";

#[derive(Debug, Default)]
pub(crate) struct Baseline {
    pub shown_path: String,
    text: String,
    /// A file without a version knows no sizes, and has a line for each repeat.
    has_version: bool,
    entries: HashMap<String, Entry>,
}

#[derive(Debug, Default)]
struct Entry {
    lines: Vec<Range<usize>>,
    count: usize,
    size: Option<usize>,
    /// How many findings have matched it.
    met: usize,
    /// How much of `size` they have used.
    used: usize,
}

fn normal(line: &str) -> String {
    one_line(line.trim_start_matches('\u{feff}')).trim_end_matches([' ', '|']).to_owned()
}

/// The start of the text that a finding underlines.
fn underlined(finding: &Finding) -> Option<String> {
    let spot = finding.place.spot.as_ref()?;
    Some(spot.excerpt[spot.underline.clone()].chars().take(40).collect())
}

/// What a finding is about, with no line number and none of our wording, so that it outlasts both.
fn key(finding: &Finding) -> String {
    // These point at whichever skill costs the most, but are about the whole tree.
    let is_of_tree = matches!(
        finding.rule,
        Rule::DescriptionBudget
            | Rule::SurfaceBudget
            | Rule::InstructionsBudget
            | Rule::ListingBudget
    );
    let subject = match finding.details.subjects.as_slice() {
        [] if finding.size().is_none() => underlined(finding).unwrap_or_default(),
        subjects => subjects.join(", "),
    };
    join(finding.rule, if is_of_tree { "." } else { finding.path() }, &subject)
}

fn join(rule: Rule, path: &str, subject: &str) -> String {
    let parts = [rule.id(), path, subject];
    normal(&parts.map(|part| Printable(part).to_string().replace('|', "¦")).join(" | "))
}

fn unversioned_key(finding: &Finding) -> String {
    let subjects =
        finding.details.unversioned_subjects.as_ref().unwrap_or(&finding.details.subjects);
    let subject =
        underlined(finding).filter(|_| subjects.is_empty()).unwrap_or(subjects.join(", "));
    normal(
        &Printable(&format!("{} | {} | {subject}", finding.rule.id(), finding.path())).to_string(),
    )
}

/// The baseline that holds `findings`, but for those that nothing can lower.
pub(crate) fn render<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut entries = BTreeMap::<String, (usize, Option<usize>)>::new();
    for finding in
        findings.filter(|finding| !finding.is_fatal && finding.rule != Rule::StaleBaseline)
    {
        let (count, size) = entries.entry(key(finding)).or_default();
        (*count, *size) = (*count + 1, finding.size().max(*size));
    }
    let line = |(key, (count, size)): (String, (usize, Option<usize>))| {
        let numbers = [
            (count > 1).then(|| format!("count={count}")),
            size.map(|size| format!("size={size}")),
        ];
        match Vec::from_iter(numbers.into_iter().flatten()).join(" ") {
            none if none.is_empty() => key + "\n",
            numbers if key.matches(" | ").count() < 2 => format!("{key} | | {numbers}\n"),
            numbers => format!("{key} | {numbers}\n"),
        }
    };
    format!("{OPENING}version {VERSION}\n{}", String::from_iter(entries.into_iter().map(line)))
}

/// The key, the count and the size in a line of a file that has a version.
fn split_numbers(line: &str) -> Option<(String, usize, Option<usize>)> {
    let Some((at, _)) = line.match_indices('|').nth(2) else { return Some((line.into(), 1, None)) };
    let (mut count, mut size) = (1, None);
    for word in line[at + 1..].split_whitespace() {
        match word.split_once('=')? {
            ("count", number) => count = number.parse().ok()?,
            ("size", number) => size = Some(number.parse().ok()?),
            _ => return None,
        }
    }
    Some((normal(&line[..at]), count, size))
}

impl Baseline {
    pub fn parse(shown_path: String, text: String, findings: &mut Vec<Finding>) -> Self {
        let (mut entries, mut has_version, mut at) = (HashMap::<_, Entry>::new(), false, 0);
        let document = Document::new(&shown_path, &text);
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let lines = Vec::from_iter(text.split_inclusive(line_end).map(|line| {
            at += line.len();
            (normal(line), at - line.len()..at)
        }));
        // Anywhere in the file, since people sort it.
        let version = |line: &str| line.strip_prefix("version ")?.parse::<u32>().ok();
        if let Some((found, span)) =
            lines.iter().find_map(|(line, span)| Some((version(line)?, span)))
        {
            if found != VERSION {
                let message = format!(
                    "this baseline has version {found}, and this program reads version {VERSION}"
                );
                findings.push(Finding::new(
                    Rule::BadConfig,
                    document.at(span),
                    message,
                    "upgrade skillbake",
                ));
                return Self::default();
            }
            has_version = true;
        }
        for (line, span) in lines {
            if line.is_empty() || line.starts_with('#') || version(&line).is_some() {
                continue;
            }
            let has_rule =
                line.split_once(" | ").is_some_and(|(id, _)| Rule::from_id(id).is_some());
            let parts = if has_version { split_numbers(&line) } else { Some((line, 1, None)) };
            let Some((key, count, size)) = parts.filter(|_| has_rule) else {
                let message = "this line of the baseline is not `rule | path | subject`";
                let help = "delete it, or run `skillbake check --write-baseline`";
                findings.push(Finding::new(Rule::BadConfig, document.at(&span), message, help));
                continue;
            };
            let entry = entries.entry(key).or_default();
            (entry.count, entry.size) = (entry.count.saturating_add(count), entry.size.max(size));
            entry.lines.push(span);
        }
        Self { shown_path, text, has_version, entries }
    }

    /// The key under which this file would have `finding`.
    fn key_of(&self, finding: &Finding) -> Option<String> {
        if finding.is_fatal || self.entries.is_empty() {
            return None;
        }
        if self.has_version {
            return (!finding.details.is_withdrawn).then(|| key(finding));
        }
        // Unversioned files have only the start of a subject that holds a backtick.
        let key = unversioned_key(finding);
        match key.split_once('`').filter(|_| !self.entries.contains_key(&key)) {
            Some((start, _)) => {
                self.entries.keys().filter(|key| key.starts_with(&normal(start))).min().cloned()
            }
            None => Some(key),
        }
    }

    pub fn holds(&self, finding: &Finding) -> bool {
        let entry = self.key_of(finding).and_then(|key| self.entries.get(&key));
        entry.is_some_and(|entry| !entry.is_outgrown_by(finding))
    }

    /// Takes the known findings out of `findings`, and returns them.
    pub fn take(&mut self, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let is_known = |finding: &mut Finding| {
            let Some(entry) = self.key_of(finding).and_then(|key| self.entries.get_mut(&key))
            else {
                return false;
            };
            (entry.met, entry.used) = (entry.met + 1, finding.size().unwrap_or_default());
            if let Some((was, is)) = entry.size.zip(finding.size()).filter(|(was, is)| is > was) {
                finding.message += &format!("; it has grown from {was} in the baseline to {is}");
            }
            entry.met <= entry.count && !entry.is_outgrown_by(finding)
        };
        let mut known = Vec::from_iter(findings.extract_if(.., is_known));
        // Past the hundredth, a file's dead references are only counted. Each fix brings one to light.
        let was_counted = |finding: &mut Finding| {
            let is_reference = matches!(finding.rule, Rule::BrokenLink | Rule::MissingFile);
            let key = join(finding.rule, finding.path(), "");
            let entry =
                self.entries.get_mut(&key).filter(|_| is_reference && finding.size().is_none());
            let entry = entry.filter(|entry| Some(entry.used) < entry.size);
            entry.map(|entry| (entry.met, entry.used) = (1, entry.used + 1)).is_some()
        };
        known.extend(findings.extract_if(.., was_counted));
        known
    }

    /// A finding for each line that `take` has not used.
    pub fn stale(&self) -> Vec<Finding> {
        let document = Document::new(&self.shown_path, &self.text);
        let finding = |span: &Range<usize>| {
            let help = "delete the line, as `skillbake check --fix` does";
            Finding::new(Rule::StaleBaseline, document.at(span), "this known finding is gone", help)
                .with_fix(Some(Fix::replace(span.clone(), "")))
        };
        let unused = |entry: &'_ Entry| match self.has_version && entry.met > 0 {
            true => 0,
            false => entry.lines.len().saturating_sub(entry.met),
        };
        self.entries.values().flat_map(|entry| &entry.lines[..unused(entry)]).map(finding).collect()
    }
}

impl Entry {
    fn is_outgrown_by(&self, finding: &Finding) -> bool {
        self.size.is_some() && finding.size() > self.size
    }
}
