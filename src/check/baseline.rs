//! Works out a tree's baseline.

use std::collections::{BTreeMap, HashMap};

use skills_compiler::__private::{Compiler, Purpose};
use skills_compiler::{Finding, Rule, Source};

use crate::{Error, ErrorKind, Result};

/// The baseline under which `source` has no finding that one can hold.
pub(crate) fn of(source: &Source) -> Result<String> {
    let mut compiler = Compiler::default();
    // The lines about what is not checked out cannot be found again.
    let mut text = compiler.compile(source, Purpose::Report).baseline_of_absent();
    // A refused skill is checked no further, so accepting its fault can show more.
    for _ in 0..4 {
        let outcome = compiler.compile(&source.clone().with_baseline(&text), Purpose::Report);
        if outcome.skill_folders().len() == 0 {
            let why = outcome.findings().first().map(Finding::to_string).unwrap_or_default();
            return Err(Error::new(
                ErrorKind::BadTree,
                format!("no baseline was written, since no skill was read\n\n{why}"),
            ));
        }
        if std::mem::replace(&mut text, outcome.baseline()) == text || outcome.findings().is_empty()
        {
            break;
        }
    }
    Ok(text)
}

/// The baseline of `source`, which is `old`, with the findings that `is_wanted` picks added to it.
pub(crate) fn with(
    source: &Source,
    old: &str,
    is_wanted: &dyn Fn(&Finding) -> bool,
) -> Result<String> {
    let outcome = source.compile();
    if let Some(fault) = outcome.findings().iter().find(|finding| finding.rule() == Rule::BadConfig)
    {
        return Err(Error::new(ErrorKind::BadTree, format!("no baseline was written\n\n{fault}")));
    }
    // Without a version, each line must be written anew.
    let has_version = old.lines().any(|line| tidy(line).starts_with("version "));
    let kept =
        if has_version { old.to_owned() } else { outcome.baseline_of(&|_, is_known| is_known) };
    let added = outcome.baseline_of(&|finding, _| is_wanted(finding));
    let mut lines = BTreeMap::new();
    for line in kept.lines().chain(added.lines()).map(tidy).filter(|line| is_entry(line)) {
        // Of a line that is there twice, the one that allows more counts.
        let kept = lines.entry(key_of(line)).or_insert(line);
        *kept = std::cmp::max_by_key(*kept, line, |line| allowance(line));
    }
    let opening = added.lines().filter(|line| !is_entry(line));
    Ok(opening.chain(lines.into_values()).map(|line| format!("{line}\n")).collect())
}

fn tidy(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

fn is_entry(line: &str) -> bool {
    !line.starts_with('#') && line.contains('|')
}

fn allowance(line: &str) -> [usize; 2] {
    ["count=", "size="].map(|key| {
        line.split('|')
            .nth(3)
            .and_then(|numbers| {
                numbers.split_whitespace().find_map(|word| word.strip_prefix(key)?.parse().ok())
            })
            .unwrap_or(0)
    })
}

/// A line without its count and size.
fn key_of(line: &str) -> Vec<&str> {
    line.split('|').take(3).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// `new`, with each comment of `old` above the line that it stood above, if that stays.
pub(crate) fn with_comments(old: &str, new: &str) -> String {
    let is_ours = |comment: &str| {
        new.lines().take_while(|line| line.starts_with('#')).any(|line| line == comment)
    };
    let mut above = HashMap::<_, String>::new();
    let mut pending = String::new();
    for line in old.lines().map(tidy) {
        if line.starts_with('#') && !is_ours(line) {
            pending += &format!("{line}\n");
        } else if !line.is_empty() && !line.starts_with('#') {
            *above.entry(key_of(line)).or_default() += &std::mem::take(&mut pending);
        }
    }
    let mut text = String::new();
    for line in new.lines() {
        text.extend(above.remove(&key_of(line)));
        text += &format!("{line}\n");
    }
    text + &pending
}

#[test]
fn a_comment_stays_with_its_line() {
    let old = "# Ours.\r\n# Top.\r\nversion 2\r\n# Gone.\r\nr | a | x\r\n# Stays.\r\n\r\nr | b | | size=1\r\n# End.\r\n";
    assert_eq!(
        with_comments(old, "# Ours.\nversion 2\nr | b | | size=2\n"),
        "# Ours.\n# Top.\nversion 2\n# Stays.\nr | b | | size=2\n# End.\n"
    );
}
