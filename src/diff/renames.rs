//! Tells a renamed skill from one that went and one that came.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use skills_runtime::Skill;

/// The share of the longer SKILL.md that both must have, as git counts a rename.
const ALIKE: f64 = 0.5;

/// How many added skills a removed one is compared with: those that have its rarest lines.
const MAX_CANDIDATES: usize = 24;

type Lines = BTreeSet<&'static str>;

fn lines(skill: &Skill) -> Lines {
    let lines = skill.entry().text().unwrap_or_default().lines().map(str::trim);
    lines
        .filter(|line| !["", "---", "metadata:"].contains(line) && !line.starts_with("name:"))
        .collect()
}

fn likeness(old: &Lines, new: &Lines) -> f64 {
    fn bytes<'a>(lines: impl IntoIterator<Item = &'a &'a str>) -> f64 {
        lines.into_iter().map(|line| line.len()).sum::<usize>() as f64
    }
    bytes(old.intersection(new)) / bytes(old).max(bytes(new))
}

/// Takes the pairs out of `removed` and `added`, the most alike first.
pub(super) fn take(removed: &mut Vec<Skill>, added: &mut Vec<Skill>) -> Vec<(Skill, Skill)> {
    let added_lines = Vec::from_iter(added.iter().map(lines));
    let mut by_folder = HashMap::new();
    let mut by_text = HashMap::<&Lines, VecDeque<usize>>::new();
    let mut by_line = HashMap::<&str, Vec<usize>>::new();
    for (number, lines) in added_lines.iter().enumerate() {
        by_folder.extend(added[number].folders().map(|folder| (folder, number)));
        by_text.entry(lines).or_default().push_back(number);
        for line in lines {
            by_line.entry(line).or_default().push(number);
        }
    }

    let mut likely = Vec::new();
    for old in removed.iter() {
        let old_lines = lines(old);
        if let Some(&number) = old.folders().find_map(|folder| by_folder.get(folder)) {
            likely.push((2.0, *old, added[number]));
        }
        let mut bearers = Vec::from_iter(old_lines.iter().filter_map(|line| by_line.get(line)));
        bearers.sort_by_key(|numbers| numbers.len());
        let same_text = by_text.get_mut(&old_lines).and_then(VecDeque::pop_front);
        let candidates = bearers.into_iter().flatten().copied().take(MAX_CANDIDATES);
        for number in BTreeSet::from_iter(candidates.chain(same_text)) {
            let likeness = likeness(&old_lines, &added_lines[number]);
            if likeness >= ALIKE {
                likely.push((likeness, *old, added[number]));
            }
        }
    }
    likely.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut pairs = Vec::new();
    let mut taken = HashSet::new();
    for (_, old, new) in likely {
        if !taken.contains(old.name()) && !taken.contains(new.name()) {
            taken.extend([old.name(), new.name()]);
            pairs.push((old, new));
        }
    }
    removed.retain(|skill| !taken.contains(skill.name()));
    added.retain(|skill| !taken.contains(skill.name()));
    pairs.sort_by_key(|(_, new)| new.name());
    pairs
}
