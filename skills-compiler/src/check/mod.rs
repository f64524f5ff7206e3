//! The checks on resolved skills. They change nothing.

mod anchors;
mod budgets;
mod citations;
mod damage;
mod guesses;
mod hidden_text;
mod hosts;
mod house;
mod left_out;
mod listing;
mod loose;
mod names;
pub(crate) mod overlap;
mod portability;
mod prose;
mod references;
mod scripts;
pub(crate) mod strays;

use skills_core::parallel;

pub(crate) use self::loose::loose_file;
use self::references::References;
use crate::filter::Filter;
use crate::finding::Finding;
use crate::gitignore::Ignored;
use crate::resolve::{Resolver, Skill};
use crate::settings::Settings;

/// While `is_fixing`, every fixable finding is made, and no costly hint.
pub(crate) fn catalog(
    skills: &[Skill],
    settings: &Settings,
    filter: Filter,
    ignored: &Ignored,
    is_fixing: bool,
    findings: &mut Vec<Finding>,
) {
    if skills.is_empty() {
        return;
    }
    names::check(skills, settings, findings);
    budgets::check(skills, settings, findings);
    hidden_text::check_settings(settings, findings);
    let resolver = Resolver::new(skills);
    let references = References::new(&resolver, is_fixing);
    let known_names = prose::Names::new(skills);
    let of_skills = parallel::map(skills.iter().collect(), |skill| {
        let mut found = references.check(skill);
        citations::check(skill, &resolver, settings, &mut found);
        anchors::check(skill, &resolver, &mut found);
        portability::check(&skill.folder, &skill.files, &mut found);
        house::check(skill, &resolver, settings, &mut found);
        left_out::check(skill, filter, ignored, &mut found);
        for file in strays::check(skill, settings, &mut found) {
            prose::check(skill, file, &known_names, &mut found);
            scripts::check(skill, file, &mut found);
            hidden_text::check(skill, file, &mut found);
            damage::check(skill, file, &mut found);
        }
        found
    });
    findings.extend(of_skills.into_iter().flatten());
    hosts::check(skills, settings, findings);
    listing::check(skills, settings, findings);
}
