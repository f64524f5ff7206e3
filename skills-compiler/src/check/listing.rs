//! `listing-budget`: the hosts that would describe only some of the skills once they are installed.

use std::cmp::Reverse;

use skills_core::hosts::Listing;
use skills_core::sort;

use crate::listing::{Installed, LONGEST_DESCRIPTION, forecast};
use crate::resolve::Skill;
use crate::settings::Settings;
use crate::{Finding, Rule};

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let routed = skills.iter().filter(|skill| skill.routed);
    let installed = Vec::from_iter(routed.map(|skill| Installed {
        name: &skill.name,
        // What lies beyond has the finding `long-description`.
        description: skills_core::first_units(&skill.description.text, LONGEST_DESCRIPTION),
        when_to_use: &skill.when_to_use,
    }));
    for (index, (host, span)) in settings.hosts.iter().enumerate() {
        let is_repeat = settings.hosts[..index].iter().any(|(other, _)| other.id == host.id);
        let describes = |listing: &Listing| !matches!(listing, Listing::NamesOnly { .. });
        let Some(listing) = host.listing.filter(describes).filter(|_| !is_repeat) else { continue };
        let told = forecast(listing, &installed);
        if told.described == installed.len() {
            continue;
        }
        let message = format!(
            "`{}` would describe only {} of these {} skills once they are installed",
            host.id,
            told.described,
            installed.len()
        );
        let mut longest: Vec<_> =
            installed.iter().map(|skill| (skill.name, skill.description.chars().count())).collect();
        sort::by_key(&mut longest, |(_, length)| Reverse(*length));
        let longest = longest.iter().take(3).map(|(name, length)| format!("`{name}` ({length})"));
        let help = match told.can_fit {
            true => format!(
                "take {} characters out of the descriptions, of which the longest are {}",
                told.excess,
                Vec::from_iter(longest).join(", ")
            ),
            false => format!(
                "{} characters must go, which is more than the descriptions can spare: install fewer skills, or serve them",
                told.excess
            ),
        };
        let finding =
            Finding::new(Rule::ListingBudget, settings.document().at(span), message, help);
        findings.push(finding.about([host.id]).sized(told.excess));
    }
}
