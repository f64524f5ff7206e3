//! The checks on resolved skills. They change nothing.

mod budgets;
mod names;
mod portability;
mod references;

use crate::finding::Finding;
use crate::resolve::{Flat, Skill};
use crate::settings::Settings;

pub(crate) fn catalog(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    names::check(skills, settings, findings);
    let checker = references::Checker { flat: Flat::new(skills), searches: Default::default() };
    for skill in skills {
        portability::check(&skill.folder, &skill.files, findings);
        checker.check_skill(skill, findings);
    }
    budgets::check(skills, settings, findings);
}
