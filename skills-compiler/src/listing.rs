//! Foretells what a host tells its model of a tree's skills once they are installed.

use skills_core::Size;
use skills_core::hosts::Listing;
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
fn leading(costs: impl Iterator<Item = usize>, mut room: usize) -> usize {
    costs.take_while(|cost| room.checked_sub(*cost).map(|left| room = left).is_some()).count()
}

/// What a host that lists skills in this way makes of `skills`, which are sorted by name.
pub fn forecast(listing: Listing, skills: &[Installed]) -> Forecast {
    let all = skills.len();
    let shortest = skills_core::routing::SHORTEST_SUMMARY;
    match listing {
        Listing::Whole => Forecast { named: all, described: all, excess: 0, can_fit: true },
        Listing::NamesOnly { tokens, markup } => {
            let lines = skills.iter().map(|skill| (2 * skill.name.len() + markup).div_ceil(4));
            Forecast { named: leading(lines, tokens), ..Forecast::default() }
        }
        Listing::FirstFit { columns, longest } => {
            let cost = |skill: &Installed| {
                let text = match skill.when_to_use {
                    "" => skill.description.to_owned(),
                    when => format!("{} - {when}", skill.description),
                };
                let kept = skills_core::first_units(&text, longest);
                ": ".len() + kept.replace('\n', " ").replace('<', "&lt;").width()
            };
            let names: usize = skills.iter().map(|skill| "- \n".len() + skill.name.len()).sum();
            let costs: Vec<_> = skills.iter().map(cost).collect();
            let mut left = columns.saturating_sub(names);
            let fits = |cost: &&usize| left.checked_sub(**cost).map(|rest| left = rest).is_some();
            Forecast {
                named: all,
                described: costs.iter().filter(fits).count(),
                excess: (names + costs.iter().sum::<usize>()).saturating_sub(columns),
                can_fit: names + all * shortest <= columns,
            }
        }
        Listing::UntilFull { units, markup, names } => {
            let length = |skill: &Installed| Size::of(skill.description).units;
            let cost = |skill: &Installed| {
                let escape = |c: char| match c {
                    '<' | '>' => "lt;".len(),
                    '&' => "amp;".len(),
                    '"' | '\'' => "quot;".len(),
                    _ => 0,
                };
                let escapes: usize = skill.description.chars().map(escape).sum();
                markup + skill.name.len() + length(skill) + escapes
            };
            let (loaded, skipped): (Vec<_>, Vec<_>) =
                skills.iter().partition(|skill| length(skill) <= LONGEST_DESCRIPTION);
            let described = leading(loaded.iter().copied().map(cost), units);
            let rest = loaded[described..].iter().map(|skill| skill.name.len() + ", ".len());
            let too_long = skipped.into_iter().map(|skill| length(skill) - LONGEST_DESCRIPTION);
            let least: usize =
                skills.iter().map(|skill| markup + skill.name.len() + shortest).sum();
            let total: usize = skills.iter().map(cost).sum();
            Forecast {
                named: described + leading(rest, names),
                described,
                excess: total.saturating_sub(units).max(too_long.sum()),
                can_fit: least <= units,
            }
        }
    }
}
