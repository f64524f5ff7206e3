//! `host-limit`: what the hosts that `hosts` names would skip, refuse, rewrite or cut.

use std::collections::HashSet;

use skills_core::ENTRY;
use skills_core::hosts::Limit;

use crate::finding::{Finding, Place};
use crate::parse::frontmatter::{SPECIFIED, tag_in};
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::settings::Settings;

/// Where, what the host does, and the help.
type Breach = (Place, String, String);

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let mut limits: Vec<(Limit, Vec<&str>)> = Vec::new();
    for (host, limit) in settings
        .hosts
        .iter()
        .flat_map(|(host, _)| host.limits.iter().map(move |limit| (host, *limit)))
    {
        match limits.iter_mut().find(|(other, _)| *other == limit) {
            Some((_, hosts)) => hosts.extend((!hosts.contains(&host.id)).then_some(host.id)),
            None => limits.push((limit, vec![host.id])),
        }
    }
    let mut found = Vec::new();
    for (limit, hosts) in limits {
        let breaches = match limit {
            Limit::Skills(most) if skills.len() > most => {
                vec![(
                    Place::path(""),
                    format!("takes {most} skills, and the tree has {}", skills.len()),
                    "leave some out with `exclude`".into(),
                )]
            }
            _ => skills.iter().flat_map(|skill| breaches(skill, limit)).collect(),
        };
        let finding = |(place, what, help): Breach| {
            Finding::new(Rule::HostLimit, place, format!("`{}` {what}", hosts.join("` or `")), help)
        };
        found.extend(breaches.into_iter().map(finding));
    }
    let cut: Vec<_> = skills.iter().flat_map(|skill| cut_files(skill, settings)).collect();
    let is_told = |finding: &&Finding| settings.levels.of(finding).is_some();
    let cut_paths: HashSet<_> = cut.iter().filter(is_told).map(Finding::path).collect();
    findings.retain(|finding| {
        finding.rule != Rule::LongDocument || !cut_paths.contains(finding.path())
    });
    found.extend(cut);
    // One fault gives one finding, and the host's says more.
    let spot = |finding: &Finding| Some((finding.path().to_owned(), finding.range()?));
    let told: HashSet<_> = found
        .iter()
        .filter(|finding| settings.levels.of(finding).is_some())
        .filter_map(spot)
        .collect();
    findings.retain(|finding| {
        !matches!(finding.rule, Rule::UnknownField | Rule::Portability)
            || !spot(finding).is_some_and(|spot| told.contains(&spot))
    });
    findings.extend(found);
}

/// One finding for each file that any of the hosts would cut, however many do.
fn cut_files<'a>(skill: &'a Skill, settings: &'a Settings) -> impl Iterator<Item = Finding> + 'a {
    skill.files.iter().filter(|_| !settings.hosts.is_empty()).filter_map(move |file| {
        let text = file.text()?;
        let mut cuts = Vec::new();
        for (host, _) in &settings.hosts {
            let cut = host.limits.iter().find_map(|limit| limit.cut(&file.path, text));
            let told = cut
                .map(|(most, has, unit)| format!("`{}` reads {most} of its {has} {unit}", host.id));
            cuts.extend(told.filter(|told| !cuts.contains(told)));
        }
        let message = format!("this file would be cut once it is installed: {}", cuts.join("; "));
        let help = match file.path == ENTRY {
            true => "move what is not always needed into files under references/",
            false => "split it into smaller files, and wrap long lines",
        };
        let place = Place::path(&paths::join(&skill.folder.path, &file.path));
        let finding = Finding::new(Rule::HostLimit, place, message, help);
        (!cuts.is_empty()).then_some(Finding { is_mild: file.path != ENTRY, ..finding })
    })
}

fn breaches(skill: &Skill, limit: Limit) -> Vec<Breach> {
    let (entry, files) = (skill.entry(), &skill.folder.files);
    let at_name = |what: String| {
        vec![(entry.at(&skill.name_span), what, "rename the skill and its folder".to_owned())]
    };
    let at_path = |path: &str, what: String| {
        let place = Place::path(paths::join(&skill.folder.path, path).trim_end_matches('/'));
        (place, what, "make it smaller, or name what is not needed in `exclude`".to_owned())
    };
    let over = |most: usize, is_entry: bool| {
        let large =
            files.iter().filter(|file| (file.path == ENTRY) == is_entry && file.size > most as u64);
        large
            .map(|file| {
                at_path(&file.path, format!("takes {most} bytes here, and this has {}", file.size))
            })
            .collect()
    };
    let bytes: u64 = files.iter().map(|file| file.size).sum();
    let key = |wanted: &str| skill.keys.iter().find(|key| key.text == wanted);
    match limit {
        Limit::SkipsName(name) if skill.name == name => {
            at_name(format!("skips a skill called `{name}`"))
        }
        Limit::ReservedWord(word) if skill.name.contains(word) => {
            at_name(format!("refuses `{word}` in a name"))
        }
        // A skill that declares arguments means them.
        Limit::ReplacesNumberedArguments if key("argument-hint").or(key("arguments")).is_none() => {
            let mut seen = HashSet::new();
            let numbered = entry
                .text
                .match_indices('$')
                .map(|(at, _)| at)
                .filter(|&at| at >= skill.body && is_numbered_argument(entry.text, at));
            let breach = |at: usize| {
                let what = format!(
                    "puts an argument in the place of `{}`, in code too",
                    &entry.text[at..at + 2]
                );
                (entry.at(&(at..at + 2)), what, "move the text into another file, or declare `argument-hint` if an argument is meant".into())
            };
            numbered.filter(|&at| seen.insert(&entry.text[at..at + 2])).map(breach).collect()
        }
        Limit::ListsManualSkills(file)
            if !skill.routed && file.is_none_or(|file| skill.file(file).is_none()) =>
        {
            let help = file.map_or("say in the description that only the user may start it, and lower this rule for the skill".into(), |file| {
                format!("add `{file}` with `allow_implicit_invocation: false` under `policy:`")
            });
            let breach = |key: &crate::text::Located| {
                (entry.at(&key.span), "still lists this skill to its model".into(), help)
            };
            key("disable-model-invocation").map(breach).into_iter().collect()
        }
        Limit::SpecifiedKeysOnly => {
            let others = skill.keys.iter().filter(|key| !SPECIFIED.contains(&key.text.as_str()));
            others
                .map(|key| {
                    (
                        entry.at(&key.span),
                        format!("refuses the key `{}`", key.text),
                        "move it under `metadata`".into(),
                    )
                })
                .collect()
        }
        Limit::NoTags => {
            let breach = |tag| {
                (
                    entry.at(&skill.description.span),
                    format!("refuses the tag `<{tag}>` in a description"),
                    "write it without angle brackets".into(),
                )
            };
            tag_in(&skill.description.text).map(breach).into_iter().collect()
        }
        Limit::OneEntry => {
            let others = files.iter().filter(|file| {
                file.path != ENTRY && paths::file_name(&file.path).eq_ignore_ascii_case(ENTRY)
            });
            others
                .map(|file| {
                    (
                        at_path(&file.path, String::new()).0,
                        "refuses a second SKILL.md in a skill".into(),
                        "rename this one".into(),
                    )
                })
                .collect()
        }
        Limit::Files(most) if files.len() > most => {
            vec![at_path("", format!("takes {most} files a skill, and this has {}", files.len()))]
        }
        Limit::SkillBytes(most) if bytes > most as u64 => {
            vec![at_path("", format!("takes {most} bytes a skill, and this has {bytes}"))]
        }
        Limit::EntryBytes(most) => over(most, true),
        Limit::FileBytes(most) => over(most, false),
        _ => Vec::new(),
    }
}

/// `$2`, but not `$4.50`, `$20`, `$5k` or an escaped one.
fn is_numbered_argument(text: &str, at: usize) -> bool {
    match &text.as_bytes()[at + 1..] {
        _ if text[..at].ends_with('\\') => false,
        [b'0'..=b'9', b'.' | b',', b'0'..=b'9', ..] => false,
        [b'0'..=b'9', next, ..] => !next.is_ascii_alphanumeric() && *next != b'_',
        rest => matches!(rest, [b'0'..=b'9']),
    }
}
