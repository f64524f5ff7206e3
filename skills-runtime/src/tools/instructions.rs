//! A server's instructions, of which some hosts show only the start of the first line.

use skills_core::description::Routing;
use skills_core::hosts::FIRST_LINE;
use skills_core::routing::{self, write_item};
use skills_core::tables::{At, TreeCell};
use skills_core::wording::{BREAK, READ_TOOL, SEARCH_TOOL};
use skills_core::{Budget, Limits, Size, render};

use super::Tools;
use crate::budget;

impl Tools {
    /// The instructions for a server whose `own` may be empty, or for an agent's system prompt.
    ///
    /// The start of the first line names the tool and as many skills or families as fit, and leaves at least
    /// half to your own opening words. The names take only room that the budget has left.
    pub fn instructions(&self, own: &str) -> String {
        self.instructions_naming(own, &mut Vec::new())
    }

    /// The skills that the first line names, for a server without instructions of its own.
    #[doc(hidden)]
    pub fn named_in_instructions(&self) -> Vec<&str> {
        let mut named = Vec::new();
        self.instructions_naming("", &mut named);
        named
    }

    fn instructions_naming<'a>(&'a self, own: &str, named: &mut Vec<&'a str>) -> String {
        let catalog = self.catalog.get();
        let own = own.trim_start();
        let ours = catalog.instructions();
        let rest = if own.is_empty() { ours.to_owned() } else { [own, BREAK, ours].concat() };
        let spare =
            budget::limit(&catalog, Budget::Instructions).saturating_sub(Size::of(&rest).units + 1);
        let opening = own.lines().next().map_or(0, |line| (line.len() + 1).min(FIRST_LINE / 2));
        // Hosts count in bytes or in characters, and bytes are never fewer.
        match self.lead(Limits { bytes: FIRST_LINE - opening, units: spare, ..Limits::NONE }, named)
        {
            None => rest,
            Some(lead) if opening == own.len() + 1 => format!("{own} {lead}{BREAK}{ours}"),
            Some(lead) => format!("{lead} {rest}"),
        }
    }

    fn lead<'a>(&'a self, limits: Limits, named: &mut Vec<&'a str>) -> Option<String> {
        let catalog = self.catalog.get();
        let wording = self.wording();
        let prefix = wording.tool_prefix;
        let routed = || self.skills().filter(|skill| skill.is_routed());
        let count = Some(routed().count()).filter(|count| *count > 0)?;
        let start = match wording.is_searched() {
            true => format!("Before a task, use {prefix}{SEARCH_TOOL} and {prefix}{READ_TOOL}"),
            false => format!("Skills to read with {prefix}{READ_TOOL} before a task"),
        };
        match catalog.lead().routing() {
            Routing::List => {
                return list(
                    start,
                    routed().map(|skill| (skill.name(), 1)),
                    Some(count),
                    limits,
                    named,
                );
            }
            Routing::Auto => {
                let start = if wording.is_searched() { start + " on these skills" } else { start };
                // Codex puts three dots in the place of a longer line's last characters.
                let limits = Limits { bytes: limits.bytes.saturating_sub("...".len()), ..limits };
                return self.names_and_families(start, limits, named);
            }
            Routing::Search => {}
        }
        let with_catalog = format!("{start} on the {count} skills of the catalog {}", wording.name);
        let start = if limits.after(&with_catalog).is_some_and(|left| left.bytes > 40) {
            with_catalog
        } else {
            start
        };
        let topics = catalog
            .trees()
            .flat_map(|tree| tree.text(At::tree(TreeCell::Topics)).split_terminator('\n'));
        let topics = topics.filter(|topic| routed().any(|skill| skill.name().contains(topic)));
        let intro =
            &wording.intro[..limits.after(&format!("{start}: ."))?.fit(wording.intro.as_bytes())];
        list(
            start,
            Some(intro.trim_end_matches('.'))
                .filter(|intro| !intro.is_empty())
                .into_iter()
                .chain(topics)
                .map(|topic| (topic, 0)),
            None,
            limits,
            named,
        )
    }

    /// `start`, then the names and families that stand for the most skills.
    fn names_and_families<'a>(
        &'a self,
        start: String,
        limits: Limits,
        named: &mut Vec<&'a str>,
    ) -> Option<String> {
        let entries = self.entries();
        let left = limits.after(&start)?.plain_bytes().saturating_sub(".".len());
        let mut items = routing::families(&entries, left);
        if routing::bytes(&items) > left {
            items.sort_by_key(|(label, count)| (std::cmp::Reverse(*count), label.len()));
            return list(start, items.into_iter(), Some(entries.len()), limits, named);
        }
        list(start, items.into_iter(), None, limits, named)
    }
}

/// `text`, then as many `items` as fit. Each stands for some skills, and the rest of the `total` are counted.
/// Those that are one skill's name go into `named`.
fn list<'a>(
    mut text: String,
    items: impl Iterator<Item = (&'a str, usize)>,
    mut total: Option<usize>,
    limits: Limits,
    named: &mut Vec<&'a str>,
) -> Option<String> {
    let mut longest = Some(format!("{text}.")).filter(|bare| limits.after(bare).is_some())?;
    let mut names = Vec::new();
    for (index, (label, count)) in items.enumerate() {
        if count == 1 {
            names.push(label);
        }
        let item = render(|text| write_item(text, label, count));
        total = total.map(|total| total - count);
        text = format!("{text}{} {item}", if index == 0 { ':' } else { ',' });
        if limits.after(&text).is_none() {
            break;
        }
        let closed = match total.unwrap_or(0) {
            0 => format!("{text}."),
            more => format!("{text} and {more} more."),
        };
        if limits.after(&closed).is_some() {
            longest = closed;
            named.append(&mut names);
        }
    }
    Some(longest)
}
