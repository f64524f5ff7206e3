//! A server's instructions, of which some hosts show only the start of the first line.

use skills_core::hosts::FIRST_LINE;
use skills_core::tables::{At, TreeCell};
use skills_core::wording::{BREAK, READ_TOOL, SEARCH_TOOL};
use skills_core::{Budget, Room, Size};

use super::Tools;
use crate::budget;

impl Tools {
    /// The instructions for a server whose `own` may be empty, or for an agent's system prompt.
    ///
    /// The start of the first line names the tool and as many skills as fit, and leaves at least
    /// half to your own opening words. The names take only room that the budget has left.
    pub fn instructions(&self, own: &str) -> String {
        let catalog = self.catalog.get();
        let (own, ours) = (own.trim_start(), catalog.instructions());
        let rest = if own.is_empty() { ours.to_owned() } else { [own, BREAK, ours].concat() };
        let spare =
            budget::limit(&catalog, Budget::Instructions).saturating_sub(Size::of(&rest).units + 1);
        let opening = own.lines().next().map_or(0, |line| (line.len() + 1).min(FIRST_LINE / 2));
        // Hosts count in bytes or in characters, and bytes are never fewer.
        match self.lead(Room { bytes: FIRST_LINE - opening, units: spare, ..Room::ENDLESS }) {
            None => rest,
            Some(lead) if opening == own.len() + 1 => format!("{own} {lead}{BREAK}{ours}"),
            Some(lead) => format!("{lead} {rest}"),
        }
    }

    fn lead(&self, room: Room) -> Option<String> {
        let catalog = self.catalog.get();
        let menu = catalog.menu();
        let prefix = menu.tool_prefix;
        let routed = || self.skills().filter(|skill| skill.is_routed());
        let count = Some(routed().count()).filter(|count| *count > 0)?;
        if !menu.searched {
            let start = format!("Skills to read with {prefix}{READ_TOOL} before a task");
            return list(start, routed().map(|skill| skill.name()), Some(count), room);
        }
        let start = format!("Before a task, use {prefix}{SEARCH_TOOL} and {prefix}{READ_TOOL}");
        let named = format!("{start} on the {count} skills of the catalog {}", menu.name);
        let start =
            if room.after(&named).is_some_and(|left| left.bytes > 40) { named } else { start };
        let topics = catalog
            .trees()
            .flat_map(|tree| tree.text(At::tree(TreeCell::Topics)).split_terminator('\n'));
        let topics = topics.filter(|topic| routed().any(|skill| skill.name().contains(topic)));
        let intro = &menu.intro[..room.after(&format!("{start}: ."))?.fit(menu.intro.as_bytes())];
        list(
            start,
            Some(intro.trim_end_matches('.'))
                .filter(|intro| !intro.is_empty())
                .into_iter()
                .chain(topics),
            None,
            room,
        )
    }
}

/// `start`, then as many of `items` as fit and how many of their `total` did not.
fn list<'a>(
    mut text: String,
    items: impl Iterator<Item = &'a str>,
    total: Option<usize>,
    room: Room,
) -> Option<String> {
    let mut longest = Some(format!("{text}.")).filter(|bare| room.after(bare).is_some())?;
    for (index, item) in items.enumerate() {
        text = format!("{text}{} {item}", if index == 0 { ':' } else { ',' });
        if room.after(&text).is_none() {
            break;
        }
        let closed = match total.map_or(0, |total| total - index - 1) {
            0 => format!("{text}."),
            more => format!("{text} and {more} more."),
        };
        if room.after(&closed).is_some() {
            longest = closed;
        }
    }
    Some(longest)
}
