//! Tells a renamed skill from one that went and one that came.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// A skill that only one side has under its name.
pub(crate) struct Unmatched<'a> {
    pub folders: Vec<&'a str>,
    /// Its SKILL.md.
    pub text: &'a str,
}

/// The share of the longer SKILL.md that both must have, as git counts a rename.
const ALIKE: f64 = 0.5;

/// How many added skills a removed one is compared with: those that have its rarest lines.
const MAX_CANDIDATES: usize = 24;

type Lines<'a> = BTreeSet<&'a str>;

fn lines<'a>(skill: &Unmatched<'a>) -> Lines<'a> {
    let lines = skill.text.lines().map(str::trim);
    lines
        .filter(|line| !["", "---", "metadata:"].contains(line) && !line.starts_with("name:"))
        .collect()
}

fn likeness<'a>(old: &Lines<'a>, new: &Lines<'a>) -> f64 {
    fn bytes<'a>(lines: impl IntoIterator<Item = &'a &'a str>) -> f64 {
        lines.into_iter().map(|line| line.len()).sum::<usize>() as f64
    }
    bytes(old.intersection(new)) / bytes(old).max(bytes(new))
}

/// The places in `removed` and in `added` of each skill that is in both, the most alike first.
pub(crate) fn find<'a>(removed: &[Unmatched<'a>], added: &[Unmatched<'a>]) -> Vec<(usize, usize)> {
    let added_lines = Vec::from_iter(added.iter().map(lines));
    let mut by_folder = HashMap::new();
    let mut by_text = HashMap::<&Lines, VecDeque<usize>>::new();
    let mut by_line = HashMap::<&str, Vec<usize>>::new();
    for (number, lines) in added_lines.iter().enumerate() {
        by_folder.extend(added[number].folders.iter().map(|folder| (folder, number)));
        by_text.entry(lines).or_default().push_back(number);
        for line in lines {
            by_line.entry(line).or_default().push(number);
        }
    }

    let mut likely = Vec::new();
    for (place, old) in removed.iter().enumerate() {
        let old_lines = lines(old);
        if let Some(&number) = old.folders.iter().find_map(|folder| by_folder.get(folder)) {
            likely.push((2.0, place, number));
        }
        let mut bearers = Vec::from_iter(old_lines.iter().filter_map(|line| by_line.get(line)));
        bearers.sort_by_key(|numbers| numbers.len());
        let same_text = by_text.get_mut(&old_lines).and_then(VecDeque::pop_front);
        let candidates = bearers.into_iter().flatten().copied().take(MAX_CANDIDATES);
        for number in BTreeSet::from_iter(candidates.chain(same_text)) {
            let likeness = likeness(&old_lines, &added_lines[number]);
            if likeness >= ALIKE {
                likely.push((likeness, place, number));
            }
        }
    }
    likely.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut pairs = Vec::new();
    let mut taken_old = HashSet::new();
    let mut taken_new = HashSet::new();
    for (_, old, new) in likely {
        if !taken_old.contains(&old) && taken_new.insert(new) {
            taken_old.insert(old);
            pairs.push((old, new));
        }
    }
    pairs
}
