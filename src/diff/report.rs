//! A diff in sentences, the most important first.

use serde_json::Value;
use skills_core::Printable;
use skills_core::layout::count;
use skills_runtime::Skill;

use super::Diff;
use super::permissions::{Change, Permission};
use super::reach::LostCase;
use super::skill::{Changed, Pair, tokens};

/// GitHub drops a job's summary of over 1 MiB.
const MAX_MARKDOWN: usize = 900_000;
const MAX_FILES: usize = 20;

/// A line, and those that stand under it.
type Item = (String, Vec<String>);

fn alone(line: String) -> Item {
    (line, Vec::new())
}

fn value(value: &Value) -> String {
    if value.is_null() { "(not set)".into() } else { value.to_string() }
}

fn growth(Pair { before, after }: Pair<u64>) -> String {
    match before == after {
        true => format!("{after} tokens"),
        false => format!("{before} → {after} tokens ({:+})", after as i64 - before as i64),
    }
}

fn permission(Permission { name, change }: &Permission) -> Item {
    alone(match change {
        Change::Field { key, values } => {
            format!("{name}: {key}: {} → {}", value(&values.before), value(&values.after))
        }
        Change::Script { path } => format!("{name}: new script {path}"),
        Change::Executable { path } => format!("{name}: new executable {path}"),
        Change::Command { command } => {
            format!("{name}: Claude Code runs this when it loads the skill: {command}")
        }
    })
}

fn lost_case(LostCase { skill, phrase, should_trigger, winner }: &LostCase) -> Item {
    alone(match should_trigger {
        true => {
            format!("{phrase:?} reached {skill}, and now reaches {}", winner.unwrap_or("no skill"))
        }
        false => format!("{phrase:?} should not reach {skill}, and now does"),
    })
}

fn changed(Changed { name, fields, files, tokens }: &Changed) -> Item {
    let fields = fields.iter().flat_map(|(key, values)| {
        [
            format!("{key} was {}", value(&values.before)),
            format!("{key} is  {}", value(&values.after)),
        ]
    });
    let listed = files.iter().take(MAX_FILES).map(|file| match file.tokens {
        Pair { before: 0, after: 0 } => format!("{}: {}", file.change, file.path),
        tokens => format!("{}: {}, {}", file.change, file.path, growth(tokens)),
    });
    let more = (files.len() > MAX_FILES)
        .then(|| format!("and {} more, which --format json lists", files.len() - MAX_FILES));
    (
        format!("{name}: SKILL.md has {}", growth(*tokens)),
        fields.chain(listed).chain(more).collect(),
    )
}

fn sections(diff: &Diff) -> Vec<(&'static str, Vec<Item>)> {
    let Pair { before, after } = diff.routing_step;
    let step = |is_worse| {
        (before != after && diff.has_worse_step == is_worse)
            .then(|| alone(format!("the routing step goes from {before} to {after}")))
    };
    let hosts = diff.fewer_described.iter().map(|(host, Pair { before, after })| {
        alone(format!(
            "once installed, {host} describes {} of {} skills, where it described {} of {}",
            after.described, after.of, before.described, before.of
        ))
    });
    let whole = |skill: &Skill| {
        let size =
            format!("{} tokens, {}", tokens(skill.entry()), count(skill.files().len(), "file"));
        (format!("{}: {size}", skill.name()), vec![skill.description().to_owned()])
    };
    let plugins = diff.unbumped_plugins.iter().map(|plugin| {
        alone(format!("{} is still {}, so hosts will not update it", plugin.name, plugin.version))
    });
    let texts = diff.server_texts.iter().map(|(key, text)| {
        ((*key).into(), vec![format!("was {:?}", text.before), format!("is  {:?}", text.after)])
    });
    let mut sections = vec![
        ("What skills may do", diff.permissions.iter().map(permission).collect()),
        ("Routing cases that no longer pass", diff.lost_cases.iter().map(lost_case).collect()),
        (
            "Routing cases that were not tried",
            diff.skipped_files.iter().cloned().map(alone).collect(),
        ),
        ("The model is told less", step(true).into_iter().chain(hosts).collect()),
        ("The model is told more", Vec::from_iter(step(false))),
        ("Added", diff.added.iter().map(whole).collect()),
        ("Removed", diff.removed.iter().map(whole).collect()),
        (
            "Renamed",
            diff.renamed
                .iter()
                .map(|names| alone(format!("{} → {}", names.before, names.after)))
                .collect(),
        ),
        ("Changed", diff.changed.iter().map(changed).collect()),
        ("What the server says of itself", texts.collect()),
        ("Plugins that changed without a new version", plugins.collect()),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    sections
}

fn summary(diff: &Diff, revision: &str, is_empty: bool) -> String {
    if is_empty {
        return format!("No skill has changed since {revision}.");
    }
    let [added, removed, renamed, changed] =
        [diff.added.len(), diff.removed.len(), diff.renamed.len(), diff.changed.len()];
    let cases = match diff.cases {
        0 => "There are no routing cases.".into(),
        cases => format!("{} of {} lost.", diff.lost_cases.len(), count(cases, "routing case")),
    };
    format!(
        "Since {revision}: {added} added, {removed} removed, {renamed} renamed, {changed} changed. {cases} All SKILL.md files: {}.",
        growth(diff.tokens)
    )
}

pub(crate) fn text(diff: &Diff, revision: &str) -> String {
    let sections = sections(diff);
    let mut text = String::new();
    for (title, items) in &sections {
        text += &format!("{title}:\n");
        for (line, details) in items {
            text += &format!("  {}\n", Printable(line));
            text.extend(details.iter().map(|detail| format!("    {}\n", Printable(detail))));
        }
        text += "\n";
    }
    text + &summary(diff, revision, sections.is_empty())
}

/// Each line is inline code, in which GitHub makes no link, mention or emoji either.
pub(crate) fn markdown(diff: &Diff, revision: &str) -> String {
    let sections = sections(diff);
    let code = crate::markdown::as_code;
    let summary = crate::markdown::as_text(&summary(diff, revision, sections.is_empty()));
    let mut text = format!("## What changes for the agent\n\n{summary}\n");
    for (title, items) in &sections {
        text += &format!("\n### {title}\n\n");
        for (index, (line, details)) in items.iter().enumerate() {
            let details =
                String::from_iter(details.iter().map(|detail| format!("  - {}\n", code(detail))));
            let item = format!("- {}\n{details}", code(line));
            if text.len() + item.len() > MAX_MARKDOWN {
                text +=
                    &format!("- and {} more, which `--format json` lists\n", items.len() - index);
                break;
            }
            text += &item;
        }
    }
    text
}
