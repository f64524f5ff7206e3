//! The checks that need more than one frontmatter field.

mod budgets;
mod names;
mod portability;
mod references;
mod summaries;

pub(crate) use self::portability::portability;
pub(crate) use self::summaries::one_line;
use crate::Finding;
use crate::settings::Settings;
use crate::skill::Skill;

/// Settles each skill's name, summary and siblings, sorts the skills, and checks them as a catalog.
pub(crate) fn catalog(skills: &mut [Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    names::settle(skills, settings, findings);
    summaries::settle(skills, settings, findings);
    references::settle(skills, findings);
    budgets::check(skills, settings, findings);
}
