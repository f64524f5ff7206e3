//! The text of a baseline. The macro writes none, so all of it is `#[inline]`.

use std::collections::{BTreeMap, HashMap};

use super::{VERSION, key};
use crate::finding::Finding;
use crate::rule::Rule;

const OPENING: &str = "# Known findings, one a line: rule | path | subject, then any count and size.\n\
    # Any other finding is reported, and so is one that grows.\n\
    # `skillbake check --write-baseline` writes this file.\n";

#[derive(Default)]
struct Line<'a> {
    /// By the path that they were reported at, since identical copies may each have them.
    counts: HashMap<&'a str, usize>,
    size: Option<usize>,
}

/// The baseline that holds `findings`, but for those that nothing can lower, and the lines that are `kept`.
#[inline]
pub(crate) fn render<'a>(findings: impl Iterator<Item = &'a Finding>, kept: &[String]) -> String {
    let mut entries = BTreeMap::<String, Line>::new();
    for finding in findings {
        if finding.is_fatal || finding.rule == Rule::StaleBaseline {
            continue;
        }
        let keys = finding.paths().map(|path| key::written(finding, path));
        for key in skills_core::sort::distinct(keys.collect()) {
            let line = entries.entry(key).or_default();
            *line.counts.entry(finding.path()).or_default() += 1;
            line.size = line.size.max(finding.size());
        }
    }
    let mut lines = BTreeMap::from_iter(kept.iter().map(|line| (line.clone(), line.clone())));
    for (key, line) in entries {
        let mut numbers = Vec::new();
        if let Some(count @ 2..) = line.counts.into_values().max() {
            numbers.push(format!("count={count}"));
        }
        if let Some(size) = line.size {
            numbers.push(format!("size={size}"));
        }
        let text = match numbers.join(" ") {
            none if none.is_empty() => key.clone(),
            numbers if key.matches(" | ").count() < 2 => format!("{key} | | {numbers}"),
            numbers => format!("{key} | {numbers}"),
        };
        lines.insert(key, text);
    }
    format!(
        "{OPENING}version {VERSION}\n{}",
        String::from_iter(lines.into_values().map(|line| line + "\n"))
    )
}
