//! Foretells what a host tells its model of a tree's skills once they are installed.

use skills_core::Size;
use skills_core::hosts::Listing;
use skills_core::routing::SHORTEST_SUMMARY;
use unicode_width::UnicodeWidthStr;

/// A longer description makes a host that follows the specification skip the skill.
pub(crate) const LONGEST_DESCRIPTION: usize = 1024;

/// An installed skill that the model may pick.
#[derive(Clone, Copy, Debug)]
pub struct Installed<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its description.
    pub description: &'a str,
    /// Its `when_to_use`, or empty.
    pub when_to_use: &'a str,
}

/// What a host's list holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// How many skills it names.
    pub named: usize,
    /// How many of them it describes.
    pub described: usize,
    /// How many characters must go from the descriptions for all to fit.
    pub excess: usize,
    /// Whether all would fit with descriptions of one short sentence.
    pub can_fit: bool,
}

/// How many of the leading `costs` fit in `room`.
fn leading(costs: &[usize], room: usize) -> usize {
    let mut used = 0;
    for (count, cost) in costs.iter().enumerate() {
        used += cost;
        if used > room {
            return count;
        }
    }
    costs.len()
}

/// What a host that lists skills in this way makes of `skills`, which are sorted by name.
pub fn forecast(listing: Listing, skills: &[Installed]) -> Forecast {
    let all = skills.len();
    match listing {
        Listing::Whole => Forecast { named: all, described: all, excess: 0, can_fit: true },
        Listing::NamesOnly { tokens, markup } => {
            let mut lines = Vec::new();
            for skill in skills {
                lines.push((2 * skill.name.len() + markup).div_ceil(4));
            }
            Forecast { named: leading(&lines, tokens), ..Forecast::default() }
        }
        Listing::FirstFit { columns, longest } => first_fit(skills, columns, longest),
        Listing::UntilFull { units, markup, names } => until_full(skills, units, markup, names),
    }
}

/// Every skill is named, and gets its description if that still fits.
fn first_fit(skills: &[Installed], columns: usize, longest: usize) -> Forecast {
    let mut names = 0;
    for skill in skills {
        names += "- \n".len() + skill.name.len();
    }
    let mut left = columns.saturating_sub(names);
    let mut total = names;
    let mut described = 0;
    for skill in skills {
        let text = match skill.when_to_use {
            "" => skill.description.to_owned(),
            when => format!("{} - {when}", skill.description),
        };
        let kept = skills_core::first_units(&text, longest);
        let cost = ": ".len() + kept.replace('\n', " ").replace('<', "&lt;").width();
        total += cost;
        if cost <= left {
            left -= cost;
            described += 1;
        }
    }
    Forecast {
        named: skills.len(),
        described,
        excess: total.saturating_sub(columns),
        can_fit: names + skills.len() * SHORTEST_SUMMARY <= columns,
    }
}

/// Skills are described until `units` are used up, and then named until `names` are.
fn until_full(skills: &[Installed], units: usize, markup: usize, names: usize) -> Forecast {
    let mut costs = Vec::new();
    let mut name_costs = Vec::new();
    let mut total = 0;
    let mut least = 0;
    let mut too_long = 0;
    for skill in skills {
        let length = Size::of(skill.description).units;
        let mut cost = markup + skill.name.len() + length;
        for c in skill.description.chars() {
            cost += match c {
                '<' | '>' => "lt;".len(),
                '&' => "amp;".len(),
                '"' | '\'' => "quot;".len(),
                _ => 0,
            };
        }
        total += cost;
        least += markup + skill.name.len() + SHORTEST_SUMMARY;
        if length <= LONGEST_DESCRIPTION {
            costs.push(cost);
            name_costs.push(skill.name.len() + ", ".len());
        } else {
            too_long += length - LONGEST_DESCRIPTION;
        }
    }
    let described = leading(&costs, units);
    Forecast {
        named: described + leading(&name_costs[described..], names),
        described,
        excess: total.saturating_sub(units).max(too_long),
        can_fit: least <= units,
    }
}
