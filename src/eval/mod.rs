//! Tests whether requests reach the right skill.

mod cases;
mod chat;
mod json;
mod judge;
mod pick;
mod yaml;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use skills_runtime::Catalog;

pub(crate) use self::cases::{Case, Cases};
pub(crate) use self::judge::Judge;
use self::pick::Pick;
pub(crate) use self::pick::RouteBy;
use crate::Result;

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Score {
    pub passed: usize,
    pub cases: usize,
    pub accuracy: f64,
}

impl Score {
    fn add(&mut self, passed: bool) {
        self.passed += usize::from(passed);
        self.cases += 1;
        self.accuracy = self.passed as f64 / self.cases as f64;
    }
}

#[derive(Serialize)]
pub(crate) struct Miss {
    pub skill: &'static str,
    pub phrase: String,
    pub should_trigger: bool,
    pub winner: Option<&'static str>,
    pub unusable: Option<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    pub total: Score,
    pub skills: BTreeMap<&'static str, Score>,
    pub misses: Vec<Miss>,
    /// Each phrase that several skills say should trigger them.
    pub contested: BTreeMap<String, BTreeSet<&'static str>>,
    pub without_cases: Vec<&'static str>,
    pub skipped_files: Vec<cases::Skipped>,
}

pub(crate) fn evaluate(
    catalog: &Catalog,
    Cases { cases, skipped: skipped_files }: Cases,
    judge: Option<&Judge>,
    menu: RouteBy,
) -> Result<Report> {
    let by_description = LazyCell::new(|| catalog.__by_description());
    let best = |phrase| match menu {
        RouteBy::Served => catalog.search(phrase).first().map(|hit| hit.skill()),
        RouteBy::Descriptions => by_description(phrase),
    };
    let phrases: BTreeSet<&str> = cases.iter().map(|case| case.phrase.as_str()).collect();
    let mut picks = BTreeMap::new();
    for (index, &phrase) in phrases.iter().enumerate() {
        let pick = match judge {
            Some(judge) => {
                judge.tell(&format!("[{}/{}] {phrase}", index + 1, phrases.len()));
                judge.pick(catalog, menu, phrase)?
            }
            None => best(phrase).map_or(Pick::Nothing, |skill| Pick::Skill(skill.name())),
        };
        picks.insert(phrase, pick);
    }

    let mut report = Report { skipped_files, ..Report::default() };
    for case in &cases {
        let (winner, unusable) = match picks[case.phrase.as_str()].clone() {
            Pick::Skill(name) => (Some(name), None),
            Pick::Nothing => (None, None),
            Pick::Unusable(why) => (None, Some(why)),
        };
        let passed = unusable.is_none() && (winner == Some(case.skill)) == case.should_trigger;
        report.total.add(passed);
        report.skills.entry(case.skill).or_default().add(passed);
        if !passed {
            report.misses.push(Miss {
                skill: case.skill,
                phrase: case.phrase.clone(),
                should_trigger: case.should_trigger,
                winner,
                unusable,
            });
        }
        if case.should_trigger {
            let words: Vec<_> =
                case.phrase.trim_end_matches(['.', '?', '!']).split_whitespace().collect();
            report.contested.entry(words.join(" ").to_lowercase()).or_default().insert(case.skill);
        }
    }
    report.contested.retain(|_, skills| skills.len() > 1);
    let routed = catalog.skills().filter(|skill| skill.is_routed()).map(|skill| skill.name());
    report.without_cases = routed.filter(|name| !report.skills.contains_key(name)).collect();
    Ok(report)
}
