//! Folds a list of files that is over `budgets.footer`.

use skills_core::fold::{self, Group};
use skills_core::wording::{ALL_FILES, SCRIPT_HINT};
use skills_core::{Size, sort};

use super::skill::Skill;
use crate::settings::Settings;

/// The paths and folders in the footer of `skill`, or nothing if all of its files fit.
pub(super) fn fold(skill: &Skill, settings: &Settings) -> Vec<String> {
    let Some(limit) = settings.footer else { return Vec::new() };
    let paths = skill.listed();
    let mut opening = String::new();
    let _ = settings.wording().open_footer(&mut opening);
    let hint = if skill.has_scripts() { SCRIPT_HINT } else { "" };
    let room = limit.saturating_sub(opening.len() + hint.len());
    let line = |path: &str| "\n- /".len() + skill.name.len() + Size::of(path).units;
    if paths.len() < 2 || paths.iter().map(|path| line(path)).sum::<usize>() <= room {
        return Vec::new();
    }

    let label = |group: &Group| match group.members.len() {
        1 => group.label.to_owned(),
        files => format!("{} ({files} files)", group.label),
    };
    let cost = |groups: &[Group]| groups.iter().map(|group| line(&label(group))).sum::<usize>();
    let mut least = fold::fit(&paths, '/', 0, &|group| line(&label(group)));
    // Files that lie beside SKILL.md have no folder to fold into.
    let has_too_many_loose = cost(&least) > room;
    if has_too_many_loose {
        least = vec![Group { label: ALL_FILES, members: 0..paths.len() }];
    }
    let mut left = room.saturating_sub(cost(&least));
    let mut kept = Vec::new();
    for index in cited(skill.entry().text, &paths) {
        let is_shown = least.iter().any(|group| group.label == paths[index]);
        if !is_shown && line(paths[index]) <= left {
            left -= line(paths[index]);
            kept.push(index);
        }
    }
    let kept = sort::distinct(kept);
    let lines = |group: &Group| {
        let mut lines = vec![label(group)];
        for index in &kept {
            if group.members.len() > 1 && group.members.contains(index) {
                lines.push(paths[*index].to_owned());
            }
        }
        lines
    };
    let cost = |group: &Group| lines(group).iter().map(|path| line(path)).sum();
    let groups = if has_too_many_loose { least } else { fold::fit(&paths, '/', room, &cost) };
    let mut footer = Vec::new();
    for group in &groups {
        footer.append(&mut lines(group));
    }
    footer
}

/// Which of the sorted `paths` occur in `text`, in the order of their first mention.
fn cited(text: &str, paths: &[&str]) -> Vec<usize> {
    let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    let mut found = Vec::new();
    let mut is_found = vec![false; paths.len()];
    let breaks = text.match_indices(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
    for rest in breaks.map(|(at, mark)| &text[at + mark.len()..]) {
        // `a.md.gz` sorts between `a.md` and a text that cites `a.md`, so look back a little.
        let mut near = (0..paths.partition_point(|path| *path <= rest)).rev().take(4);
        if let Some(index) = near.find(|index| rest.starts_with(paths[*index]))
            && !std::mem::replace(&mut is_found[index], true)
        {
            found.push(index);
        }
    }
    found
}
