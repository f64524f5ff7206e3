//! Whether requests still reach their skills, and the model is still told of them.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use skills_core::hosts::HOSTS;
use skills_core::routing::Step;
use skills_runtime::__private::routing_status;
use skills_runtime::{Catalog, Skill};

use super::skill::Pair;
use crate::eval::Case;

#[derive(Serialize)]
pub(crate) struct LostCase {
    pub skill: &'static str,
    pub phrase: String,
    pub should_trigger: bool,
    pub winner: Option<&'static str>,
}

/// Those of `cases` that pass with the older catalog and fail with the newer. `kept` has the skills of both.
pub(super) fn lost_cases(
    [before, after]: [&Catalog; 2],
    kept: &[(Skill, Skill)],
    cases: Vec<Case>,
) -> Vec<LostCase> {
    let old_names: HashMap<_, _> = kept.iter().map(|(old, new)| (new.name(), old.name())).collect();
    // With a line for each skill, a model picks by those lines, though the search reads the bodies too.
    let picks_by_lines = routing_status(after).step == Step::Lines;
    let line = |skill: Skill| (skill.name(), skill.summary(), skill.description());
    let same_lines: HashSet<_> = kept
        .iter()
        .filter(|(old, new)| line(*old) == line(*new))
        .map(|(_, new)| new.name())
        .collect();
    let lost = |Case { skill, phrase, should_trigger }| {
        let best =
            |catalog: &Catalog| catalog.search(&phrase).first().map(|hit| hit.skill().name());
        let passes = |winner, name| (winner == Some(name)) == should_trigger;
        let old_name = *old_names.get(skill)?;
        let winner = best(after);
        let has_cause = |rival: Option<&str>| {
            !picks_by_lines
                || !same_lines.contains(skill)
                || rival.is_some_and(|rival| !same_lines.contains(rival))
        };
        // A case that must not trigger is lost when the skill that won it gives way.
        let is_lost = !passes(winner, skill)
            && passes(best(before), old_name)
            && has_cause(if should_trigger { winner } else { best(before) });
        is_lost.then(|| LostCase { skill, phrase: phrase.clone(), should_trigger, winner })
    };
    cases.into_iter().filter_map(lost).collect()
}

#[derive(Serialize)]
pub(crate) struct Described {
    pub described: usize,
    pub of: usize,
}

/// The hosts that leave more of the installed skills without a description than before.
pub(super) fn fewer_described(catalogs: [&Catalog; 2]) -> BTreeMap<&'static str, Pair<Described>> {
    let of_host = |host: &'static skills_core::hosts::Host| {
        let listing = host.listing?;
        let told = Pair::of(catalogs, |catalog| Described {
            described: crate::routing::installed(catalog, listing).described,
            of: catalog.skills().filter(Skill::is_routed).count(),
        });
        let left_out = |told: &Described| told.of.saturating_sub(told.described);
        (told.before.described > 0 && left_out(&told.after) > left_out(&told.before))
            .then_some((host.id, told))
    };
    HOSTS.iter().filter_map(of_host).collect()
}
