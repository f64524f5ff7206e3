//! The checks on resolved skills. They change nothing.

mod budgets;
mod citations;
mod damage;
mod hidden_text;
mod hosts;
mod listing;
mod names;
mod portability;
mod references;
mod scripts;
mod strays;

use skills_core::parallel;

pub(crate) use self::damage::skill_link_as_text;
use self::references::References;
use crate::finding::Finding;
use crate::resolve::{Flat, Skill};
use crate::settings::Settings;

pub(crate) fn catalog(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    if skills.is_empty() {
        return;
    }
    names::check(skills, settings, findings);
    budgets::check(skills, settings, findings);
    hidden_text::check_settings(settings, findings);
    let flat = Flat::new(skills);
    let references = References::new(&flat);
    let of_skills = parallel::map(skills.iter().collect(), |skill| {
        let mut found = Vec::new();
        portability::check(&skill.folder, &skill.files, &mut found);
        let (dead, unexplained) = references.check(skill);
        let mut cited: Vec<_> =
            dead.iter().chain(unexplained.iter().map(|open| &open.finding)).cloned().collect();
        citations::check(skill, &flat, settings, &mut cited);
        found.extend(cited.split_off(dead.len() + unexplained.len()));
        for file in strays::check(skill, &dead, settings, &mut found) {
            scripts::check(skill, file, &mut found);
            hidden_text::check(skill, file, &mut found);
            damage::check(skill, file, &mut found);
        }
        found.extend(dead);
        (found, unexplained)
    });
    let (found, unexplained): (Vec<_>, Vec<_>) = of_skills.into_iter().unzip();
    findings.extend(found.into_iter().flatten());
    findings.extend(references.explain(unexplained.into_iter().flatten()));
    hosts::check(skills, settings, findings);
    listing::check(skills, settings, findings);
}
