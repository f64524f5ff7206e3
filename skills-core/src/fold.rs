//! Shortens a sorted list by folding the items that start alike: names into families, files into folders.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

/// One item, or several that start alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group<'a> {
    /// The item, or the longest start that all members share, with its separator.
    pub label: &'a str,
    /// Where its members are in the list.
    pub members: Range<usize>,
}

impl<'a> Group<'a> {
    /// What it unfolds into. A single item has no parts.
    pub fn parts(&self, items: &[&'a str], separator: char) -> Vec<Self> {
        match self.members.len() {
            1 => Vec::new(),
            _ => split(items, self.members.clone(), self.label.len(), separator),
        }
    }
}

/// Groups the `members`, which share `depth` bytes, by their next word.
fn split<'a>(
    items: &[&'a str],
    members: Range<usize>,
    depth: usize,
    separator: char,
) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    let mut at = members.start;
    while at < members.end {
        let first = items[at];
        let count = first[depth..].find(separator).map_or(1, |word| {
            let start = &first[..=depth + word];
            items[at..members.end].partition_point(|item| item.starts_with(start)).max(1)
        });
        // In a sorted run, what the ends share is shared by all.
        let mut starts = first.rmatch_indices(separator).map(|(end, _)| &first[..=end]);
        let shared = starts.find(|start| count > 1 && items[at + count - 1].starts_with(start));
        groups.push(Group { label: shared.unwrap_or(first), members: at..at + count });
        at += count;
    }
    groups
}

/// The sorted `items`, folded just enough to cost at most `room`, or as far as they go if that is
/// not enough. The groups that are cheapest to unfold are unfolded, so the largest stay folded.
pub fn fit<'a>(
    items: &[&'a str],
    separator: char,
    room: usize,
    cost: &dyn Fn(&Group) -> usize,
) -> Vec<Group<'a>> {
    let mut fresh = split(items, 0..items.len(), 0, separator);
    let mut used: usize = fresh.iter().map(cost).sum();
    let mut groups = Vec::new();
    let mut queue = BinaryHeap::new();
    loop {
        for group in fresh {
            let parts = group.parts(items, separator);
            if !parts.is_empty() {
                let growth = parts.iter().map(cost).sum::<usize>() as isize - cost(&group) as isize;
                queue.push(Reverse((growth, groups.len())));
            }
            groups.push(Some((group, parts)));
        }
        // Two short names can cost less than their family, and are then unfolded whatever the room.
        let fits = |(growth, _): &(isize, _)| *growth <= 0 || used + *growth as usize <= room;
        let Some((growth, index)) = queue.pop().map(|next| next.0).filter(fits) else { break };
        used = used.saturating_add_signed(growth);
        fresh = groups[index].take().map(|(_, parts)| parts).unwrap_or_default();
    }
    let mut kept = Vec::new();
    for (group, _) in groups.into_iter().flatten() {
        kept.push(group);
    }
    crate::sort::by_key(&mut kept, |group| group.members.start);
    kept
}
