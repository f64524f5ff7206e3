//! skills.baseline: findings that are known, and do not fail the tree unless they grow.
//! Every later release must read what this one writes.

pub(crate) mod key;
mod unversioned;
mod write;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use self::key::normal;
pub(crate) use self::write::render;
use crate::finding::{Document, Finding};
use crate::fix::Fix;
use crate::paths;
use crate::rule::Rule;

/// The name of the baseline, which lies beside the settings.
pub const BASELINE: &str = "skills.baseline";
const VERSION: u32 = 2;

#[derive(Debug, Default)]
pub(crate) struct Baseline {
    pub shown_path: String,
    text: String,
    has_version: bool,
    entries: HashMap<String, Entry>,
}

#[derive(Debug, Default)]
struct Entry {
    lines: Vec<Range<usize>>,
    count: usize,
    size: Option<usize>,
}

/// What the findings of one file have used of an entry.
#[derive(Default)]
struct Use {
    count: usize,
    size: usize,
}

/// A line that no finding has used.
pub(crate) struct Unused {
    pub path: String,
    pub line: String,
    key: String,
    span: Range<usize>,
}

/// The key, the count and the size in a line of a file that has a version.
fn split_numbers(line: &str) -> Option<(String, usize, Option<usize>)> {
    let Some((at, _)) = line.match_indices('|').nth(2) else { return Some((line.into(), 1, None)) };
    let mut count = 1;
    let mut size = None;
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
            let rule = line.split_once(" | ").and_then(|(id, _)| Rule::from_id(id));
            let parts = if has_version { split_numbers(&line) } else { Some((line, 1, None)) };
            let (Some(rule), Some((key, count, size))) = (rule, parts) else {
                let message = "this line of the baseline is not `rule | path | subject`";
                let help = "delete it, or run `skillbake check --write-baseline`";
                findings.push(Finding::new(Rule::BadConfig, document.at(&span), message, help));
                continue;
            };
            let entry = entries.entry(key::without_group(rule, key)).or_default();
            // With a version, a line that is repeated comes from a merge.
            entry.count = if has_version { entry.count.max(count) } else { entry.count + 1 };
            entry.size = entry.size.max(size);
            entry.lines.push(span);
        }
        Self { shown_path, text, has_version, entries }
    }

    /// The entries for `finding`: in its own file, and in that of any identical copy.
    fn entries_for(&self, finding: &Finding) -> Vec<(&String, &Entry)> {
        let mut found = Vec::new();
        if finding.is_fatal
            || self.entries.is_empty()
            || (self.has_version && finding.details.is_example)
        {
            return found;
        }
        for path in finding.paths() {
            let entry = self.entry_at(finding, path);
            found.extend(entry.filter(|(key, _)| found.iter().all(|(other, _)| other != key)));
        }
        found
    }

    /// The entry that `finding` would have in the file at `path`.
    fn entry_at(&self, finding: &Finding, path: &str) -> Option<(&String, &Entry)> {
        if self.has_version {
            return self.entries.get_key_value(&key::of(finding, path));
        }
        let exact = self.entries.get_key_value(&unversioned::key(finding, path));
        exact.or_else(|| {
            self.entries.get_key_value(unversioned::find(finding, path, &mut self.entries.keys())?)
        })
    }

    pub fn holds(&self, finding: &Finding) -> bool {
        self.entries_for(finding).iter().any(|(_, entry)| !entry.is_outgrown_by(finding))
    }

    /// Takes the known findings out of `findings`. Returns them, and the lines that are left over.
    pub fn take_known(&self, findings: &mut Vec<Finding>) -> (Vec<Finding>, Vec<Unused>) {
        let mut uses = HashMap::<(&String, String), Use>::new();
        let mut known = Vec::new();
        let mut others = Vec::new();
        for mut finding in std::mem::take(findings) {
            let mut is_known = false;
            let mut outgrown_size = None;
            for (key, entry) in self.entries_for(&finding) {
                let used = uses.entry((key, finding.path().into())).or_default();
                used.count += 1;
                used.size = finding.size().unwrap_or_default();
                if entry.is_outgrown_by(&finding) {
                    outgrown_size = entry.size;
                } else {
                    is_known |= used.count <= entry.count;
                }
            }
            if is_known {
                known.push(finding);
                continue;
            }
            if let (Some(was), Some(is)) = (outgrown_size, finding.size()) {
                finding.message += &format!("; it has grown from {was} in the baseline to {is}");
            }
            others.push(finding);
        }
        // Past the hundredth, a file's dead references are only counted. Each fix brings one to light.
        for finding in others {
            let is_reference = matches!(finding.rule, Rule::BrokenLink | Rule::MissingFile)
                && finding.size().is_none();
            let counted = self.entries.get_key_value(&key::join(finding.rule, finding.path(), ""));
            if let Some((key, entry)) = counted.filter(|_| is_reference) {
                let used = uses.entry((key, finding.path().into())).or_default();
                if Some(used.size) < entry.size {
                    *used = Use { count: 1, size: used.size + 1 };
                    known.push(finding);
                    continue;
                }
            }
            findings.push(finding);
        }
        (known, self.unused(&uses))
    }

    fn unused(&self, uses: &HashMap<(&String, String), Use>) -> Vec<Unused> {
        let mut counts = HashMap::<&String, usize>::new();
        for ((key, _), used) in uses {
            let most = counts.entry(key).or_default();
            *most = used.count.max(*most);
        }
        let mut unused = Vec::new();
        for (key, entry) in &self.entries {
            let count = counts.get(key).copied().unwrap_or(0);
            if self.has_version && count > 0 {
                continue;
            }
            for span in &entry.lines[..entry.lines.len().saturating_sub(count)] {
                let path = key.split(" | ").nth(1).unwrap_or_default().into();
                unused.push(Unused {
                    key: key.clone(),
                    path,
                    line: normal(&self.text[span.clone()]),
                    span: span.clone(),
                });
            }
        }
        unused
    }

    /// A finding for each of the `unused` lines. `new` has each finding that is in a skill, with that
    /// skill's folder, which is one of `folders`.
    pub fn stale(
        &self,
        unused: &[Unused],
        new: &[(&Finding, &str)],
        folders: &HashSet<&str>,
    ) -> Vec<Finding> {
        let document = Document::new(&self.shown_path, &self.text);
        let mut candidates = HashMap::new();
        for &(finding, folder) in new {
            let key = if self.has_version {
                key::of(finding, finding.path())
            } else {
                unversioned::key(finding, finding.path())
            };
            candidates.insert(key::moved(&key, folder, ""), (finding, folder));
        }
        let mut findings = Vec::new();
        for Unused { span, path, line, key } in unused {
            let move_from = |old: &str| {
                let (finding, new) =
                    candidates.get(&key::moved(key, old, "")).filter(|_| !folders.contains(old))?;
                // Under another name, it takes a subject or a size to show that it is the same finding.
                let is_same = paths::file_name(old) == paths::file_name(new)
                    || key.matches(" | ").count() > 1
                    || finding.size() == self.entries.get(key)?.size;
                is_same.then(|| key::moved(line, old, new))
            };
            let (message, help, text) = match paths::prefixes(path).find_map(move_from) {
                Some(line) => {
                    let ending =
                        &self.text[span.clone()][self.text[span.clone()].trim_end().len()..];
                    (
                        "this known finding has moved",
                        "correct the line, as `skillbake check --fix` does",
                        line + ending,
                    )
                }
                None => (
                    "this known finding is gone",
                    "delete the line, as `skillbake check --fix` does",
                    String::new(),
                ),
            };
            let finding = Finding::new(Rule::StaleBaseline, document.at(span), message, help);
            findings.push(finding.with_fix(Some(Fix::replace(span.clone(), text))));
        }
        findings
    }
}

impl Entry {
    fn is_outgrown_by(&self, finding: &Finding) -> bool {
        self.size.is_some() && finding.size() > self.size
    }
}
