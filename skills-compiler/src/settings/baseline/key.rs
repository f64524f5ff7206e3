//! What a baseline knows a finding by. It has no line number and none of our wording, so it outlasts both.

use skills_core::{Printable, SkillId, name_fault};

use crate::finding::Finding;
use crate::paths;
use crate::rule::Rule;
use crate::text::one_line;

/// A line as it is compared.
pub(super) fn normal(line: &str) -> String {
    one_line(line.trim_start_matches('\u{feff}')).trim_end_matches([' ', '|']).to_owned()
}

/// The start of the text that a finding underlines.
pub(super) fn underlined(finding: &Finding) -> Option<String> {
    let spot = finding.place.spot.as_ref()?;
    Some(spot.excerpt[spot.underline.clone()].chars().take(40).collect())
}

/// The key of `finding` in the file at `path`.
pub fn of(finding: &Finding, path: &str) -> String {
    without_group(finding.rule, written(finding, path))
}

/// That key as it is written. Earlier releases need a namesake's group in it.
pub(super) fn written(finding: &Finding, path: &str) -> String {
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
    join(finding.rule, if is_of_tree { "." } else { path }, &subject)
}

pub(super) fn join(rule: Rule, path: &str, subject: &str) -> String {
    let parts = [rule.id(), path, subject];
    normal(&parts.map(|part| Printable(part).to_string().replace('|', "¦")).join(" | "))
}

/// A line, or a key, after its skill has moved from the folder `old` to `new`, whose name it takes.
pub(super) fn moved(line: &str, old: &str, new: &str) -> String {
    let mut parts = Vec::from_iter(line.split(" | ").map(str::to_owned));
    if let Some(path) = parts.get_mut(1)
        && let Some(within) = path.strip_prefix(old)
    {
        *path = [new, within].concat();
    }
    if let Some(subject) = parts.get_mut(2)
        && let Some(start) = subject
            .strip_suffix(paths::file_name(old))
            .filter(|start| start.is_empty() || start.ends_with(", "))
    {
        *subject = [start, paths::file_name(new)].concat();
    }
    parts.join(" | ")
}

/// A key that ends in a skill's name has the bare one, which a new namesake does not change.
pub(super) fn without_group(rule: Rule, key: String) -> String {
    let separator = match rule {
        Rule::BrokenLink | Rule::MissingFile | Rule::DeadPath => ", ",
        Rule::LongSummary => " | ",
        _ => return key,
    };
    let Some((start, last)) = key.rsplit_once(separator) else { return key };
    match SkillId::parse(last) {
        SkillId { name, group: Some(_) } if name_fault(name).is_none() => {
            [start, separator, name].concat()
        }
        _ => key,
    }
}

#[test]
fn only_a_skills_name_loses_its_group() {
    let bare = |rule, key: &str| without_group(rule, key.into());
    assert_eq!(bare(Rule::BrokenLink, "r | p | x.md, ops:deploy"), "r | p | x.md, deploy");
    assert_eq!(bare(Rule::LongSummary, "r | p | ops:deploy"), "r | p | deploy");
    assert_eq!(bare(Rule::DeadPath, "r | p | ops:deploy"), "r | p | ops:deploy");
}
