//! Settles each skill's name, summary and siblings, and so all that an agent is told.

mod footer;
mod groups;
mod names;
mod skill;
mod summaries;
mod targets;
pub(crate) mod wording;

use skills_core::{SkillId, sort};

use self::groups::Member;
pub(crate) use self::skill::Skill;
pub(crate) use self::targets::{Resolver, Target};
use crate::filter::Filter;
use crate::finding::Finding;
use crate::marketplace::{Marketplace, Plugin};
use crate::parse::{File, Parsed};
use crate::settings::{Home, Settings};
use crate::walk::Folder;

/// All that checks read and tables hold.
#[derive(Default)]
pub(crate) struct Resolved {
    /// By name.
    pub skills: Vec<Skill>,
    pub shared: Option<(Folder, Vec<File>)>,
    pub plugins: Vec<Plugin>,
}

pub(crate) fn skills(
    parsed: Vec<Parsed>,
    market: &Marketplace,
    settings: &Settings,
    filter: Filter,
    findings: &mut Vec<Finding>,
) -> Vec<Skill> {
    let mut members = Vec::new();
    for skill in parsed {
        let name = names::served(&skill, settings, findings);
        members.push(Member { skill, name, groups: Vec::new(), copies: Vec::new() });
    }
    let members = groups::assign(members, market, settings, filter, findings);
    let meant = if members.is_empty() {
        Vec::new()
    } else {
        summaries::stale_entries(&members, settings, findings)
    };
    let mut skills = Vec::new();
    for member in members {
        let home = home_of(&member, settings);
        let summary = summaries::choose(&member, &meant, settings, findings);
        let Member { skill, name, groups, copies } = member;
        let frontmatter = skill.frontmatter.unwrap_or_default();
        let mut skill = Skill {
            name: name.text,
            home,
            declared_name: frontmatter.name.unwrap_or_default().text,
            name_span: name.span,
            groups,
            copies,
            description: frontmatter.description.unwrap_or_default(),
            summary,
            routed: frontmatter.routed,
            user_invocable: frontmatter.user_invocable,
            when_to_use: frontmatter.when_to_use,
            script: frontmatter.script,
            json: frontmatter.json,
            keys: frontmatter.keys,
            body: frontmatter.body,
            stamped: frontmatter.stamped,
            outline: skill.outline,
            siblings: Vec::new(),
            folded: Vec::new(),
            folder: skill.folder,
            entry_path: skill.entry_path,
            files: skill.files,
        };
        skill.folded = footer::fold(&skill, settings);
        skills.push(skill);
    }
    sort::by(&mut skills, |a, b| a.name.cmp(&b.name));
    let resolver = Resolver::new(&skills);
    let siblings: Vec<_> = skills.iter().map(|skill| resolver.siblings(skill)).collect();
    for (skill, siblings) in skills.iter_mut().zip(siblings) {
        skill.siblings = siblings;
    }
    skills
}

fn home_of(member: &Member, settings: &Settings) -> Home {
    if let Some(home) = settings.pack.as_ref().and_then(|pack| pack.homes.get(&member.name.text)) {
        return home.clone();
    }
    let qualifier = SkillId::parse(&member.name.text).group;
    Home {
        group: qualifier.map(str::to_owned).or(member.groups.first().cloned()),
        has_namesake: qualifier.is_some(),
    }
}
