//! Which groups each skill is in, and what that makes of namesakes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use skills_core::{SkillId, sort};

use crate::filter::Filter;
use crate::finding::Finding;
use crate::globs::GlobSet;
use crate::marketplace::Marketplace;
use crate::parse::{File, Parsed};
use crate::rule::Rule;
use crate::settings::Settings;
use crate::text::Located;

/// A skill on its way to its name.
pub(super) struct Member {
    pub skill: Parsed,
    pub name: Located,
    pub groups: Vec<String>,
    /// The folders of the identical copies that it stands for.
    pub copies: Vec<String>,
}

impl Member {
    fn join(&mut self, group: &str) {
        if !group.is_empty() && !self.groups.iter().any(|own| own == group) {
            self.groups.push(group.into());
        }
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let theirs = &other.skill.files;
        self.skill.files.len() == theirs.len()
            && self.skill.files.iter().zip(theirs.iter()).all(|(a, b)| {
                a.path == b.path && a.executable == b.executable && a.bytes() == b.bytes()
            })
    }

    fn cites_any(&self, names: &HashSet<String>) -> bool {
        let is_other = |part: &str| part != self.name.text && names.contains(part);
        let is_through_other = |path: &str| path.contains("..") && path.split('/').any(is_other);
        let links_to_other =
            |file: &File| file.references.iter().any(|link| is_through_other(&link.path));
        self.skill.files.iter().any(links_to_other)
            || self.skill.outline.runs.iter().any(|run| is_through_other(&run.path))
    }
}

/// Puts each skill in its groups, drops identical copies, and calls namesakes `group:name`.
pub(super) fn assign(
    mut members: Vec<Member>,
    market: &Marketplace,
    settings: &Settings,
    filter: Filter,
    findings: &mut Vec<Finding>,
) -> Vec<Member> {
    if settings.marketplace.is_none() && settings.groups.is_empty() {
        return members;
    }
    join_plugins(&mut members, market);
    let listed: Vec<_> = members
        .iter()
        .map(|member| (member.skill.folder.path.as_str(), !member.groups.is_empty()))
        .collect();
    findings.extend(market.left_out(&listed, filter));
    join_by_globs(&mut members, settings, findings);

    sort::by(&mut members, |a, b| a.name.text.cmp(&b.name.text));
    let mut by_name: Vec<Vec<Member>> = Vec::new();
    for member in members {
        match by_name.last_mut().filter(|same| same[0].name.text == member.name.text) {
            Some(same) => same.push(member),
            None => by_name.push(vec![member]),
        }
    }
    let differing = differing_names(&by_name);
    let mut named = Vec::new();
    for same in by_name {
        named.append(&mut qualified(without_copies(same, &differing, settings)));
    }
    named
}

/// The names that stand for several different skills.
fn differing_names(by_name: &[Vec<Member>]) -> HashSet<String> {
    let mut differing = HashSet::new();
    // Copies that stay apart are different skills to those that cite them in turn.
    loop {
        let before = differing.len();
        for same in by_name {
            let [first, _, ..] = same.as_slice() else { continue };
            let differs =
                |member: &Member| !member.is_copy_of(first) || member.cites_any(&differing);
            if !differing.contains(&first.name.text) && same.iter().any(differs) {
                differing.insert(first.name.text.clone());
            }
        }
        if differing.len() == before {
            return differing;
        }
    }
}

fn join_plugins(members: &mut [Member], market: &Marketplace) {
    let mut owners = HashMap::<PathBuf, Vec<usize>>::new();
    for (number, plugin) in market.plugins.iter().enumerate() {
        for path in &plugin.skills {
            // A plugin often has its skills as symlinks to a folder that several share.
            owners.entry(path.clone()).or_default().push(number);
            let mut links = vec![path.clone()];
            for name in market.vfs.names(path) {
                let child = path.join(name);
                if market.vfs.is_symlink(&child) {
                    links.push(child);
                }
            }
            for link in &links {
                if let Ok(real) = market.vfs.canonicalize(link) {
                    owners.entry(real).or_default().push(number);
                }
            }
        }
    }
    for member in members {
        let folder = market.tree.join(&member.skill.folder.path);
        let mut numbers = Vec::new();
        for above in folder.ancestors() {
            numbers.extend_from_slice(owners.get(above).map_or(&[], Vec::as_slice));
        }
        for number in sort::distinct(numbers) {
            member.join(&market.plugins[number].name);
        }
    }
}

fn join_by_globs(members: &mut [Member], settings: &Settings, findings: &mut Vec<Finding>) {
    // One set for all groups, so that the time does not grow with skills times groups.
    let mut globs = Vec::new();
    let mut groups = Vec::new();
    for (group, of_group) in &settings.groups {
        for glob in of_group {
            globs.push(glob.clone());
            groups.push(group.text.as_str());
        }
    }
    let set = GlobSet::new(globs);
    let mut is_used = vec![false; groups.len()];
    for member in members {
        for number in set.covering(&member.skill.folder.path) {
            is_used[number] = true;
            member.join(groups[number]);
        }
    }
    let document = settings.document();
    for (number, glob) in set.globs().iter().enumerate().filter(|(number, _)| !is_used[*number]) {
        let message = format!("`{}` in the group `{}` matches no skill", glob.text, groups[number]);
        let help = "name a skill's folder, or one above it, from the tree's root";
        let finding = Finding::new(Rule::IgnoredSetting, document.at(&glob.span), message, help);
        findings.push(finding.about(["groups", groups[number], &glob.text]));
    }
}

/// Copies that cite one of the `differing` names may each mean another skill by it, and so stay apart.
fn without_copies(
    mut same: Vec<Member>,
    differing: &HashSet<String>,
    settings: &Settings,
) -> Vec<Member> {
    // The copy that is kept is the one that is checked, so no override may excuse it if another has none.
    sort::by_key(&mut same, |Member { skill, .. }| {
        let is_excused =
            settings.levels.overrides.iter().any(|part| part.paths.covers(&skill.entry_path));
        (
            is_excused,
            skill.folder.vfs.is_symlink(&skill.folder.disk),
            skill.folder.path.matches('/').count(),
        )
    });
    let mut kept: Vec<Member> = Vec::new();
    for member in same {
        match kept
            .iter_mut()
            .find(|first| first.is_copy_of(&member) && !member.cites_any(differing))
        {
            Some(first) => {
                for group in member.groups.iter() {
                    first.join(group);
                }
                first.copies.push(member.skill.folder.path);
            }
            None => kept.push(member),
        }
    }
    kept
}

/// One that no group tells apart keeps its bare name, and gets a finding for it later.
fn qualified(mut same: Vec<Member>) -> Vec<Member> {
    if same.len() > 1 {
        let mut sizes = HashMap::<String, usize>::new();
        for member in &same {
            for group in &member.groups {
                *sizes.entry(group.clone()).or_default() += 1;
            }
        }
        for member in &mut same {
            if let Some(group) = member.groups.iter().find(|group| sizes[*group] == 1) {
                member.name.text =
                    SkillId { name: &member.name.text, group: Some(group) }.to_string();
            }
        }
    }
    same
}
