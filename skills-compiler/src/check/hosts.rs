//! `host-limit`: what the hosts that `hosts` names would skip, refuse, rewrite or cut.

use std::collections::HashMap;

use skills_core::ENTRY;
use skills_core::hosts::Limit;

use crate::finding::{Finding, Place};
use crate::parse::File;
use crate::parse::frontmatter::{SPECIFIED, parse_yaml, split_at_fences, tag_in};
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::settings::Settings;

/// One way in which a skill passes a limit.
struct Violation {
    place: Place,
    /// What the host does.
    what: String,
    help: String,
    subject: Option<String>,
    size: Option<usize>,
}

impl Violation {
    fn new(place: Place, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place, what: what.into(), help: help.into(), subject: None, size: None }
    }

    fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    fn sized(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    fn finding(self, hosts: &[&str], limit: Limit) -> Finding {
        let message = format!("`{}` {}", hosts.join("` or `"), self.what);
        let subjects = hosts.iter().copied().chain(self.subject.as_deref());
        let mut finding =
            Finding::new(Rule::HostLimit, self.place, message, self.help).about(subjects);
        finding.details.size = self.size;
        // The skill still loads, and our own plugins have no such manifest.
        finding.is_never_an_error =
            matches!(limit, Limit::LoadsInnerSkills | Limit::InvokedInPortablePlugin(_));
        // A skill can pass the limit on its bytes too, at the same place.
        if let Limit::Files(_) = limit {
            finding.details.subjects.push("files".into());
        }
        finding
    }
}

pub(super) fn check(skills: &[Skill], settings: &Settings, findings: &mut Vec<Finding>) {
    let mut limits: Vec<(Limit, Vec<&str>)> = Vec::new();
    for (host, _) in &settings.hosts {
        for &limit in host.limits {
            match limits.iter_mut().find(|(other, _)| *other == limit) {
                Some((_, hosts)) if hosts.contains(&host.id) => {}
                Some((_, hosts)) => hosts.push(host.id),
                None => limits.push((limit, vec![host.id])),
            }
        }
    }
    for (limit, hosts) in limits {
        if let Limit::Skills(most) = limit
            && skills.len() > most
        {
            let what = format!("takes {most} skills, and the tree has {}", skills.len());
            let violation = Violation::new(Place::path(""), what, "leave some out with `exclude`");
            findings.push(violation.sized(skills.len()).finding(&hosts, limit));
        }
        for skill in skills {
            for violation in violations(skill, limit) {
                findings.push(violation.finding(&hosts, limit));
            }
        }
    }
    if !settings.hosts.is_empty() {
        for skill in skills {
            findings.extend(skill.files.iter().filter_map(|file| cut_file(skill, file, settings)));
        }
    }
}

/// One finding if any of the hosts would cut the file, however many do.
fn cut_file(skill: &Skill, file: &File, settings: &Settings) -> Option<Finding> {
    let is_entry = file.path == ENTRY;
    let text = if is_entry { skill.shipped_entry() } else { file.text()? };
    let mut cuts = Vec::new();
    for (host, _) in &settings.hosts {
        if let Some((most, has, unit)) =
            host.limits.iter().find_map(|limit| limit.cut(&file.path, text))
        {
            let cut = format!("`{}` reads {most} of its {has} {unit}", host.id);
            if !cuts.contains(&cut) {
                cuts.push(cut);
            }
        }
    }
    if cuts.is_empty() {
        return None;
    }
    let message = format!("this file would be cut once it is installed: {}", cuts.join("; "));
    let help = if is_entry {
        "move what is not always needed into files under references/"
    } else {
        "split it into smaller files, and wrap long lines"
    };
    let place = Place::path(&paths::join(&skill.folder.path, &file.path));
    let finding = Finding::new(Rule::HostLimit, place, message, help)
        .about(["cut"])
        .sized(file.portable_size());
    Some(Finding { is_never_an_error: !is_entry, ..finding })
}

fn violations(skill: &Skill, limit: Limit) -> Vec<Violation> {
    let entry = skill.entry();
    let files = &skill.folder.files;
    let at_name = |what: String, subject: &str| {
        vec![
            Violation::new(entry.at(&skill.name_span), what, "rename the skill and its folder")
                .about(subject),
        ]
    };
    let place =
        |path: &str| Place::path(paths::join(&skill.folder.path, path).trim_end_matches('/'));
    let too_large = |path: &str, most: usize, of_what: &str, size: usize| {
        let help = "make it smaller, or name what is not needed in `exclude`";
        let violation = Violation::new(
            place(path),
            format!("takes {most} {of_what}, and this has {size}"),
            help,
        );
        (size > most).then(|| violation.sized(size))
    };
    let over = |most: usize, is_entry: bool| {
        let mut violations = Vec::new();
        for file in files {
            if (file.path == ENTRY) == is_entry
                && file.metadata.size > most as u64
                && let Some(mut violation) =
                    too_large(&file.path, most, "bytes here", file.metadata.size as usize)
            {
                violation.size = skill.file(&file.path).map(File::portable_size).or(violation.size);
                violations.push(violation);
            }
        }
        violations
    };
    let key = |wanted: &str| skill.keys.iter().find(|key| key.text == wanted);
    match limit {
        Limit::SkipsName(name) if skill.bare_name() == name => {
            at_name(format!("skips a skill called `{name}`"), name)
        }
        Limit::ReservedWord(word) if skill.bare_name().contains(word) => {
            at_name(format!("refuses `{word}` in a name"), word)
        }
        // A skill that declares arguments means them.
        Limit::ReplacesNumberedArguments if key("argument-hint").or(key("arguments")).is_none() => {
            let mut places = HashMap::<&str, Vec<usize>>::new();
            for (at, _) in entry.text.match_indices('$') {
                if at >= skill.body && is_numbered_argument(entry.text, at) {
                    places.entry(&entry.text[at..at + 2]).or_default().push(at);
                }
            }
            let mut violations = Vec::new();
            for (argument, places) in &places {
                let what = format!("puts an argument in the place of `{argument}`, in code too");
                let help = "move the text into another file, or declare `argument-hint` if an argument is meant";
                let first = entry.at(&(places[0]..places[0] + 2));
                violations
                    .push(Violation::new(first, what, help).about(argument).sized(places.len()));
            }
            violations
        }
        Limit::ListsManualSkills(file)
            if !skill.routed && file.is_none_or(|file| !forbids_implicit_use(skill, file)) =>
        {
            let help = file.map_or("say in the description that only the user may start it, and lower this rule for the skill".into(), |file| {
                format!("write `allow_implicit_invocation: false` under `policy:` in `{file}`")
            });
            let place = key("disable-model-invocation").map(|key| entry.at(&key.span));
            Vec::from_iter(
                place.map(|place| {
                    Violation::new(place, "still lists this skill to its model", help)
                }),
            )
        }
        Limit::SpecifiedKeysOnly => {
            let mut violations = Vec::new();
            for key in &skill.keys {
                if !SPECIFIED.contains(&key.text.as_str()) {
                    let what = format!("refuses the key `{}`", key.text);
                    let help = "move it under `metadata`";
                    violations
                        .push(Violation::new(entry.at(&key.span), what, help).about(&key.text));
                }
            }
            violations
        }
        Limit::NoTags => Vec::from_iter(tag_in(&skill.description.text).map(|tag| {
            let place = entry.at(&skill.description.span);
            let tag = format!("<{tag}>");
            let what = format!("refuses the tag `{tag}` in a description");
            Violation::new(place, what, "write it without angle brackets").about(&tag)
        })),
        Limit::OneEntry => {
            let mut violations = Vec::new();
            for file in files {
                if file.path != ENTRY && paths::file_name(&file.path).eq_ignore_ascii_case(ENTRY) {
                    let what = "refuses a second SKILL.md in a skill";
                    violations.push(Violation::new(place(&file.path), what, "rename this one"));
                }
            }
            violations
        }
        Limit::LoadsInnerSkills => {
            let mut violations = Vec::new();
            for file in skill.files.iter() {
                if file.path.ends_with("/SKILL.md")
                    && split_at_fences(file.text().unwrap_or_default()).is_err()
                {
                    let what =
                        "takes this for a skill, and logs an error since it has no frontmatter";
                    let help = "rename it, or give it a name and a description";
                    violations.push(Violation::new(place(&file.path), what, help).about("inner"));
                }
            }
            violations
        }
        Limit::InvokedInPortablePlugin(most)
            if skill.shipped_entry().len() > most && is_in_portable_plugin(skill) =>
        {
            let what = format!(
                "gives its model {most} bytes of this when the user invokes it, since the plugin's root has a plugin.json with a `$schema`"
            );
            let help = "keep only `.claude-plugin/plugin.json`, which Codex reads too, or shorten the skill";
            vec![Violation::new(place(ENTRY), what, help).about("plugin.json")]
        }
        Limit::Files(most) => Vec::from_iter(too_large("", most, "files a skill", files.len())),
        Limit::SkillBytes(most) => {
            let bytes: u64 = files.iter().map(|file| file.metadata.size).sum();
            let violation = too_large("", most, "bytes a skill", bytes as usize);
            let portable = || skill.files.iter().map(File::portable_size).sum();
            Vec::from_iter(violation.map(|violation| violation.sized(portable())))
        }
        Limit::EntryBytes(most) => over(most, true),
        Limit::FileBytes(most) => over(most, false),
        _ => Vec::new(),
    }
}

fn is_in_portable_plugin(skill: &Skill) -> bool {
    let folder = skill.folder.real_path("").unwrap_or_default();
    let plugin = folder
        .ancestors()
        .find(|above| above.ends_with("skills"))
        .and_then(|skills| skills.parent());
    plugin
        .and_then(|plugin| skill.folder.vfs.text(&plugin.join("plugin.json")))
        .is_some_and(|text| text.contains("agent-plugins.org/schemas/"))
}

/// Whether the skill's `file` has the one setting that keeps it from Codex's model.
fn forbids_implicit_use(skill: &Skill, file: &str) -> bool {
    let text = skill.file(file).and_then(|file| file.text()).unwrap_or_default();
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let root = parse_yaml(text, start..text.len(), "the file", 1 << 20).ok();
    root.is_some_and(|root| {
        root.get("policy").and_then(|policy| policy.get("allow_implicit_invocation")?.flag())
            == Some(false)
    })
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
