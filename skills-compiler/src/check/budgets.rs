//! Holds the real text against each budget.

use std::cmp::Reverse;

use skills_core::wording::Wording;
use skills_core::{Budget, Size, SkillId, render, sort};

use crate::finding::Place;
use crate::resolve::{Skill, wording};
use crate::settings::Settings;
use crate::{Finding, Rule};

const COSTLIEST: usize = 3;

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let mut meter = Meter { settings, findings };
    let mut long_summaries = Vec::new();
    for skill in skills {
        let used = Size::of(&skill.summary.text).units;
        if skill.routed && meter.is_over(Budget::Summary, used) {
            meter.report(
                Budget::Summary,
                used,
                summary_place(skill, settings),
                "",
                "shorten it",
                |finding| finding.about([&skill.name]),
            );
            long_summaries.push(skill.summary.text.as_str());
        }
        meter.document(skill);
    }
    meter.instructions();
    meter.pages(skills);
    meter.description(
        skills,
        if settings.denies(Rule::LongSummary) { &long_summaries } else { &[] },
    );
}

struct Meter<'a> {
    settings: &'a Settings,
    findings: &'a mut Vec<Finding>,
}

impl Meter<'_> {
    fn is_over(&self, budget: Budget, used: usize) -> bool {
        used > self.settings.limit(budget)
    }

    fn report(
        &mut self,
        budget: Budget,
        used: usize,
        place: Place,
        detail: &str,
        fix: &str,
        amend: impl FnOnce(Finding) -> Finding,
    ) {
        let overrun = render(|text| budget.write_overrun(text, used, self.settings.limit(budget)));
        let key = budget.key();
        let help = if self.settings.is_for_macro() {
            format!("{fix}, or pass `budgets.{key} = {used}` to the macro")
        } else {
            format!("{fix}, or raise `budgets.{key}` in skills.toml")
        };
        self.findings.extend(
            Rule::from_id(budget.rule())
                .map(|rule| amend(Finding::new(rule, place, overrun + detail, help).sized(used))),
        );
    }

    fn document(&mut self, skill: &Skill) {
        let entry = skill.entry();
        let text = skill.shipped_entry();
        let frame = wording::answer_frame(skill, skill.served_id(), text.len(), self.settings);
        // A text never has more UTF-16 units than bytes.
        if !skill.json.is_empty() && self.is_over(Budget::Document, frame.len() + text.len()) {
            let used = Size::of(&frame).units + Size::of(text).units;
            if self.is_over(Budget::Document, used) {
                // Neither line ends, the stamp nor a new namesake may make it outgrow a baseline.
                let authored = entry.text.replace("\r\n", "\n");
                let bare = SkillId::parse(skill.bare_name());
                let frame = wording::answer_frame(skill, bare, authored.len(), self.settings);
                let size = Size::of(&frame).units + Size::of(&authored).units;
                let fix = "move what is not always needed into files under references/, which are read on demand";
                self.report(Budget::Document, used, Place::path(entry.path), "", fix, |finding| {
                    finding.sized(size)
                });
            }
        }
    }

    fn pages(&mut self, skills: &[Skill]) {
        let Some((bytes, span)) = &self.settings.page_bytes else { return };
        let needs =
            skills.iter().map(|skill| (wording::least_page(skill, self.settings), &skill.name));
        if let Some((least, name)) = needs.max().filter(|(least, _)| least > bytes) {
            let message =
                format!("`page_bytes` leaves no room beside the header of a page of `{name}`");
            let place = self.settings.document().at(span);
            self.findings.push(Finding::new(
                Rule::BadConfig,
                place,
                message,
                format!("write at least {least}"),
            ));
        }
    }

    fn instructions(&mut self) {
        let used = Size::of(&wording::instructions(self.settings)).units;
        if self.is_over(Budget::Instructions, used) {
            let own = &self.settings.instructions;
            let mut lines = Vec::new();
            for (index, line) in own.text.lines().enumerate() {
                lines.push((format!("line {}", index + 1), Size::of(line).units));
            }
            lines.push(("the fixed opening".into(), wording::opening(self.settings).len()));
            let detail = name_costliest(&costliest(lines), "");
            self.report(
                Budget::Instructions,
                used,
                self.settings.document().at(&own.span),
                &detail,
                "move detail into a skill",
                |finding| finding,
            );
        }
    }

    /// The description and the surface. Both hold the routing lines, so one error speaks for both.
    fn description(&mut self, skills: &[Skill], refused_summaries: &[&str]) {
        let settings = self.settings;
        let (step, description) = wording::description(skills, settings);
        let wording = Wording { step, ..settings.wording() };
        let size = Size::of(&description);
        let listed: Vec<_> =
            skills.iter().filter(|skill| skill.routed && !wording.is_searched()).collect();
        let mut reported = None;
        for (budget, rule, used) in [
            (Budget::Description, Rule::DescriptionBudget, size.units),
            (Budget::DescriptionBytes, Rule::DescriptionBudget, size.bytes),
            (Budget::Surface, Rule::SurfaceBudget, wording.surface(size)),
        ] {
            let mut explained = 0;
            if !wording.is_searched() {
                for summary in refused_summaries {
                    explained += budget
                        .cost(Size::of(summary))
                        .saturating_sub(settings.limit(Budget::Summary));
                }
            }
            if !self.is_over(budget, used - explained)
                || reported.is_some_and(|other| other == rule || settings.denies(other))
            {
                continue;
            }
            reported = Some(rule);
            let intro = budget.cost(Size::of(wording.intro));
            let mut culprit = None;
            let mut highest = intro;
            let mut lines = Vec::new();
            for skill in &listed {
                let cost = budget.cost(skill.routing().line_size(usize::MAX));
                if cost > highest {
                    highest = cost;
                    culprit = Some(skill);
                }
                lines.push((skill.name.clone(), cost));
            }
            let place = match culprit {
                Some(skill) => summary_place(skill, settings),
                None => settings.document().at(&settings.intro.span),
            };
            lines.push(("intro".into(), intro));
            let lines = costliest(lines);
            let detail = name_costliest(&lines, "`");
            let mut entries = Vec::new();
            for (name, _) in &lines {
                if let Some(skill) = listed.iter().find(|skill| skill.name == *name) {
                    entries.push(&skill.entry_path);
                }
            }
            let fix = if wording.is_searched() {
                "shorten `intro`"
            } else {
                r#"shorten those lines, set `routing = "auto"` to list as much as fits"#
            };
            self.report(budget, used, place, &detail, fix, |finding| {
                finding.about([budget.key()]).related_to(entries)
            });
        }
    }
}

fn summary_place(skill: &Skill, settings: &Settings) -> Place {
    if skill.summary.is_in_settings { settings.document() } else { skill.entry() }
        .at(&skill.summary.span)
}

fn costliest(mut lines: Vec<(String, usize)>) -> Vec<(String, usize)> {
    lines.retain(|(_, cost)| *cost > 0);
    sort::by_key(&mut lines, |(_, cost)| Reverse(*cost));
    lines.truncate(COSTLIEST);
    lines
}

fn name_costliest(lines: &[(String, usize)], quote: &str) -> String {
    let named =
        Vec::from_iter(lines.iter().map(|(line, cost)| format!("{quote}{line}{quote} ({cost})")));
    if named.is_empty() {
        String::new()
    } else {
        format!("; the costliest lines are {}", named.join(", "))
    }
}
