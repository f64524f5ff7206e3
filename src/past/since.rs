//! The findings that a change has brought.

use std::collections::HashMap;

use skills_compiler::__private::{Authored, baseline_key};
use skills_compiler::{Finding, Level, Outcome, Rule};

use super::pairs::{self, Pairs};
use super::{Comparison, gone};

/// Why a finding is told of, but fails nothing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Note {
    Grown,
    Stale,
    Accepted,
    Uncovered,
}

impl Note {
    pub fn id(self) -> &'static str {
        match self {
            Self::Grown => "grown",
            Self::Stale => "stale",
            Self::Accepted => "accepted",
            Self::Uncovered => "uncovered",
        }
    }

    pub fn why(self) -> &'static str {
        match self {
            Self::Grown => "was there before, and has grown",
            Self::Stale => "only tidies the baseline",
            Self::Accepted => "newly accepted in the baseline",
            Self::Uncovered => "an earlier error may have hidden it",
        }
    }
}

#[derive(Default)]
pub(crate) struct Since {
    pub new: Vec<Finding>,
    pub notes: Vec<(Finding, Note)>,
    /// Those that the revision had too.
    pub older: Vec<Finding>,
}

/// What a finding in the file `within` the skill `old` is known by on both sides: its key in a
/// baseline, under the path and the name of `new`.
fn key(finding: &Finding, old: Authored, new: Authored, within: &str) -> String {
    let key = baseline_key(finding, &new.in_tree(within));
    let mut parts = Vec::from_iter(key.split(" | ").flat_map(|part| part.split(", ")));
    // A dead path changes its rule once the skill has a folder of that name.
    if finding.rule() == Rule::MissingFile {
        parts[0] = Rule::DeadPath.id();
    }
    for part in
        parts.iter_mut().skip(2).filter(|part| **part == old.bare_name() || **part == old.name())
    {
        *part = new.bare_name();
    }
    parts.join(" | ")
}

/// Stands for a file that is gone, and may have been renamed.
const ANY_FILE: &str = "*";

/// The findings of the revision that none of today's has claimed yet, each with whether it was known.
struct Earlier<'a>(HashMap<String, Vec<(&'a Finding, bool)>>);

impl<'a> Earlier<'a> {
    fn new(then: &'a Outcome, pairs: &Pairs) -> Self {
        let mut skills = HashMap::<_, Vec<_>>::new();
        for &(old, new) in &pairs.all {
            for folder in old.folders() {
                skills.entry(folder).or_default().extend(new.map(|new| (old, new)));
            }
        }
        let mut earlier = HashMap::<_, Vec<_>>::new();
        for (findings, is_known) in [(then.findings(), false), (then.known_findings(), true)] {
            for finding in findings.iter().rev() {
                let keys = match pairs::split(finding.path(), &skills) {
                    None => vec![baseline_key(finding, finding.path())],
                    Some((heirs, within)) => {
                        let file_in = |old: Authored, new: Authored| {
                            if old.ships(within) && !new.ships(within) { ANY_FILE } else { within }
                        };
                        heirs
                            .iter()
                            .map(|&(old, new)| key(finding, old, new, file_in(old, new)))
                            .collect()
                    }
                };
                for key in keys {
                    earlier.entry(key).or_default().push((finding, is_known));
                }
            }
        }
        Self(earlier)
    }

    /// The one that is today's `finding`, which lies in one of `skills` or in none.
    fn claim(
        &mut self,
        finding: &Finding,
        skills: &HashMap<&str, Authored>,
    ) -> Option<(&'a Finding, bool)> {
        let keys = match pairs::split(finding.path(), skills) {
            Some((skill, within)) => {
                [within, ANY_FILE].map(|file| key(finding, *skill, *skill, file)).to_vec()
            }
            None => vec![baseline_key(finding, finding.path())],
        };
        keys.iter().find_map(|key| self.0.get_mut(key)?.pop())
    }
}

impl Since {
    pub fn of(comparison: &Comparison) -> Self {
        let Comparison { now, source, revision, .. } = comparison;
        let Some(then) = comparison.then.as_ref().map(|past| &past.outcome) else {
            let notes =
                now.known_findings().iter().map(|finding| (finding.clone(), Note::Accepted));
            return Self {
                new: now.findings().to_vec(),
                notes: notes.collect(),
                older: Vec::new(),
            };
        };
        let pairs = Pairs::new(then, now);
        let mut earlier = Earlier::new(then, &pairs);
        let skills = pairs::by_folder(now);
        let root = source.root().canonicalize().unwrap_or_default();
        let has_new_baseline =
            source.baseline_path().canonicalize().is_ok_and(|file| revision.touches(&file));

        let mut since = Self::default();
        for finding in now.known_findings() {
            let was_accepted = earlier
                .claim(finding, &skills)
                .is_some_and(|(old, was_known)| was_known && finding.size() <= old.size());
            if !was_accepted && has_new_baseline && then.skills().next().is_some() {
                since.notes.push((finding.clone(), Note::Accepted));
            }
        }
        let faulty = faulty_skills(then, &pairs);
        let may_have_been_hidden = |finding: &Finding| {
            let skill = pairs::split(finding.path(), &skills).map(|(skill, _)| skill.folder());
            let was_unread = then.skills().next().is_none()
                || skill.is_some_and(|folder| faulty.contains(&folder));
            was_unread && !revision.touches(&root.join(finding.path()))
        };
        for finding in now.findings().iter().cloned() {
            let old = earlier.claim(&finding, &skills).map(|(old, _)| old);
            let is_error = finding.level() == Level::Error;
            // The size of these is a number of further dead references.
            let is_count = matches!(finding.rule(), Rule::BrokenLink | Rule::MissingFile);
            match old {
                _ if is_error && !then.has_errors() => since.new.push(finding),
                _ if finding.rule() == Rule::StaleBaseline => {
                    since.notes.push((finding, Note::Stale))
                }
                Some(old) if finding.size() <= old.size() => since.older.push(finding),
                Some(_) if !is_error && !is_count => since.notes.push((finding, Note::Grown)),
                None if may_have_been_hidden(&finding) => {
                    since.notes.push((finding, Note::Uncovered))
                }
                _ => since.new.push(finding),
            }
        }
        since.add_gone(&pairs, comparison);
        since
    }

    /// Adds what only the revision tells, where no rule has said the same.
    fn add_gone(&mut self, pairs: &Pairs, Comparison { now, source, .. }: &Comparison) {
        let mut by_path = HashMap::<_, Vec<_>>::new();
        for finding in now.findings().iter().chain(now.known_findings()) {
            if matches!(
                finding.rule(),
                Rule::BrokenLink | Rule::MissingFile | Rule::DeadPath | Rule::UnknownSkill
            ) {
                by_path.entry(finding.path()).or_default().push(finding);
            }
        }
        for sighting in gone::sightings(pairs, now) {
            let Some(finding) = now.finding_for(source.root(), sighting) else { continue };
            let start = finding.range().unwrap_or_default().start;
            let says_the_same = |other: &&&Finding| {
                other.range().is_some_and(|range| range.contains(&start))
                    || other.subjects().next() == finding.subjects().next()
            };
            match by_path.get(finding.path()).and_then(|others| others.iter().find(says_the_same)) {
                None => self.new.push(finding),
                // The revision knows the new name, where the rule guesses it.
                Some(other)
                    if finding.rule() == Rule::UnknownSkill
                        && other.rule() == Rule::UnknownSkill
                        && now.findings().contains(other) =>
                {
                    self.new.retain(|new| {
                        new.path() != finding.path() || new.range() != finding.range()
                    });
                    self.new.push(finding);
                }
                Some(_) => {}
            }
        }
        self.new.sort_by(|a, b| {
            (a.path(), a.line(), a.column()).cmp(&(b.path(), b.line(), b.column()))
        });
    }
}

/// Today's folders of the skills that a fault kept the compiler from reading to the end.
fn faulty_skills<'a>(then: &Outcome, pairs: &Pairs<'a>) -> Vec<&'a str> {
    let skills = HashMap::from_iter(pairs.all.iter().map(|(old, new)| (old.folder(), *new)));
    let stopping = then
        .findings()
        .iter()
        .filter(|finding| !finding.can_be_lowered() || finding.rule() == Rule::SkillTooLarge);
    stopping
        .filter_map(|finding| Some(pairs::split(finding.path(), &skills)?.0.as_ref()?.folder()))
        .collect()
}
