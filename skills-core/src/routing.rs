//! Chooses how much a list of skills can say in the room that it has: `routing = "auto"`.
//!
//! It is const code, so that the compiler, `merge_catalogs!` and a server that hides skills all
//! give the same text.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

#[cfg(feature = "alloc")]
use crate::fold::{self, Group};
pub use crate::opening::without_opening;
use crate::{Limits, Size, Text};

/// A summary that was made from a description is cut to no fewer characters than this.
pub const SHORTEST_SUMMARY: usize = 60;
/// Ends a summary that was cut. Claude Code turns `…` into this, which would overrun a full budget.
pub const CUT_MARK: &str = "...";
/// How far a word may run past [`SHORTEST_SUMMARY`] before it is cut in the middle.
const LONGEST_WORD: usize = 24;
/// Families with more skills than this all count as the largest.
const LARGE_FAMILY: usize = 255;

/// How much a list says of each skill, from most to least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// A name and a summary.
    #[default]
    Lines,
    /// A name.
    Names,
    /// A name, or the start that it shares with others.
    Families,
    /// Only how many skills there are, and the largest families.
    Count,
    /// Nothing: `routing = "search"`.
    Search,
}

impl Step {
    /// Every step, in the order of its discriminant.
    pub const ALL: [Self; 5] =
        [Self::Lines, Self::Names, Self::Families, Self::Count, Self::Search];

    /// Its name in reports.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Names => "names",
            Self::Families => "families",
            Self::Count => "count",
            Self::Search => "search",
        }
    }
}

/// A skill that the model may pick. Lists of these are sorted by name.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its summary.
    pub summary: &'a str,
    /// Whether `summary_fallback` made the summary, which may then be cut.
    pub is_fallback: bool,
}

/// The room that a list has. It has less without summaries, since the text around it is longer.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// For [`Step::Lines`], or `None` if the text around them is already too long.
    pub lines: Option<Limits>,
    /// For the other steps, in bytes.
    pub names: usize,
}

impl Entry<'_> {
    /// Writes its routing line, with a fallback summary cut to about `cut` characters.
    pub const fn write_line(&self, text: &mut Text, cut: usize) {
        let is_cut = self.is_fallback && start_of(self.summary, cut).len() < self.summary.len();
        let whole = if is_cut { without_opening(self.summary) } else { self.summary };
        let kept = if is_cut { start_of(whole, cut) } else { whole };
        text.push("\n- ").push(self.name).push(": ").push(kept);
        if kept.len() < whole.len() {
            text.push(CUT_MARK);
        }
    }

    /// The size of that line.
    pub const fn line_size(&self, cut: usize) -> Size {
        let mut text = Text::new(&mut []);
        self.write_line(&mut text, cut);
        text.size()
    }
}

/// The whole words of `text` within `cut` characters, but at least [`SHORTEST_SUMMARY`] characters.
const fn start_of(text: &str, cut: usize) -> &str {
    let bytes = text.as_bytes();
    if bytes.len() <= cut {
        return text;
    }
    let mut at = 0;
    let mut characters = 0;
    let mut word_end = 0;
    while at < bytes.len() {
        if text.is_char_boundary(at) {
            if characters >= SHORTEST_SUMMARY && bytes[at] == b' ' {
                word_end = at;
            }
            // Scripts of three bytes a character, such as Chinese and Thai, have no spaces to end at.
            let is_unbroken = bytes[at] >= 0xE0 || characters >= SHORTEST_SUMMARY + LONGEST_WORD;
            if characters >= cut && (word_end > 0 || is_unbroken) {
                let end = if word_end > 0 { word_end } else { at };
                // A cut that saves no more than its own mark would make the line longer.
                return if bytes.len() - end > CUT_MARK.len() {
                    text.split_at(end).0
                } else {
                    text
                };
            }
            characters += 1;
        }
        at += 1;
    }
    text
}

/// Writes a line for each skill.
pub const fn write_lines(mut entries: &[Entry], text: &mut Text, cut: usize) {
    while let [entry, rest @ ..] = entries {
        entry.write_line(text, cut);
        entries = rest;
    }
}

/// It stops at the first line too many, so a large catalog costs no more than a small one.
const fn lines_fit(mut entries: &[Entry], mut limits: Limits, cut: usize) -> bool {
    while let [entry, rest @ ..] = entries {
        let Some(left) = limits.take(entry.line_size(cut), 0) else { return false };
        (limits, entries) = (left, rest);
    }
    true
}

/// The longest cut at which every skill gets a line, if there is one.
pub const fn longest_cut(entries: &[Entry], limits: Option<Limits>) -> Option<usize> {
    let Some(limits) = limits else { return None };
    if lines_fit(entries, limits, usize::MAX) {
        return Some(usize::MAX);
    }
    if !lines_fit(entries, limits, SHORTEST_SUMMARY) {
        return None;
    }
    let mut fits = SHORTEST_SUMMARY;
    let mut too_long = 2 * SHORTEST_SUMMARY;
    while lines_fit(entries, limits, too_long) {
        (fits, too_long) = (too_long, 2 * too_long);
    }
    while fits + 1 < too_long {
        let middle = fits.midpoint(too_long);
        if lines_fit(entries, limits, middle) { fits = middle } else { too_long = middle }
    }
    Some(fits)
}

/// What a name, or the start of a family of `count` names, adds to a list.
pub const fn item_bytes(label: &str, count: usize) -> usize {
    let folded = if count > 1 { "* ()".len() + count.ilog10() as usize + 1 } else { 0 };
    ", ".len() + label.len() + folded
}

/// Writes a name, or a family as `gke-* (28)`.
pub const fn write_item(text: &mut Text, label: &str, count: usize) {
    text.push(label);
    if count > 1 {
        text.push("* (").number(count).push(")");
    }
}

/// Whether every name fits in `limits` bytes.
pub const fn names_fit(mut entries: &[Entry], mut limits: usize) -> bool {
    while let [entry, rest @ ..] = entries {
        let Some(left) = limits.checked_sub(item_bytes(entry.name, 1)) else { return false };
        (limits, entries) = (left, rest);
    }
    true
}

/// Writes every name.
pub const fn write_names(mut entries: &[Entry], text: &mut Text) {
    let mut separator = ": ";
    while let [entry, rest @ ..] = entries {
        text.push(separator).push(entry.name);
        (separator, entries) = (", ", rest);
    }
}

/// The first word of the first name with its hyphen, and how many names start with that.
const fn first_family<'a>(entries: &[Entry<'a>]) -> (&'a str, usize) {
    let name = entries[0].name;
    let mut length = 0;
    let mut count = 1;
    while length < name.len() && name.as_bytes()[length] != b'-' {
        length += 1;
    }
    let Some((start, _)) = name.split_at_checked(length + 1) else { return (name, 1) };
    while count < entries.len() && crate::strip_prefix(entries[count].name, start).is_some() {
        count += 1;
    }
    (start, count)
}

/// Writes the largest families that fit in `limits` bytes, in the order of their names.
pub const fn write_largest_families(mut entries: &[Entry], text: &mut Text, limits: usize) {
    const OPENING: &str = ", among them";
    const fn rank(count: usize) -> usize {
        if count < LARGE_FAMILY { count } else { LARGE_FAMILY }
    }
    // Const code cannot sort, so one pass totals the bytes that the families of each size take.
    let mut bytes_by_size = [0; LARGE_FAMILY + 1];
    let mut rest = entries;
    while !rest.is_empty() {
        let (start, count) = first_family(rest);
        bytes_by_size[rank(count)] += item_bytes(start, count);
        rest = rest.split_at(count).1;
    }
    let mut left = limits.saturating_sub(OPENING.len());
    let mut smallest = LARGE_FAMILY;
    while smallest > 2 && bytes_by_size[smallest] <= left {
        (left, smallest) = (left - bytes_by_size[smallest], smallest - 1);
    }
    let mut separator = OPENING;
    while !entries.is_empty() {
        let (start, count) = first_family(entries);
        let is_last_size = rank(count) == smallest && item_bytes(start, count) <= left;
        if is_last_size {
            left -= item_bytes(start, count);
        }
        if is_last_size || rank(count) > smallest {
            write_item(text.push(separator).push(" "), start, count);
            separator = ",";
        }
        entries = entries.split_at(count).1;
    }
}

/// The best step that const code can reach, which has no memory to fold names in.
pub const fn unfolded_step(entries: &[Entry], space: Space) -> Step {
    if entries.is_empty() || longest_cut(entries, space.lines).is_some() {
        Step::Lines
    } else if names_fit(entries, space.names) {
        Step::Names
    } else {
        Step::Count
    }
}

/// How much of each skill a list says: at `step`, with fallback summaries `cut` as for [`write_lines`].
#[cfg(feature = "alloc")]
pub fn mentions(entries: &[Entry], step: Step, space: Space, cut: usize) -> Vec<Mention> {
    let is_named = |names: &[(&str, usize)], entry: &Entry| names.contains(&(entry.name, 1));
    let folded = if step == Step::Families { families(entries, space.names) } else { Vec::new() };
    let mention = |entry: &Entry| match step {
        Step::Lines => Mention::Line(entry.line_size(cut)),
        Step::Names => Mention::Name,
        Step::Families if is_named(&folded, entry) => Mention::Name,
        _ => Mention::Nothing,
    };
    entries.iter().map(mention).collect()
}

/// What a list says of one skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    /// A routing line of this size.
    Line(Size),
    /// Its name.
    Name,
    /// At most its family.
    Nothing,
}

/// Writes the list at a step that [`unfolded_step`] gave.
pub const fn write_unfolded(entries: &[Entry], text: &mut Text, step: Step, space: Space) {
    match (step, longest_cut(entries, space.lines)) {
        (Step::Lines, Some(cut)) => write_lines(entries, text, cut),
        (Step::Names, _) => write_names(entries, text),
        _ => write_largest_families(entries, text, space.names),
    }
}

/// Names and families, each with how many skills it stands for. They fit in `limits` bytes if any do.
#[cfg(feature = "alloc")]
pub fn families<'a>(entries: &[Entry<'a>], limits: usize) -> Vec<(&'a str, usize)> {
    let names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    let cost = |group: &Group| item_bytes(group.label, group.members.len());
    let mut groups = fold::fit(&names, '-', limits, &cost);
    // Where all names start alike, one family may stand for the whole catalog and say nothing.
    let mut left = limits.saturating_sub(groups.iter().map(cost).sum());
    if left > limits / 2 {
        let mut parts = Vec::new();
        for group in &groups {
            parts.append(&mut group.parts(&names, '-'));
        }
        crate::sort::by_key(&mut parts, |part| core::cmp::Reverse(part.members.len()));
        for part in parts {
            if cost(&part) <= left {
                left -= cost(&part);
                groups.push(part);
            }
        }
        crate::sort::by_key(&mut groups, |group| group.label);
    }
    groups.into_iter().map(|group| (group.label, group.members.len())).collect()
}

/// What the list takes when no family holds more than half of the skills.
#[cfg(feature = "alloc")]
#[inline]
pub fn bytes_of_small_families(entries: &[Entry]) -> usize {
    let names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    let cost = |group: &Group| item_bytes(group.label, group.members.len());
    let mut groups = fold::fit(&names, '-', 0, &cost);
    while let Some(at) =
        groups.iter().position(|group| group.members.len() > (names.len() / 2).max(1))
    {
        let parts = groups.swap_remove(at).parts(&names, '-');
        groups.extend(parts);
    }
    groups.iter().map(cost).sum()
}

/// What a list of such names and families takes.
pub fn bytes(items: &[(&str, usize)]) -> usize {
    items.iter().map(|(label, count)| item_bytes(label, *count)).sum()
}

/// The best step that fits, and the list at that step.
#[cfg(feature = "alloc")]
pub fn list(entries: &[Entry], space: Space) -> (Step, alloc::string::String) {
    let step = unfolded_step(entries, space);
    let folded = (step == Step::Count).then(|| families(entries, space.names));
    match folded.filter(|items| bytes(items) <= space.names) {
        None => (step, crate::render(|text| write_unfolded(entries, text, step, space))),
        Some(items) => {
            let write = |text: &mut Text| {
                for (index, item) in items.iter().enumerate() {
                    write_item(text.push(if index == 0 { ": " } else { ", " }), item.0, item.1);
                }
            };
            (Step::Families, crate::render(write))
        }
    }
}
