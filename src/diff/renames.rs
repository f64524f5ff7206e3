//! Tells a renamed skill from one that went and one that came.

use std::collections::HashSet;

use skills_runtime::Skill;

/// The share of the longer SKILL.md that both must have, as git counts a rename.
const ALIKE: f64 = 0.5;

fn lines(skill: &Skill) -> HashSet<&'static str> {
    let lines = skill.entry().text().unwrap_or_default().lines().map(str::trim);
    lines
        .filter(|line| !["", "---", "metadata:"].contains(line) && !line.starts_with("name:"))
        .collect()
}

/// Takes the pairs out of `removed` and `added`, the most alike first.
pub(super) fn take(removed: &mut Vec<Skill>, added: &mut Vec<Skill>) -> Vec<(Skill, Skill)> {
    fn bytes<'a>(lines: impl IntoIterator<Item = &'a &'a str>) -> f64 {
        lines.into_iter().map(|line| line.len()).sum::<usize>() as f64
    }
    let with_lines = |skill: &Skill| (*skill, lines(skill), bytes(&lines(skill)));
    let (mut likely, newer) = (Vec::new(), Vec::from_iter(added.iter().map(with_lines)));
    for (old, old_lines, old_bytes) in removed.iter().map(with_lines) {
        for (new, new_lines, new_bytes) in &newer {
            let shared = bytes(old_lines.intersection(new_lines)) / old_bytes.max(*new_bytes);
            let likeness = if old.folder() == new.folder() { 2.0 } else { shared };
            likely.extend((likeness >= ALIKE).then_some((likeness, old, *new)));
        }
    }
    likely.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut pairs, mut taken) = (Vec::new(), HashSet::new());
    for (_, old, new) in likely {
        if !taken.contains(old.name()) && !taken.contains(new.name()) {
            taken.extend([old.name(), new.name()]);
            pairs.push((old, new));
        }
    }
    [removed, added]
        .into_iter()
        .for_each(|skills| skills.retain(|skill| !taken.contains(skill.name())));
    pairs.sort_by_key(|(_, new)| new.name());
    pairs
}
