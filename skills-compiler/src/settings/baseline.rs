//! skills.baseline: findings that are known, and do not fail the tree until they are mended.
//! Every later release must read what this one writes.

use std::collections::HashMap;
use std::ops::Range;

use crate::finding::{Document, Finding};
use crate::fix::Fix;
use crate::rule::Rule;
use crate::text::one_line;

/// The name of the baseline, which lies beside the settings.
pub const BASELINE: &str = "skills.baseline";
const OPENING: &str = "# Known findings, one a line: rule | path | subject. Any other finding is reported.\n\
    # `skillbake check --write-baseline` writes this file.\n";

#[derive(Debug, Default)]
pub(crate) struct Baseline {
    pub shown_path: String,
    text: String,
    /// The lines that have each entry. A fault that a file has twice needs two.
    lines: HashMap<String, Vec<Range<usize>>>,
}

/// What a finding is about, with no line number and none of our wording, so that it outlasts both.
fn entry(finding: &Finding) -> String {
    let named: Vec<_> = finding.subjects().collect();
    let marked = finding
        .place
        .spot
        .as_ref()
        .filter(|_| named.is_empty())
        .map(|spot| &spot.excerpt[spot.underline.clone()]);
    let subject = marked.map_or_else(|| named.join(", "), |text| text.chars().take(40).collect());
    normal(
        &skills_core::Printable(&format!("{} | {} | {subject}", finding.rule.id(), finding.path()))
            .to_string(),
    )
}

fn normal(line: &str) -> String {
    one_line(line.trim_start_matches('\u{feff}')).trim_end_matches([' ', '|']).to_owned()
}

/// The baseline that holds `findings`, but for those that nothing can lower.
pub(crate) fn render<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let kept = findings.filter(|finding| !finding.is_fatal && finding.rule != Rule::StaleBaseline);
    let mut lines: Vec<_> = kept.map(|finding| entry(finding) + "\n").collect();
    lines.sort();
    OPENING.to_owned() + &lines.concat()
}

impl Baseline {
    pub fn parse(shown_path: String, text: String, findings: &mut Vec<Finding>) -> Self {
        let (mut lines, mut at) = (HashMap::<_, Vec<_>>::new(), 0);
        let document = Document::new(&shown_path, &text);
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        for line in text.split_inclusive(line_end) {
            let (entry, span) = (normal(line), at..at + line.len());
            at = span.end;
            match entry.split_once(" | ") {
                _ if entry.is_empty() || entry.starts_with('#') => {}
                Some((id, _)) if Rule::from_id(id).is_some() => {
                    lines.entry(entry).or_default().push(span)
                }
                _ => {
                    let (message, help) = (
                        "this line of the baseline is not `rule | path | subject`",
                        "delete it, or run `skillbake check --write-baseline`",
                    );
                    findings.push(Finding::new(Rule::BadConfig, document.at(&span), message, help));
                }
            }
        }
        Self { shown_path, text, lines }
    }

    pub fn holds(&self, finding: &Finding) -> bool {
        !finding.is_fatal && !self.lines.is_empty() && self.lines.contains_key(&entry(finding))
    }

    /// Takes the known findings out of `findings`, and returns them.
    pub fn take(&mut self, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let mut is_known = |finding: &Finding| {
            self.holds(finding) && self.lines.get_mut(&entry(finding)).and_then(Vec::pop).is_some()
        };
        findings.extract_if(.., |finding| is_known(finding)).collect()
    }

    /// A finding for each entry that `take` has not used.
    pub fn stale(&self) -> Vec<Finding> {
        let document = Document::new(&self.shown_path, &self.text);
        let finding = |span: &Range<usize>| {
            let help = "delete the line, as `skillbake check --fix` does";
            Finding::new(Rule::StaleBaseline, document.at(span), "this known finding is gone", help)
                .with_fix(Some(Fix::replace(span.clone(), "")))
        };
        self.lines.values().flatten().map(finding).collect()
    }
}
