//! `listing-budget`: the hosts that would describe only some of the skills once they are installed.

use std::cmp::Reverse;

use skills_core::hosts::Listing;
use skills_core::sort;

use crate::listing::{Installed, LONGEST_DESCRIPTION, forecast};
use crate::resolve::Skill;
use crate::settings::Settings;
use crate::{Finding, Rule};

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let mut installed = Vec::new();
    for skill in skills.iter().filter(|skill| skill.routed) {
        installed.push(Installed {
            name: &skill.name,
            // What lies beyond has the finding `long-description`.
            description: skills_core::first_units(&skill.description.text, LONGEST_DESCRIPTION),
            when_to_use: &skill.when_to_use,
        });
    }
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
        let help = match told.can_fit {
            true => format!(
                "take {} characters out of the descriptions, of which the longest are {}",
                told.excess,
                name_longest(&installed)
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

/// The three skills with the longest descriptions, each with that length.
fn name_longest(skills: &[Installed]) -> String {
    let mut lengths = Vec::new();
    for skill in skills {
        lengths.push((skill.name, skill.description.chars().count()));
    }
    sort::by_key(&mut lengths, |(_, length)| Reverse(*length));
    lengths.truncate(3);
    let mut named = Vec::new();
    for (name, length) in &lengths {
        named.push(format!("`{name}` ({length})"));
    }
    named.join(", ")
}
