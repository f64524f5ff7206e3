//! All that a baseline without a version needs. It knows no sizes, has a line for each repeat, and
//! has other subjects for some rules.

use skills_core::{ENTRY, Printable};

use super::key::{normal, underlined, without_group};
use crate::finding::Finding;
use crate::paths;
use crate::rule::Rule;

/// Which of the `keys` of such a file stands for `finding` in the file at `path`.
pub(super) fn find<'k>(
    finding: &Finding,
    path: &str,
    keys: &mut dyn Iterator<Item = &'k String>,
) -> Option<&'k String> {
    let start = format!("{} | {path} | ", finding.rule.id());
    // These lines name the largest parts, which are no longer subjects.
    if matches!(
        finding.rule,
        Rule::DescriptionBudget | Rule::SurfaceBudget | Rule::SkillTooLarge | Rule::HiddenSkill
    ) {
        let start = normal(&Printable(&start).to_string()) + " | ";
        return keys.filter(|key| format!("{key} | ").starts_with(&start)).min();
    }
    // These files have only the start of a subject that holds a backtick.
    let before_backtick = normal(key(finding, path).split_once('`')?.0);
    keys.filter(|key| key.starts_with(&before_backtick)).min()
}

/// The line that such a file most likely has for `finding`.
pub(super) fn key(finding: &Finding, path: &str) -> String {
    let subjects = subjects(finding);
    let subject =
        underlined(finding).filter(|_| subjects.is_empty()).unwrap_or(subjects.join(", "));
    let line = format!("{} | {path} | {subject}", finding.rule.id());
    without_group(finding.rule, normal(&Printable(&line).to_string()))
}

fn subjects(finding: &Finding) -> Vec<String> {
    let subjects = &finding.details.subjects;
    let is_second_entry = paths::file_name(finding.path()).eq_ignore_ascii_case(ENTRY)
        && *subjects != ["cut"]
        && finding.line().is_none()
        && finding.size().is_none();
    match (finding.rule, finding.size()) {
        (Rule::LongSummary, _) => Vec::new(),
        (Rule::BrokenLink | Rule::MissingFile, Some(more)) => vec![more.to_string()],
        // They date from before `claude-upload` shared this limit.
        (Rule::HostLimit, _) if is_second_entry && subjects.len() > 1 => {
            vec!["openai-upload".into()]
        }
        (Rule::HostLimit, Some(_)) => {
            subjects.strip_suffix(&["files".into()]).unwrap_or(subjects).to_vec()
        }
        _ => subjects.clone(),
    }
}
